/* A plan file is bitcode without IR: a table of module paths, then a summary for each of the
 * backend's own definitions and each import. LLVM imports whatever is filed under another path. */
#include "core/backend/plan/plan.h"

#include "core/formats/bitcodes.h"

#include <string.h>

#define STRING_TABLE_MODULE_VERSION 2

typedef struct {
  LtsBitWriter *bits;
  const LtsPlan *plan;
  guint64 n_values;
  GHashTable *written; /* Symbols. */
  GString *strings;
} Writer;

static void add_path(LtsBitWriter *writer, guint64 module, const char *path) {
  gsize length = strlen(path);
  g_autofree guint64 *operands = g_new(guint64, length + 1);
  operands[0] = module;
  for (gsize i = 0; i < length; i++)
    operands[i + 1] = (guchar)path[i];
  lts_bit_writer_add_record(writer, LTS_PATHS_ENTRY, operands, length + 1);
}

static void add_guid(LtsBitWriter *writer, guint64 value, guint64 guid) {
  LTS_ADD_RECORD(writer, LTS_FS_VALUE_GUID, value, guid >> 32, (guint32)guid);
}

static guint64 encode_flags(LtsDefFate fate) {
  return fate.linkage | (fate.flags >> LTS_DEF_COMMON_SHIFT & 15) << LTS_GV_FLAGS_SHIFT |
         (guint)fate.visibility << LTS_GV_VISIBILITY_SHIFT;
}

/* A backend learns of dso_local only from a summary, and lld's in-process ones see them all. A
 * summary under the backend's own path tells it without asking for an import. */
static void add_dso_local(LtsBitWriter *writer, guint64 value, guint64 guid) {
  guint64 flags = encode_flags((LtsDefFate){.flags = LTS_DEF_LIVE | LTS_DEF_DSO_LOCAL});
  add_guid(writer, value, guid);
  LTS_ADD_RECORD(writer, LTS_FS_PLANNED_VARIABLE, value, 0, flags | LTS_GV_DECLARATION, 0);
}

static void add_module(Writer *writer, guint64 number, guint64 digits, const char *path) {
  /* Promoted names end in the first 64 bits of this "hash". */
  add_path(writer->bits, number, path);
  LTS_ADD_RECORD(writer->bits, LTS_PATHS_HASH, digits >> 32, (guint32)digits, 0, 0, 0);
}

static guint64 add_value(Writer *writer, LtsDefId def) {
  const LtsIndex *index = writer->plan->link->index;
  add_guid(writer->bits, writer->n_values, lts_index_get_guid(index, def));
  return writer->n_values++;
}

/* Summaries list aliases last, so an aliasee that has a record here has it by then. */
static void add_def(Writer *writer, guint64 module, LtsDefId id) {
  const LtsDef *def = &writer->plan->link->index->defs[id];
  LtsDefFate fate = lts_plan_get_fate(writer->plan, id);
  guint64 flags = encode_flags(fate);
  guint64 value = add_value(writer, id);
  g_hash_table_add(writer->written, GUINT_TO_POINTER(def->symbol));
  if (def->kind == LTS_KIND_FUNCTION) {
    /* The zeros are its size, its entry count and its three counts of references. */
    LTS_ADD_RECORD(writer->bits, LTS_FS_PLANNED_FUNCTION, value, module, flags, 0,
                   fate.flags & LTS_DEF_FUNCTION_BITS, 0, 0, 0, 0);
  } else if (def->kind == LTS_KIND_VARIABLE) {
    LTS_ADD_RECORD(writer->bits, LTS_FS_PLANNED_VARIABLE, value, module, flags,
                   fate.flags >> LTS_DEF_VARIABLE_SHIFT & 7);
  } else {
    guint64 aliasee = add_value(writer, def->base);
    LTS_ADD_RECORD(writer->bits, LTS_FS_PLANNED_ALIAS, value, module, flags, aliasee);
  }
}

static void add_declaration(Writer *writer, LtsSymbolId symbol) {
  const LtsThinLink *link = writer->plan->link;
  if (lts_thin_link_is_dso_local(link, symbol) &&
      g_hash_table_add(writer->written, GUINT_TO_POINTER(symbol)))
    add_dso_local(writer->bits, writer->n_values++, link->index->symbols[symbol].guid);
}

static void add_summaries(Writer *writer) {
  const LtsPlan *plan = writer->plan;
  const LtsIndex *index = plan->link->index;
  const LtsIndexModule *own = &index->modules[plan->module];
  lts_bit_writer_begin_block(writer->bits, LTS_BLOCK_THIN_SUMMARY);
  LTS_ADD_RECORD(writer->bits, LTS_FS_VERSION, LTS_SUMMARY_VERSION);
  LTS_ADD_RECORD(writer->bits, LTS_FS_FLAGS, plan->index_flags);
  for (guint32 i = 0; i < own->n_thin_defs; i++)
    add_def(writer, 0, own->first_def + i);
  const LtsDefId *import = plan->imports;
  for (guint32 source = 0; source < plan->n_sources; source++)
    for (guint32 i = 0; i < plan->sources[source].n_defs; i++)
      add_def(writer, source + 1, *import++);
  g_autoptr(GArray) named = lts_plan_list_named(plan);
  for (guint i = 0; i < named->len; i++)
    add_declaration(writer, g_array_index(named, LtsSymbolId, i));
  lts_plan_add_types(plan, writer->bits, writer->strings);
  LTS_ADD_RECORD(writer->bits, LTS_FS_BLOCK_COUNT, index->n_blocks);
  lts_bit_writer_end_block(writer->bits);
}

GBytes *lts_plan_write(const LtsPlan *plan, LtsPlanPathFunc get_path, gpointer data) {
  g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
  g_autoptr(GString) strings = g_string_new(NULL);
  Writer writer = {lts_bit_writer_new(), plan, .written = written, .strings = strings};
  lts_bit_writer_begin_block(writer.bits, LTS_BLOCK_MODULE);
  LTS_ADD_RECORD(writer.bits, LTS_MODULE_VERSION, STRING_TABLE_MODULE_VERSION);
  lts_bit_writer_begin_block(writer.bits, LTS_BLOCK_MODULE_PATHS);
  for (guint32 number = 0; number <= plan->n_sources; number++) {
    LtsModuleId module = number == 0 ? plan->module : plan->sources[number - 1].module;
    g_autofree char *path = get_path(module, data);
    add_module(&writer, number, lts_plan_get_digits(plan, module), path);
  }
  lts_bit_writer_end_block(writer.bits);
  add_summaries(&writer);
  lts_bit_writer_end_block(writer.bits);
  lts_bit_writer_add_blob_block(writer.bits, LTS_BLOCK_STRINGS, strings->str, strings->len);
  return lts_bit_writer_finish(writer.bits);
}
