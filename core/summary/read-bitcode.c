/* A bitcode file holds a module block and, after it, the names of its globals. The module block
 * lists the globals, which are numbered in that order, and has a summary block that speaks of them
 * by number. Everything else, function bodies above all, is stepped over unread. */
#include "core/summary/read-bitcode.h"

#include "core/base/i18n.h"
#include "core/summary/read-records.h"

#include "core/formats/bitcodes.h"
#include "core/formats/guid.h"

#include <string.h>

/* Operands that the records of all globals share. */
enum {
  NAME_OFFSET = 0,
  NAME_SIZE = 1,
  LINKAGE = 5,
};

/* Operands of one kind of global. */
enum {
  VARIABLE_INITIALIZER = 4,
  VARIABLE_SECTION = 7,
  VARIABLE_THREAD_LOCAL = 9,
  FUNCTION_IS_PROTOTYPE = 4,
  FUNCTION_SECTION = 8,
};

/* Names may overlap in the string table, but a real file's add up to about its size. */
#define MAX_NAME_OVERLAP 64

typedef struct {
  const char *data;
  gsize size;
} Strings;

static guint64 get_operand(const LtsBitEntry *record, guint32 position) {
  return position < record->n_operands ? record->operands[position] : 0;
}

static char *dup_record_text(const LtsBitEntry *record) {
  char *text = g_malloc0(record->n_operands + 1);
  for (guint32 i = 0; i < record->n_operands; i++)
    text[i] = (char)record->operands[i];
  return text;
}

static guint32 add_text(LtsSummaryDraft *draft, const char *text, gsize size) {
  guint32 offset = (guint32)draft->text->len;
  g_string_append_len(draft->text, text, (gssize)size);
  g_string_append_c(draft->text, '\0');
  return offset;
}

static guint32 add_record_text(LtsSummaryDraft *draft, const LtsBitEntry *record) {
  g_autofree char *text = dup_record_text(record);
  return add_text(draft, text, strlen(text));
}

/* The module block numbers linkages in a way of its own. */
static gboolean is_local(guint64 linkage) {
  return linkage == 3 || linkage == 9 || linkage == 13 || linkage == 14;
}

static guint16 read_value_flags(const LtsBitEntry *record, LtsKind kind) {
  gboolean defined = TRUE;
  guint16 flags = is_local(record->operands[LINKAGE]) ? LTS_VALUE_LOCAL : 0;
  if (kind == LTS_KIND_VARIABLE) {
    defined = record->operands[VARIABLE_INITIALIZER] != 0;
    flags |= get_operand(record, VARIABLE_SECTION) ? LTS_VALUE_HAS_SECTION : 0;
    flags |= get_operand(record, VARIABLE_THREAD_LOCAL) ? LTS_VALUE_THREAD_LOCAL : 0;
  } else if (kind == LTS_KIND_FUNCTION) {
    defined = !record->operands[FUNCTION_IS_PROTOTYPE];
    flags |= get_operand(record, FUNCTION_SECTION) ? LTS_VALUE_HAS_SECTION : 0;
  }
  return flags | (defined ? LTS_VALUE_DEFINED : 0);
}

static gboolean read_global(LtsSummaryDraft *draft, Strings strings, const LtsBitEntry *record,
                            LtsKind kind) {
  if (record->n_operands <= LINKAGE)
    return FALSE;
  guint64 offset = record->operands[NAME_OFFSET];
  guint64 size = record->operands[NAME_SIZE];
  if (offset > strings.size || size > strings.size - offset ||
      draft->text->len + size > draft->max_text)
    return FALSE;
  /* A leading \1 only tells the code generator to leave the name alone. */
  gsize escape = size > 0 && strings.data[offset] == '\1';
  LtsValue value = {.name = add_text(draft, strings.data + offset + escape, size - escape),
                    .kind = (guint16)kind,
                    .flags = read_value_flags(record, kind) | (escape ? LTS_VALUE_ESCAPED : 0)};
  const char *name = draft->text->str + value.name;
  gboolean local = value.flags & LTS_VALUE_LOCAL;
  value.guid = lts_guid_compute(name, local ? draft->text->str + draft->source_file : NULL);
  if (draft->n_parts > 1)
    value.flags |= LTS_VALUE_FULL_PART;
  g_array_append_val(draft->values, value);
  return TRUE;
}

static gboolean read_triple(LtsSummaryDraft *draft, const LtsBitEntry *record, GError **error) {
  g_autofree char *triple = dup_record_text(record);
  if (!g_str_has_prefix(triple, "x86_64-") || !strstr(triple, "linux"))
    return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                    _("it is compiled for %s; compile it for x86-64 Linux"), triple);
  g_auto(GStrv) parts = g_strsplit(triple, "-", 4);
  const char *environment = g_strv_length(parts) == 4 ? parts[3] : "";
  if (g_str_has_prefix(environment, "android"))
    draft->flags |= LTS_SUMMARY_ANDROID;
  else if (!g_str_has_prefix(environment, "gnu"))
    draft->flags |= LTS_SUMMARY_OTHER_ENVIRONMENT;
  return TRUE;
}

static gboolean read_module_record(LtsSummaryDraft *draft, Strings strings,
                                   const LtsBitEntry *record, GError **error) {
  gboolean sound = TRUE;
  switch (record->code) {
  case LTS_MODULE_TRIPLE:
    return read_triple(draft, record, error);
  case LTS_MODULE_ASSEMBLY:
    draft->flags |= LTS_SUMMARY_HAS_ASSEMBLY;
    break;
  case LTS_MODULE_SOURCE_FILE:
    if (draft->n_parts == 1)
      draft->source_file = add_record_text(draft, record);
    break;
  case LTS_MODULE_HASH:
    if (draft->n_parts == 1)
      draft->hash = get_operand(record, 0) << 32 | get_operand(record, 1);
    break;
  case LTS_MODULE_VARIABLE:
    sound = read_global(draft, strings, record, LTS_KIND_VARIABLE);
    break;
  case LTS_MODULE_FUNCTION:
    sound = read_global(draft, strings, record, LTS_KIND_FUNCTION);
    break;
  case LTS_MODULE_ALIAS:
    sound = read_global(draft, strings, record, LTS_KIND_ALIAS);
    break;
  case LTS_MODULE_IFUNC:
    sound = read_global(draft, strings, record, LTS_KIND_IFUNC);
    break;
  default:
    break;
  }
  return sound || lts_fail_damaged_bitcode(error);
}

static gboolean read_module(LtsSummaryDraft *draft, Strings strings, const LtsBitEntry *block,
                            GError **error) {
  g_auto(LtsBitCursor) cursor = lts_bit_entry_open(block);
  g_auto(LtsBitEntry) entry = {0};
  gboolean thin = FALSE;
  draft->n_parts++;
  draft->first_value = draft->values->len;
  for (LtsBitEntryKind kind; (kind = lts_bit_cursor_next(&cursor, &entry)) != LTS_BIT_END;) {
    if (kind == LTS_BIT_RECORD) {
      if (!read_module_record(draft, strings, &entry, error))
        return FALSE;
    } else if (entry.code == LTS_BLOCK_THIN_SUMMARY || entry.code == LTS_BLOCK_FULL_SUMMARY) {
      thin = entry.code == LTS_BLOCK_THIN_SUMMARY;
      if (!lts_summary_draft_read_block(draft, &entry, error))
        return FALSE;
    }
  }
  draft->flags |= thin ? LTS_SUMMARY_THIN_LTO : LTS_SUMMARY_FULL_LTO;
  draft->flags |= draft->summarized_parts == 0 ? LTS_SUMMARY_NO_RECORDS : 0;
  return !cursor.damaged || lts_fail_damaged_bitcode(error);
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
    if (block.code == LTS_BLOCK_IDENTIFICATION && !draft->producer &&
        read_first_record(&block, &record))
      draft->producer = add_record_text(draft, &record);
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

/* A newer LLVM can keep the summary's format and still write IR that ours cannot read. */
static gboolean check_producer(const char *producer, GError **error) {
  if (!g_str_has_prefix(producer, "LLVM") ||
      g_ascii_strtoull(producer + strlen("LLVM"), NULL, 10) <=
          g_ascii_strtoull(LTS_LLVM_VERSION, NULL, 10))
    return TRUE;
  return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                  _("it was written by %s, which is newer than ltoscope’s LLVM %s; compile it with "
                    "clang 22 or older"),
                  producer, LTS_LLVM_VERSION);
}

static gboolean read_file(LtsSummaryDraft *draft, const guint8 *data, gsize size, GError **error) {
  if (size < 4 || memcmp(data, LTS_BITCODE_MAGIC, 4) != 0)
    return lts_fail(error, LTS_ERROR_INPUT, _("it is not LLVM bitcode"));
  Strings strings = {0};
  Strings symbol_table = {0};
  if (!find_strings(draft, data, size, &strings, &symbol_table))
    return lts_fail_damaged_bitcode(error);
  if (!check_producer(draft->text->str + draft->producer, error))
    return FALSE;
  g_auto(LtsBitCursor) cursor = lts_bit_cursor_start(data, size);
  g_auto(LtsBitEntry) block = {0};
  while (lts_bit_cursor_next(&cursor, &block) == LTS_BIT_BLOCK)
    if (block.code == LTS_BLOCK_MODULE && !read_module(draft, strings, &block, error))
      return FALSE;
  if (draft->flags & LTS_SUMMARY_HAS_ASSEMBLY)
    read_assembly_definitions(draft, strings, symbol_table);
  return draft->n_parts > 0 || lts_fail_damaged_bitcode(error);
}

static GBytes *pack(const LtsSummaryDraft *draft, GError **error) {
  LtsSummary summary = {.source_file = draft->text->str + draft->source_file,
                        .producer = draft->text->str + draft->producer,
                        .flags = draft->flags,
                        .index_flags = draft->index_flags,
                        .n_blocks = draft->n_blocks,
                        .hash = draft->hash,
                        .n_values = draft->values->len,
                        .n_defs = draft->defs->len,
                        .n_edges = draft->edges->len,
                        .values = (const LtsValue *)draft->values->data,
                        .defs = (const LtsSummaryDef *)draft->defs->data,
                        .edges = (const LtsEdge *)draft->edges->data,
                        .text = draft->text->str,
                        .text_size = (guint32)draft->text->len};
  g_autoptr(GBytes) block = lts_summary_pack(&summary);
  return lts_summary_view(block, &summary, error) ? g_steal_pointer(&block) : NULL;
}

GBytes *lts_bitcode_read_summary(const guint8 *data, gsize size, GError **error) {
  g_autoptr(GArray) values = g_array_sized_new(FALSE, FALSE, sizeof(LtsValue), 256);
  g_autoptr(GArray) defs = g_array_sized_new(FALSE, FALSE, sizeof(LtsSummaryDef), 128);
  g_autoptr(GArray) edges = g_array_sized_new(FALSE, FALSE, sizeof(LtsEdge), 1024);
  g_autoptr(GString) text = g_string_sized_new(8192);
  LtsSummaryDraft draft = {.values = values,
                           .defs = defs,
                           .edges = edges,
                           .text = text,
                           .max_text = MIN(size * MAX_NAME_OVERLAP, LTS_MAX_NAME_BYTES)};
  add_text(&draft, "", 0);
  return read_file(&draft, data, size, error) ? pack(&draft, error) : NULL;
}
