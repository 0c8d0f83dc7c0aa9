/* A bitcode file holds a module block and, after it, the names of its globals. The module block
 * lists the globals, which are numbered in that order, and has a summary block with one record for
 * each definition: its flags, its size, and the numbers of the globals that it refers to and calls.
 * Everything else, function bodies above all, is stepped over unread. */
#include "core/base/i18n.h"
#include "core/base/order.h"
#include "core/formats/bitcodes.h"
#include "core/formats/bitstream.h"
#include "core/formats/guid.h"
#include "core/summary/summary.h"

#include <string.h>

/* Operands of a global's record. */
enum {
  NAME_OFFSET = 0,
  NAME_SIZE = 1,
  VARIABLE_INITIALIZER = 4,
  FUNCTION_IS_PROTOTYPE = 4,
  LINKAGE = 5,
  VARIABLE_THREAD_LOCAL = 9,
};

/* The most text that one module's names may add up to. */
#define MAX_NAME_BYTES (1U << 30)
/* Names may overlap in the string table, but a real file's add up to about its size. */
#define MAX_NAME_OVERLAP 64
/* Versions of the summary block. */
#define OLDEST_VERSION 7
#define FIRST_WITH_HALVED_GUIDS 11

typedef struct {
  const char *data;
  gsize size;
} Strings;

typedef struct {
  GArray *values;    /* LtsValue */
  GArray *defs;      /* LtsSummaryDef */
  GArray *edges;     /* LtsEdge */
  GString *text;     /* Begins with an empty string. */
  GArray *type_uses; /* LtsTypeUse */
  gsize max_text;
  LtsSummary header;
  GError *failure; /* The first. Reading stops there. */
  Strings strings;
  Strings symbol_table;
  guint n_parts;          /* Modules met in the file so far. */
  guint summarized_parts; /* What `n_parts` was at the last summary block: each has one. */
  guint32 first_value;    /* Of the module being read, as is the rest. */
  guint32 n_globals;
  GHashTable *profiled; /* From the number of a target that only a profile names, to its value. */
  guint32 *def_of;      /* For each global, its definition's position plus one. */
} Reader;

static guint64 get_operand(const LtsBitEntry *record, guint32 position) {
  return position < record->n_operands ? record->operands[position] : 0;
}

/* Returns `holds`. Otherwise the bitcode is damaged. */
static gboolean expect(Reader *reader, gboolean holds) {
  if (!holds && !reader->failure)
    lts_fail(&reader->failure, LTS_ERROR_INPUT,
             _("the bitcode is truncated or damaged; compile it again"));
  return holds;
}

static gboolean has_name(Reader *reader, guint64 offset, guint64 size) {
  return expect(reader, offset <= reader->strings.size && size <= reader->strings.size - offset &&
                            reader->text->len + size <= reader->max_text);
}

static guint32 find_value(Reader *reader, guint64 number) {
  if (number < reader->n_globals)
    return reader->first_value + (guint32)number;
  gpointer value = NULL;
  expect(reader,
         g_hash_table_lookup_extended(reader->profiled, GSIZE_TO_POINTER(number), NULL, &value));
  return GPOINTER_TO_UINT(value);
}

static LtsEdge *add_edges(Reader *reader, guint64 count) {
  GArray *edges = reader->edges;
  guint first = edges->len;
  g_array_set_size(edges, first + (guint)count);
  return &g_array_index(edges, LtsEdge, first);
}

static void add_refs(Reader *reader, const guint64 *numbers, guint64 count, LtsEdgeKind kind) {
  LtsEdge *edges = add_edges(reader, count);
  for (guint64 i = 0; i < count; i++)
    edges[i] = (LtsEdge){.target = find_value(reader, numbers[i]), .kind = (guint16)kind};
}

/* Every definition's record begins with its number and these flags. */
static LtsSummaryDef *add_def(Reader *reader, const LtsBitEntry *record, LtsKind kind,
                              guint32 min_operands) {
  if (!expect(reader,
              record->n_operands >= min_operands && record->operands[0] < reader->n_globals))
    return NULL;
  GArray *defs = reader->defs;
  guint64 flags = record->operands[1];
  LtsSummaryDef def = {.value = find_value(reader, record->operands[0]),
                       .aliasee = LTS_NONE,
                       .flags = (guint32)(flags >> LTS_GV_FLAGS_SHIFT & 15) << LTS_DEF_COMMON_SHIFT,
                       .first_edge = reader->edges->len,
                       .kind = (guint8)kind,
                       .linkage = flags & 15,
                       .visibility = flags >> LTS_GV_VISIBILITY_SHIFT & 3};
  g_array_append_val(defs, def);
  reader->def_of[record->operands[0]] = defs->len;
  return &g_array_index(defs, LtsSummaryDef, defs->len - 1);
}

static void read_function(Reader *reader, const LtsBitEntry *record) {
  enum {
    INSTRUCTIONS = 2,
    FLAGS,
    N_REFS,
    N_READ_REFS,
    N_WRITE_REFS,
    REFS
  };
  LtsSummaryDef *def = add_def(reader, record, LTS_KIND_FUNCTION, REFS);
  if (!def)
    return;
  const guint64 *operands = record->operands;
  guint64 n_refs = operands[N_REFS];
  guint64 n_reads = operands[N_READ_REFS];
  guint64 n_writes = operands[N_WRITE_REFS];
  if (!expect(reader, n_refs <= record->n_operands - REFS && n_reads <= n_refs &&
                          n_writes <= n_refs - n_reads))
    return;
  def->instructions = (guint32)operands[INSTRUCTIONS];
  def->flags |= operands[FLAGS] & LTS_DEF_FUNCTION_BITS;
  def->n_refs = (guint32)n_refs;

  const guint64 *call = operands + REFS + n_refs;
  guint32 stride = record->code == LTS_FS_FUNCTION ? 1 : 2;
  def->n_calls = (record->n_operands - REFS - def->n_refs) / stride;
  LtsEdge *calls = add_edges(reader, def->n_calls);
  for (guint32 i = 0; i < def->n_calls; i++, call += stride)
    calls[i] = (LtsEdge){.target = find_value(reader, call[0]),
                         .kind = LTS_EDGE_CALL,
                         .hotness = record->code == LTS_FS_FUNCTION_WITH_HOTNESS ? call[1] & 7 : 0};

  guint64 n_plain = n_refs - n_reads - n_writes;
  add_refs(reader, operands + REFS, n_plain, LTS_EDGE_REF);
  add_refs(reader, operands + REFS + n_plain, n_reads, LTS_EDGE_REF_READ);
  add_refs(reader, operands + REFS + n_plain + n_reads, n_writes, LTS_EDGE_REF_WRITE);
}

/* A vtable's record counts its references, because the slots for devirtualization follow them. */
static void read_variable(Reader *reader, const LtsBitEntry *record) {
  gboolean counted = record->code == LTS_FS_VTABLE;
  guint32 first_ref = counted ? 4 : 3;
  LtsSummaryDef *def = add_def(reader, record, LTS_KIND_VARIABLE, first_ref);
  if (!def)
    return;
  def->flags |= (guint32)(record->operands[2] & 7) << LTS_DEF_VARIABLE_SHIFT;
  def->n_refs = record->n_operands - first_ref;
  if (counted && expect(reader, record->operands[3] <= def->n_refs))
    def->n_refs = (guint32)record->operands[3];
  add_refs(reader, record->operands + first_ref, def->n_refs, LTS_EDGE_REF);
}

static void read_alias(Reader *reader, const LtsBitEntry *record) {
  LtsSummaryDef *def = add_def(reader, record, LTS_KIND_ALIAS, 3);
  if (def && record->operands[2] < reader->n_globals)
    def->aliasee = reader->def_of[record->operands[2]] - 1;
}

static void read_profiled_target(Reader *reader, const LtsBitEntry *record, gboolean halved) {
  if (!expect(reader, record->n_operands >= (halved ? 3 : 2)))
    return;
  guint64 guid = halved ? record->operands[1] << 32 | record->operands[2] : record->operands[1];
  LtsValue value = {.guid = guid, .flags = LTS_VALUE_GUID_ONLY};
  g_hash_table_insert(reader->profiled, GSIZE_TO_POINTER(record->operands[0]),
                      GUINT_TO_POINTER(reader->values->len));
  g_array_append_val(reader->values, value);
}

/* They come before the record of their function. */
static void read_type_uses(Reader *reader, const LtsBitEntry *record) {
  gboolean is_call = record->code != LTS_FS_TYPE_TESTS;
  guint32 stride = record->code >= LTS_FS_CONSTANT_CALL ? record->n_operands : 1 + (guint)is_call;
  reader->header.flags |= LTS_SUMMARY_TYPE_TESTS;
  for (guint32 i = 0; i < record->n_operands; i += stride) {
    LtsTypeUse use = {record->operands[i], is_call ? get_operand(record, i + 1) : 0,
                      reader->defs->len, .kind = is_call ? LTS_TYPE_CALLED : LTS_TYPE_TESTED};
    g_array_append_val(reader->type_uses, use);
  }
}

/* A type's name, and then each of its vtables after the offset of its address point. */
static void read_vtables(Reader *reader, const LtsBitEntry *record) {
  guint64 offset = get_operand(record, NAME_OFFSET);
  guint64 size = get_operand(record, NAME_SIZE);
  if (!has_name(reader, offset, size))
    return;
  LtsTypeUse use = {.name = (guint32)reader->text->len, .kind = LTS_TYPE_IMPLEMENTED};
  g_string_append_len(reader->text, reader->strings.data + offset, (gssize)size);
  use.type = lts_guid_compute(g_string_append_c(reader->text, '\0')->str + use.name, NULL);
  for (guint32 i = 3; i < record->n_operands; i += 2) {
    use.def = record->operands[i] < reader->n_globals ? reader->def_of[record->operands[i]] - 1
                                                      : LTS_NONE;
    if (use.def != LTS_NONE)
      g_array_append_val(reader->type_uses, use);
  }
}

static int compare_type_uses(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsTypeUse *)a)->def, ((const LtsTypeUse *)b)->def);
}

static void read_record(Reader *reader, const LtsBitEntry *record, guint64 version) {
  guint32 code = record->code;
  if (code == LTS_FS_FUNCTION || code == LTS_FS_FUNCTION_WITH_HOTNESS ||
      code == LTS_FS_FUNCTION_WITH_FREQUENCY)
    read_function(reader, record);
  else if (code == LTS_FS_VARIABLE || code == LTS_FS_VTABLE)
    read_variable(reader, record);
  else if (code == LTS_FS_ALIAS)
    read_alias(reader, record);
  else if (code == LTS_FS_VALUE_GUID)
    read_profiled_target(reader, record, version >= FIRST_WITH_HALVED_GUIDS);
  else if (code == LTS_FS_FLAGS)
    reader->header.index_flags |= (guint32)get_operand(record, 0);
  else if (code == LTS_FS_BLOCK_COUNT)
    reader->header.n_blocks += get_operand(record, 0);
  else if (code >= LTS_FS_TYPE_TESTS && code <= LTS_FS_CHECKED_CONSTANT_CALL)
    read_type_uses(reader, record);
  else if (code == LTS_FS_TYPE_VTABLES)
    read_vtables(reader, record);
}

static void read_summary_block(Reader *reader, const LtsBitEntry *entry) {
  g_auto(LtsBitCursor) cursor = entry->inside;
  g_auto(LtsBitEntry) record = {0};
  if (!expect(reader, reader->summarized_parts != reader->n_parts &&
                          lts_bit_cursor_next(&cursor, &record) == LTS_BIT_RECORD &&
                          record.code == LTS_FS_VERSION && record.n_operands > 0))
    return;
  reader->summarized_parts = reader->n_parts;

  reader->n_globals = reader->values->len - reader->first_value;
  g_autoptr(GHashTable) profiled = reader->profiled = g_hash_table_new(NULL, NULL);
  g_autofree guint32 *def_of = reader->def_of = g_new0(guint32, reader->n_globals);
  guint64 version = record.operands[0];
  if (version < OLDEST_VERSION || version > LTS_SUMMARY_VERSION)
    lts_fail(&reader->failure, LTS_ERROR_UNSUPPORTED,
             _("it was written by %s, whose summaries LLVM %s cannot stand in for; compile it "
               "with clang 22"),
             reader->text->str + reader->header.producer_at, LTS_LLVM_VERSION);
  for (LtsBitEntryKind kind;
       !reader->failure && (kind = lts_bit_cursor_next(&cursor, &record)) != LTS_BIT_END;)
    if (kind == LTS_BIT_RECORD)
      read_record(reader, &record, version);
  expect(reader, !cursor.damaged);
}

/* Returns where it begins in the summary's text. */
static guint32 add_record_text(Reader *reader, const LtsBitEntry *record) {
  guint32 offset = (guint32)reader->text->len;
  for (guint32 i = 0; i < record->n_operands && (char)record->operands[i]; i++)
    g_string_append_c(reader->text, (char)record->operands[i]);
  g_string_append_c(reader->text, '\0');
  return offset;
}

static guint16 read_value_flags(const LtsBitEntry *record, LtsKind kind) {
  /* The module block numbers linkages in a way of its own. */
  guint64 linkage = record->operands[LINKAGE];
  gboolean local = linkage == 3 || linkage == 9 || linkage == 13 || linkage == 14;
  gboolean declared = (kind == LTS_KIND_VARIABLE && !record->operands[VARIABLE_INITIALIZER]) ||
                      (kind == LTS_KIND_FUNCTION && record->operands[FUNCTION_IS_PROTOTYPE]);
  gboolean per_thread = kind == LTS_KIND_VARIABLE && get_operand(record, VARIABLE_THREAD_LOCAL);
  return (local ? LTS_VALUE_LOCAL : 0) | (declared ? 0 : LTS_VALUE_DEFINED) |
         (per_thread ? LTS_VALUE_THREAD_LOCAL : 0);
}

static void read_global(Reader *reader, const LtsBitEntry *record, LtsKind kind) {
  Strings strings = reader->strings;
  guint64 offset = get_operand(record, NAME_OFFSET);
  guint64 size = get_operand(record, NAME_SIZE);
  if (!expect(reader, record->n_operands > LINKAGE) || !has_name(reader, offset, size))
    return;
  /* A leading \1 only tells the code generator to leave the name alone. */
  gsize escape = size > 0 && strings.data[offset] == '\1';
  LtsValue value = {.name = (guint32)reader->text->len,
                    .kind = (guint16)kind,
                    .flags = read_value_flags(record, kind) | (escape ? LTS_VALUE_ESCAPED : 0) |
                             (reader->n_parts > 1 ? LTS_VALUE_FULL_PART : 0)};
  g_string_append_len(reader->text, strings.data + offset + escape, (gssize)(size - escape));
  const char *text = g_string_append_c(reader->text, '\0')->str;
  const char *file = value.flags & LTS_VALUE_LOCAL ? text + reader->header.source_file_at : NULL;
  value.guid = lts_guid_compute(text + value.name, file);
  g_array_append_val(reader->values, value);
}

static void read_triple(Reader *reader, const LtsBitEntry *record) {
  guint32 offset = add_record_text(reader, record);
  const char *triple = reader->text->str + offset;
  g_auto(GStrv) parts = g_strsplit(triple, "-", 4);
  const char *environment = g_strv_length(parts) == 4 ? parts[3] : "";
  if (!g_str_has_prefix(triple, "x86_64-") || !strstr(triple, "linux"))
    lts_fail(&reader->failure, LTS_ERROR_UNSUPPORTED,
             _("it is compiled for %s; compile it for x86-64 Linux"), triple);
  else if (g_str_has_prefix(environment, "android"))
    reader->header.flags |= LTS_SUMMARY_ANDROID;
  else if (!g_str_has_prefix(environment, "gnu"))
    reader->header.flags |= LTS_SUMMARY_OTHER_ENVIRONMENT;
}

static void read_module_record(Reader *reader, const LtsBitEntry *record) {
  static const guint32 global_codes[] = {[LTS_KIND_FUNCTION] = LTS_MODULE_FUNCTION,
                                         [LTS_KIND_VARIABLE] = LTS_MODULE_VARIABLE,
                                         [LTS_KIND_ALIAS] = LTS_MODULE_ALIAS,
                                         [LTS_KIND_IFUNC] = LTS_MODULE_IFUNC};
  for (LtsKind kind = 0; kind <= LTS_KIND_IFUNC; kind++)
    if (record->code == global_codes[kind])
      read_global(reader, record, kind);
  if (record->code == LTS_MODULE_TRIPLE)
    read_triple(reader, record);
  else if (record->code == LTS_MODULE_ASSEMBLY)
    reader->header.flags |= LTS_SUMMARY_HAS_ASSEMBLY;
  else if (record->code == LTS_MODULE_SOURCE_FILE && reader->n_parts == 1)
    reader->header.source_file_at = add_record_text(reader, record);
  else if (record->code == LTS_MODULE_HASH && reader->n_parts == 1)
    reader->header.hash = get_operand(record, 0) << 32 | get_operand(record, 1);
}

static void read_module(Reader *reader, const LtsBitEntry *block) {
  g_auto(LtsBitCursor) cursor = block->inside;
  g_auto(LtsBitEntry) entry = {0};
  gboolean thin = FALSE;
  reader->n_parts++;
  reader->first_value = reader->values->len;
  for (LtsBitEntryKind kind;
       !reader->failure && (kind = lts_bit_cursor_next(&cursor, &entry)) != LTS_BIT_END;) {
    if (kind == LTS_BIT_RECORD) {
      read_module_record(reader, &entry);
    } else if (entry.code == LTS_BLOCK_THIN_SUMMARY || entry.code == LTS_BLOCK_FULL_SUMMARY) {
      thin = entry.code == LTS_BLOCK_THIN_SUMMARY;
      read_summary_block(reader, &entry);
    }
  }
  reader->header.flags |= thin ? LTS_SUMMARY_THIN_LTO : LTS_SUMMARY_FULL_LTO;
  reader->header.flags |= reader->summarized_parts == 0 ? LTS_SUMMARY_NO_RECORDS : 0;
  expect(reader, !cursor.damaged);
}

/* Reads the blocks beside the modules, of which only the first records are of use. */
static gboolean find_strings(Reader *reader, const guint8 *data, gsize size) {
  g_auto(LtsBitCursor) cursor = lts_bit_cursor_start(data, size);
  g_auto(LtsBitEntry) block = {0};
  g_auto(LtsBitEntry) record = {0};
  while (lts_bit_cursor_next(&cursor, &block) == LTS_BIT_BLOCK) {
    g_auto(LtsBitCursor) inside = block.inside;
    if (block.code == LTS_BLOCK_MODULE || lts_bit_cursor_next(&inside, &record) != LTS_BIT_RECORD)
      continue;
    if (block.code == LTS_BLOCK_IDENTIFICATION && !reader->header.producer_at)
      reader->header.producer_at = add_record_text(reader, &record);
    else if (block.code == LTS_BLOCK_STRINGS)
      reader->strings = (Strings){(const char *)record.blob, record.blob_size};
    else if (block.code == LTS_BLOCK_SYMBOL_TABLE)
      reader->symbol_table = (Strings){(const char *)record.blob, record.blob_size};
  }
  return reader->strings.data && !cursor.damaged;
}

/* The symbol table that LLVM writes for linkers (IRSymtab.h) has what module-level assembly
 * defines. In a file without one, assembly is taken only to refer to all that it names. */
static void read_assembly_definitions(Reader *reader, Strings strings, Strings table) {
  enum {
    VERSION = 3,
    UNDEFINED = 1 << 3,
    GLOBAL = 1 << 10,
  };
  struct {
    guint32 version, producer[2], modules[2], comdats[2], symbols_offset, n_symbols;
  } header;
  struct {
    guint32 name_offset, name_size, ir_name_offset, ir_name_size, comdat, flags;
  } symbol;
  if (table.size < sizeof header)
    return;
  memcpy(&header, table.data, sizeof header);
  if (header.version != VERSION ||
      header.symbols_offset + header.n_symbols * sizeof symbol > table.size)
    return;
  for (guint32 i = 0; i < header.n_symbols; i++) {
    memcpy(&symbol, table.data + header.symbols_offset + i * sizeof symbol, sizeof symbol);
    if (symbol.ir_name_size > 0 || (symbol.flags & (UNDEFINED | GLOBAL)) != GLOBAL ||
        (gsize)symbol.name_offset + symbol.name_size > strings.size)
      continue;
    g_autofree char *name = g_strndup(strings.data + symbol.name_offset, symbol.name_size);
    LtsValue value = {.guid = lts_guid_compute(name, NULL),
                      .flags = LTS_VALUE_GUID_ONLY | LTS_VALUE_ASSEMBLY};
    g_array_append_val(reader->values, value);
  }
}

static void read_file(Reader *reader, const guint8 *data, gsize size) {
  if (!expect(reader, find_strings(reader, data, size)))
    return;
  /* A newer LLVM can keep the summary's format and still write IR that ours cannot read. */
  const char *producer = reader->text->str + reader->header.producer_at;
  if (g_str_has_prefix(producer, "LLVM") && g_ascii_strtoull(producer + strlen("LLVM"), NULL, 10) >
                                                g_ascii_strtoull(LTS_LLVM_VERSION, NULL, 10))
    lts_fail(&reader->failure, LTS_ERROR_UNSUPPORTED,
             _("it was written by %s, which is newer than ltoscope’s LLVM %s; compile it with "
               "clang 22 or older"),
             producer, LTS_LLVM_VERSION);
  g_auto(LtsBitCursor) cursor = lts_bit_cursor_start(data, size);
  g_auto(LtsBitEntry) block = {0};
  while (!reader->failure && lts_bit_cursor_next(&cursor, &block) == LTS_BIT_BLOCK)
    if (block.code == LTS_BLOCK_MODULE)
      read_module(reader, &block);
  if (expect(reader, reader->n_parts > 0) && (reader->header.flags & LTS_SUMMARY_HAS_ASSEMBLY))
    read_assembly_definitions(reader, reader->strings, reader->symbol_table);
}

GBytes *lts_bitcode_read_summary(const guint8 *data, gsize size, GError **error) {
  g_autoptr(GArray) values = g_array_sized_new(FALSE, FALSE, sizeof(LtsValue), 256);
  g_autoptr(GArray) defs = g_array_sized_new(FALSE, FALSE, sizeof(LtsSummaryDef), 128);
  g_autoptr(GArray) edges = g_array_sized_new(FALSE, FALSE, sizeof(LtsEdge), 1024);
  g_autoptr(GString) text = g_string_append_c(g_string_sized_new(8192), '\0');
  g_autoptr(GArray) type_uses = g_array_new(FALSE, FALSE, sizeof(LtsTypeUse));
  Reader reader = {values, defs,      edges,
                   text,   type_uses, MIN(size * MAX_NAME_OVERLAP, MAX_NAME_BYTES)};
  if (size >= 4 && memcmp(data, LTS_BITCODE_MAGIC, 4) == 0)
    read_file(&reader, data, size);
  else
    lts_fail(&reader.failure, LTS_ERROR_INPUT, _("it is not LLVM bitcode"));
  if (reader.failure) {
    g_propagate_error(error, reader.failure);
    return NULL;
  }
  g_array_sort(type_uses, compare_type_uses);
  g_autoptr(GBytes) block = lts_summary_pack(reader.header, values, defs, edges, text, type_uses);
  return lts_summary_view(block, &reader.header, error) ? g_steal_pointer(&block) : NULL;
}
