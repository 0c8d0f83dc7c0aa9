/* lld's plan is copied record by record, with two changes that make its distributed backends give
 * the code of its ordinary ones. The paths, which name temporary files, become ours. And symbols
 * that are only declared get their dso_local, which its plans leave out. */
#include "core/backend/plan/adopt-plan.h"

#include "core/backend/plan/plan-records.h"
#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/formats/bitcodes.h"
#include "core/formats/bitstream.h"

/* Above the numbers that lld gives to values. */
#define FIRST_ADDED_VALUE (1U << 30)

typedef struct {
  LtsPlan *plan;
  LtsPlanPathFunc get_path;
  gpointer data;
  GHashTable *by_hash; /* One more than the first module with a hash. */
  LtsBitWriter *writer;
  GArray *sources; /* LtsPlanSource */
  guint64 own_number;
  gboolean found_own;
  gboolean damaged;
  GHashTable *guids;      /* From a value's number to its GUID. */
  GHashTable *summarized; /* GUIDs. */
} Copy;

/* Modules of equal hash are equal, so any of them will do as a source. */
static LtsModuleId find_module(Copy *copy, guint64 hash) {
  const LtsIndex *index = copy->plan->link->index;
  if (!copy->found_own && index->modules[copy->plan->module].summary.hash == hash)
    return copy->plan->module;
  LtsModuleId source =
      GPOINTER_TO_UINT(g_hash_table_lookup(copy->by_hash, GSIZE_TO_POINTER(hash))) - 1;
  while (source < index->n_modules &&
         (source == copy->plan->module || index->modules[source].summary.hash != hash))
    source++;
  copy->damaged |= source >= index->n_modules;
  return copy->damaged ? copy->plan->module : source;
}

static void copy_paths(Copy *copy, const LtsBitEntry *block) {
  g_auto(LtsBitCursor) cursor = block->inside;
  g_auto(LtsBitEntry) record = {0};
  guint64 number = 0;
  while (lts_bit_cursor_next(&cursor, &record) == LTS_BIT_RECORD && record.n_operands >= 2) {
    if (record.code == LTS_PATHS_ENTRY) {
      number = record.operands[0];
      continue;
    }
    LtsPlanSource source = {find_module(copy, record.operands[0] << 32 | record.operands[1])};
    if (source.module == copy->plan->module) {
      copy->own_number = number;
      copy->found_own = TRUE;
    } else {
      g_array_append_val(copy->sources, source);
    }
    g_autofree char *path = copy->get_path(source.module, copy->data);
    lts_plan_add_path(copy->writer, number, path);
    lts_bit_writer_add_record(copy->writer, LTS_PATHS_HASH, record.operands, record.n_operands);
  }
  copy->damaged |= cursor.damaged;
}

static void add_dso_local(Copy *copy, LtsModuleId id) {
  const LtsThinLink *link = copy->plan->link;
  const LtsIndexModule *module = &link->index->modules[id];
  for (guint32 i = 0; i < module->summary.n_values; i++) {
    const LtsSymbol *symbol = &link->index->symbols[module->symbols[i]];
    if (lts_thin_link_is_dso_local(link, module->symbols[i]) &&
        g_hash_table_add(copy->summarized, GSIZE_TO_POINTER(symbol->guid)))
      lts_plan_add_dso_local(copy->writer, FIRST_ADDED_VALUE + g_hash_table_size(copy->summarized),
                             copy->own_number, symbol->guid);
  }
}

static void copy_summaries(Copy *copy, const LtsBitEntry *block) {
  g_auto(LtsBitCursor) cursor = block->inside;
  g_auto(LtsBitEntry) record = {0};
  while (lts_bit_cursor_next(&cursor, &record) == LTS_BIT_RECORD) {
    lts_bit_writer_add_record(copy->writer, (guint)record.code, record.operands, record.n_operands);
    if (record.n_operands < 3)
      continue;
    gpointer value = GSIZE_TO_POINTER(record.operands[0]);
    if (record.code == LTS_FS_VALUE_GUID)
      g_hash_table_insert(copy->guids, value,
                          GSIZE_TO_POINTER(record.operands[1] << 32 | record.operands[2]));
    else if (record.code == LTS_FS_PLANNED_FUNCTION || record.code == LTS_FS_PLANNED_VARIABLE ||
             record.code == LTS_FS_PLANNED_ALIAS)
      g_hash_table_add(copy->summarized, g_hash_table_lookup(copy->guids, value));
  }
  copy->damaged |= cursor.damaged;
  add_dso_local(copy, copy->plan->module);
  for (guint i = 0; i < copy->sources->len; i++)
    add_dso_local(copy, g_array_index(copy->sources, LtsPlanSource, i).module);
}

static void copy_module(Copy *copy, const LtsBitEntry *block) {
  g_auto(LtsBitCursor) cursor = block->inside;
  g_auto(LtsBitEntry) entry = {0};
  lts_bit_writer_begin_block(copy->writer, LTS_BLOCK_MODULE);
  for (LtsBitEntryKind kind; (kind = lts_bit_cursor_next(&cursor, &entry)) != LTS_BIT_END;) {
    if (kind == LTS_BIT_RECORD) {
      lts_bit_writer_add_record(copy->writer, (guint)entry.code, entry.operands, entry.n_operands);
      continue;
    }
    lts_bit_writer_begin_block(copy->writer, (guint)entry.code);
    if (entry.code == LTS_BLOCK_MODULE_PATHS)
      copy_paths(copy, &entry);
    else
      copy_summaries(copy, &entry);
    lts_bit_writer_end_block(copy->writer);
  }
  lts_bit_writer_end_block(copy->writer);
  copy->damaged |= cursor.damaged;
}

static void copy_strings(Copy *copy, const LtsBitEntry *block) {
  g_auto(LtsBitCursor) cursor = block->inside;
  g_auto(LtsBitEntry) record = {0};
  lts_bit_cursor_next(&cursor, &record);
  lts_bit_writer_add_blob_block(copy->writer, LTS_BLOCK_STRINGS, record.blob, record.blob_size);
}

static gboolean adopt(LtsPlan *plan, GBytes *file, GHashTable *by_hash, LtsPlanPathFunc get_path,
                      gpointer data, GError **error) {
  g_autoptr(GHashTable) guids = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) summarized = g_hash_table_new(NULL, NULL);
  Copy copy = {plan,
               get_path,
               data,
               by_hash,
               lts_bit_writer_new(),
               g_array_new(FALSE, FALSE, sizeof(LtsPlanSource)),
               .guids = guids,
               .summarized = summarized};
  g_auto(LtsBitCursor) cursor =
      lts_bit_cursor_start(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
  g_auto(LtsBitEntry) block = {0};
  while (lts_bit_cursor_next(&cursor, &block) == LTS_BIT_BLOCK) {
    if (block.code == LTS_BLOCK_MODULE)
      copy_module(&copy, &block);
    else if (block.code == LTS_BLOCK_STRINGS)
      copy_strings(&copy, &block);
  }
  g_free(plan->sources);
  plan->n_sources = copy.sources->len;
  plan->sources = (LtsPlanSource *)g_array_free(copy.sources, FALSE);
  plan->n_imports = 0;
  plan->adopted = lts_bit_writer_finish(copy.writer);
  plan->digest = lts_hash_bytes(plan->adopted);
  if (copy.damaged || cursor.damaged || !copy.found_own)
    return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                    _("%s: lld's plan names a module that has no hash; compile every module with "
                      "clang's -flto=thin"),
                    plan->link->index->modules[plan->module].module->name);
  return TRUE;
}

gboolean lts_plans_adopt(GPtrArray *plans, LtsFinalLink *link, LtsPlanPathFunc get_path,
                         gpointer data, GCancellable *cancellable, GError **error) {
  g_autoptr(GPtrArray) thin = g_ptr_array_new();
  g_autoptr(GHashTable) by_hash = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < plans->len; i++) {
    LtsPlan *plan = plans->pdata[i];
    const LtsIndexModule *module = &plan->link->index->modules[i];
    if (module->n_earlier_twins == 0)
      g_hash_table_insert(by_hash, GSIZE_TO_POINTER(module->summary.hash), GUINT_TO_POINTER(i + 1));
    if (lts_index_has_backend(plan->link->index, plan->module))
      g_ptr_array_add(thin, plan);
  }
  if (!lts_final_link_await(link, thin->len, cancellable, error))
    return FALSE;
  for (guint i = 0; i < thin->len; i++) {
    g_autoptr(GBytes) file = lts_file_map(link->plans->pdata[i], error);
    if (!file || !adopt(thin->pdata[i], file, by_hash, get_path, data, error))
      return FALSE;
  }
  return TRUE;
}
