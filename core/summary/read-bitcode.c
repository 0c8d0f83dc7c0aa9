/* A bitcode file holds a module block and, after it, the names of its globals. The module block
 * lists the globals, which are numbered in that order, and has a summary block that speaks of them
 * by number. Everything else, function bodies above all, is stepped over unread. */
#include "core/base/i18n.h"
#include "core/summary/read-records.h"

#include "core/formats/bitcodes.h"
#include "core/formats/guid.h"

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

typedef struct {
  const char *data;
  gsize size;
} Strings;

static guint64 get_operand(const LtsBitEntry *record, guint32 position) {
  return position < record->n_operands ? record->operands[position] : 0;
}

/* Returns where it begins in the summary's text. */
static guint32 add_record_text(LtsSummaryDraft *draft, const LtsBitEntry *record) {
  guint32 offset = (guint32)draft->text->len;
  for (guint32 i = 0; i < record->n_operands && (char)record->operands[i]; i++)
    g_string_append_c(draft->text, (char)record->operands[i]);
  g_string_append_c(draft->text, '\0');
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

static void read_global(LtsSummaryDraft *draft, Strings strings, const LtsBitEntry *record,
                        LtsKind kind) {
  guint64 offset = get_operand(record, NAME_OFFSET);
  guint64 size = get_operand(record, NAME_SIZE);
  if (!lts_draft_expect(draft, record->n_operands > LINKAGE && offset <= strings.size &&
                                   size <= strings.size - offset &&
                                   draft->text->len + size <= draft->max_text))
    return;
  /* A leading \1 only tells the code generator to leave the name alone. */
  gsize escape = size > 0 && strings.data[offset] == '\1';
  LtsValue value = {.name = (guint32)draft->text->len,
                    .kind = (guint16)kind,
                    .flags = read_value_flags(record, kind) | (escape ? LTS_VALUE_ESCAPED : 0) |
                             (draft->n_parts > 1 ? LTS_VALUE_FULL_PART : 0)};
  g_string_append_len(draft->text, strings.data + offset + escape, (gssize)(size - escape));
  const char *text = g_string_append_c(draft->text, '\0')->str;
  const char *file = value.flags & LTS_VALUE_LOCAL ? text + draft->header.source_file_at : NULL;
  value.guid = lts_guid_compute(text + value.name, file);
  g_array_append_val(draft->values, value);
}

static void read_triple(LtsSummaryDraft *draft, const LtsBitEntry *record) {
  guint32 offset = add_record_text(draft, record);
  const char *triple = draft->text->str + offset;
  g_auto(GStrv) parts = g_strsplit(triple, "-", 4);
  const char *environment = g_strv_length(parts) == 4 ? parts[3] : "";
  if (!g_str_has_prefix(triple, "x86_64-") || !strstr(triple, "linux"))
    lts_fail(&draft->failure, LTS_ERROR_UNSUPPORTED,
             _("it is compiled for %s; compile it for x86-64 Linux"), triple);
  else if (g_str_has_prefix(environment, "android"))
    draft->header.flags |= LTS_SUMMARY_ANDROID;
  else if (!g_str_has_prefix(environment, "gnu"))
    draft->header.flags |= LTS_SUMMARY_OTHER_ENVIRONMENT;
}

static void read_module_record(LtsSummaryDraft *draft, Strings strings, const LtsBitEntry *record) {
  static const guint32 global_codes[] = {[LTS_KIND_FUNCTION] = LTS_MODULE_FUNCTION,
                                         [LTS_KIND_VARIABLE] = LTS_MODULE_VARIABLE,
                                         [LTS_KIND_ALIAS] = LTS_MODULE_ALIAS,
                                         [LTS_KIND_IFUNC] = LTS_MODULE_IFUNC};
  for (LtsKind kind = 0; kind <= LTS_KIND_IFUNC; kind++)
    if (record->code == global_codes[kind])
      read_global(draft, strings, record, kind);
  if (record->code == LTS_MODULE_TRIPLE)
    read_triple(draft, record);
  else if (record->code == LTS_MODULE_ASSEMBLY)
    draft->header.flags |= LTS_SUMMARY_HAS_ASSEMBLY;
  else if (record->code == LTS_MODULE_SOURCE_FILE && draft->n_parts == 1)
    draft->header.source_file_at = add_record_text(draft, record);
  else if (record->code == LTS_MODULE_HASH && draft->n_parts == 1)
    draft->header.hash = get_operand(record, 0) << 32 | get_operand(record, 1);
}

static void read_module(LtsSummaryDraft *draft, Strings strings, const LtsBitEntry *block) {
  g_auto(LtsBitCursor) cursor = lts_bit_entry_open(block);
  g_auto(LtsBitEntry) entry = {0};
  gboolean thin = FALSE;
  draft->n_parts++;
  draft->first_value = draft->values->len;
  for (LtsBitEntryKind kind;
       !draft->failure && (kind = lts_bit_cursor_next(&cursor, &entry)) != LTS_BIT_END;) {
    if (kind == LTS_BIT_RECORD) {
      read_module_record(draft, strings, &entry);
    } else if (entry.code == LTS_BLOCK_THIN_SUMMARY || entry.code == LTS_BLOCK_FULL_SUMMARY) {
      thin = entry.code == LTS_BLOCK_THIN_SUMMARY;
      lts_draft_read_block(draft, &entry);
    }
  }
  draft->header.flags |= thin ? LTS_SUMMARY_THIN_LTO : LTS_SUMMARY_FULL_LTO;
  draft->header.flags |= draft->summarized_parts == 0 ? LTS_SUMMARY_NO_RECORDS : 0;
  lts_draft_expect(draft, !cursor.damaged);
}

/* The first record of a block, for the blocks that have nothing else of use. */
static gboolean read_first_record(const LtsBitEntry *block, LtsBitEntry *record) {
  g_auto(LtsBitCursor) cursor = lts_bit_entry_open(block);
  return lts_bit_cursor_next(&cursor, record) == LTS_BIT_RECORD;
}

static gboolean find_strings(LtsSummaryDraft *draft, const guint8 *data, gsize size,
                             Strings *strings, Strings *symbol_table) {
  g_auto(LtsBitCursor) cursor = lts_bit_cursor_start(data, size);
  g_auto(LtsBitEntry) block = {0};
  g_auto(LtsBitEntry) record = {0};
  while (lts_bit_cursor_next(&cursor, &block) == LTS_BIT_BLOCK) {
    if (block.code == LTS_BLOCK_IDENTIFICATION && !draft->header.producer_at &&
        read_first_record(&block, &record))
      draft->header.producer_at = add_record_text(draft, &record);
    if (block.code == LTS_BLOCK_STRINGS && read_first_record(&block, &record))
      *strings = (Strings){(const char *)record.blob, record.blob_size};
    if (block.code == LTS_BLOCK_SYMBOL_TABLE && read_first_record(&block, &record))
      *symbol_table = (Strings){(const char *)record.blob, record.blob_size};
  }
  return strings->data && !cursor.damaged;
}

/* The symbol table that LLVM writes for linkers (IRSymtab.h) has what module-level assembly
 * defines. In a file without one, assembly is taken only to refer to all that it names. */
static void read_assembly_definitions(LtsSummaryDraft *draft, Strings strings, Strings table) {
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
    g_array_append_val(draft->values, value);
  }
}

static void read_file(LtsSummaryDraft *draft, const guint8 *data, gsize size) {
  Strings strings = {0};
  Strings symbol_table = {0};
  if (!lts_draft_expect(draft, find_strings(draft, data, size, &strings, &symbol_table)))
    return;
  /* A newer LLVM can keep the summary's format and still write IR that ours cannot read. */
  const char *producer = draft->text->str + draft->header.producer_at;
  if (g_str_has_prefix(producer, "LLVM") && g_ascii_strtoull(producer + strlen("LLVM"), NULL, 10) >
                                                g_ascii_strtoull(LTS_LLVM_VERSION, NULL, 10))
    lts_fail(&draft->failure, LTS_ERROR_UNSUPPORTED,
             _("it was written by %s, which is newer than ltoscope’s LLVM %s; compile it with "
               "clang 22 or older"),
             producer, LTS_LLVM_VERSION);
  g_auto(LtsBitCursor) cursor = lts_bit_cursor_start(data, size);
  g_auto(LtsBitEntry) block = {0};
  while (!draft->failure && lts_bit_cursor_next(&cursor, &block) == LTS_BIT_BLOCK)
    if (block.code == LTS_BLOCK_MODULE)
      read_module(draft, strings, &block);
  if (lts_draft_expect(draft, draft->n_parts > 0) &&
      (draft->header.flags & LTS_SUMMARY_HAS_ASSEMBLY))
    read_assembly_definitions(draft, strings, symbol_table);
}

GBytes *lts_bitcode_read_summary(const guint8 *data, gsize size, GError **error) {
  g_autoptr(GArray) values = g_array_sized_new(FALSE, FALSE, sizeof(LtsValue), 256);
  g_autoptr(GArray) defs = g_array_sized_new(FALSE, FALSE, sizeof(LtsSummaryDef), 128);
  g_autoptr(GArray) edges = g_array_sized_new(FALSE, FALSE, sizeof(LtsEdge), 1024);
  g_autoptr(GString) text = g_string_append_c(g_string_sized_new(8192), '\0');
  LtsSummaryDraft draft = {values, defs, edges, text, MIN(size * MAX_NAME_OVERLAP, MAX_NAME_BYTES)};
  if (size >= 4 && memcmp(data, LTS_BITCODE_MAGIC, 4) == 0)
    read_file(&draft, data, size);
  else
    lts_fail(&draft.failure, LTS_ERROR_INPUT, _("it is not LLVM bitcode"));
  if (draft.failure) {
    g_propagate_error(error, draft.failure);
    return NULL;
  }
  g_autoptr(GBytes) block = lts_summary_pack(draft.header, values, defs, edges, text);
  return lts_summary_view(block, &draft.header, error) ? g_steal_pointer(&block) : NULL;
}
