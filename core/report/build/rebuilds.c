#include "core/report/build/rebuilds.h"

#include "core/backend/workers/workers.h"
#include "core/report/amounts.h"
#include "core/report/build/run.h"
#include "core/report/build/turns.h"
#include "core/settings/call-rules.h"

/* More modules than this with one reason make one row. */
#define MAX_ALIKE 3
#define MAX_ROWS 20
#define MAX_FLIPS 8

static char *dup_short(gconstpointer names, const char *name) {
  return lts_names_dup_short(names, name);
}

char *lts_report_dup_reason(const LtsRun *run, const LtsNames *names, LtsModuleId module) {
  return lts_reason_dup_words(run->backends[module].reason, dup_short, names);
}

static char *look_up(gconstpointer table, const char *name) {
  return g_strdup(g_hash_table_lookup((GHashTable *)table, name));
}

/* From each name in the reasons to its short form, since a plan has no stored names. If demangling
 * fails, the linker's names have to do. */
static GHashTable *shorten_names(const GPtrArray *reasons) {
  GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  for (guint i = 0; i < reasons->len; i++)
    for (gsize at = 0; reasons->pdata[i] && at < lts_reason_count_causes(reasons->pdata[i]); at++)
      g_hash_table_insert(table, (gpointer)lts_reason_get_cause(reasons->pdata[i], at).name, NULL);
  g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(table, NULL);
  g_auto(GStrv) full = lts_demangle_all(names, NULL, NULL);
  for (guint i = 0; names[i]; i++) {
    if (full && !g_str_equal(full[i], names[i]))
      lts_name_strip(full[i], FALSE);
    g_hash_table_insert(table, (gpointer)names[i], g_strdup(full && *full[i] ? full[i] : names[i]));
  }
  return table;
}

static void add_data(LtsDoc *list, const char *module, LtsReason *reason) {
  g_autofree char *words = lts_reason_dup_words(reason, NULL, NULL);
  LtsDoc *item = lts_doc_item(list, NULL, lts_text("module", module), lts_text("reason", words));
  LtsDoc *causes = lts_doc_list(item, "causes", NULL);
  for (gsize i = 0; i < lts_reason_count_causes(reason); i++) {
    LtsRebuildCause cause = lts_reason_get_cause(reason, i);
    LtsDoc *one = lts_doc_item(causes, NULL, lts_kind(lts_rebuild_kind_get_name(cause.kind)));
    if (*cause.name)
      lts_doc_data(one, lts_text("name", cause.name));
    if (*cause.after)
      lts_doc_data(one, lts_text("before", cause.before), lts_text("after", cause.after));
    if (cause.n_more > 0)
      lts_doc_data(one, lts_count("more", cause.n_more));
  }
}

static guint hash_reason(gconstpointer reason) {
  return (guint)lts_hash_data(g_variant_get_data((GVariant *)reason),
                              g_variant_get_size((GVariant *)reason))
      .low;
}

/* `reasons` has NULL for a module that is reused. */
static void add_reasons(LtsDoc *doc, const GPtrArray *modules, const GPtrArray *reasons,
                        gboolean all) {
  LtsDoc *data = lts_doc_only(lts_doc_list(doc, "rebuilt", NULL), LTS_IN_JSON);
  g_autoptr(GHashTable) counts = g_hash_table_new(hash_reason, g_variant_equal);
  for (guint i = 0; i < reasons->len; i++) {
    if (!reasons->pdata[i])
      continue;
    add_data(data, modules->pdata[i], reasons->pdata[i]);
    g_hash_table_insert(
        counts, reasons->pdata[i],
        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, reasons->pdata[i])) + 1));
  }
  g_autoptr(GHashTable) names = shorten_names(reasons);
  LtsDoc *table = lts_doc_only(lts_doc_table(doc, NULL, "", ""), LTS_IN_WORDS);
  guint n_rows = 0;
  for (guint i = 0; i < reasons->len; i++) {
    guint count =
        reasons->pdata[i] ? GPOINTER_TO_UINT(g_hash_table_lookup(counts, reasons->pdata[i])) : 0;
    gboolean grouped = count > MAX_ALIKE && !all;
    if (count == 0 || (!all && !grouped && n_rows++ >= MAX_ROWS))
      continue;
    g_autofree char *group = g_strdup_printf(lts_plural("%u module", "%u modules", count), count);
    g_autofree char *words = lts_reason_dup_words(reasons->pdata[i], look_up, names);
    lts_doc_row(table, grouped ? lts_text(NULL, group) : lts_module_named(NULL, modules->pdata[i]),
                lts_text(NULL, words));
    if (grouped)
      g_hash_table_remove(counts, reasons->pdata[i]);
  }
  if (n_rows > MAX_ROWS)
    lts_doc_say(doc, NULL,
                lts_plural("and {} more; --all lists it", "and {} more; --all lists them",
                           n_rows - MAX_ROWS),
                lts_count(NULL, n_rows - MAX_ROWS));
}

static void add_imports(LtsDoc *doc, const LtsThinLink *link) {
  const LtsIndex *index = link->index;
  LtsDoc *list = lts_doc_list(doc, "imports", NULL);
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    for (guint32 i = 0; i < link->imports[module].n_imported; i++) {
      const LtsDef *def = &index->defs[link->imports[module].copies[i]];
      lts_doc_say(list, NULL, _("{module} imports {symbol} from {source_module}"),
                  lts_code("module", index->modules[module].module->name),
                  lts_code("symbol", index->symbols[def->symbol].name),
                  lts_code("source_module", index->modules[def->module].module->name));
    }
  }
}

LtsDoc *lts_report_plan(const LtsForecast *forecast, gboolean all, gboolean with_imports) {
  const LtsThinLink *link = forecast->link;
  const LtsIndex *index = link->index;
  g_autofree char *settings = lts_settings_describe(link->settings);
  LtsDoc *doc =
      lts_doc_section(NULL, NULL, NULL, lts_text("mode", lts_mode_get_name(link->settings->mode)),
                      lts_text("settings", settings), lts_flag("planned_by_lld", FALSE));
  if (with_imports)
    add_imports(doc, link);
  g_autoptr(GPtrArray) modules = g_ptr_array_new();
  gint64 n_imported = 0, n_variables = 0, n_instructions = 0, n_too_large = 0;
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    const LtsImportList *list = &link->imports[module];
    g_ptr_array_add(modules, index->modules[module].module->name);
    n_imported += list->n_imported;
    n_variables += list->n_variables;
    n_instructions += (gint64)list->n_instructions;
    n_too_large += list->n_too_large;
  }
  lts_doc_say(doc, NULL,
              _("Imports: {imported_functions} ({imported_instructions}) and "
                "{imported_variables}; {refused_as_too_large} refused as too large."),
              lts_count_functions("imported_functions", n_imported - n_variables),
              lts_count_instructions("imported_instructions", n_instructions),
              lts_count_variables("imported_variables", n_variables),
              lts_count("refused_as_too_large", n_too_large));
  lts_doc_say(doc, NULL,
              lts_plural("A build would compile {} of {modules} module.",
                         "A build would compile {} of {modules} modules.", index->n_modules),
              lts_count(NULL, forecast->n_rebuilt), lts_count("modules", index->n_modules));
  add_reasons(doc, modules, forecast->reasons, all);
  if (forecast->flips)
    lts_report_flips(doc, forecast->link->index, forecast->flips, all ? G_MAXUINT : MAX_FLIPS);
  return doc;
}

LtsDoc *lts_report_build(const LtsRunInfo *info, const LtsRebuilt *rebuilt, gboolean all) {
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL);
  lts_report_run_data(doc, info);
  lts_doc_say(
      doc, NULL, _("Run {}: text {}, data {}, bss {} bytes, in {}."), lts_id(NULL, info->id),
      lts_count(NULL, (gint64)info->text_bytes), lts_count(NULL, (gint64)info->data_bytes),
      lts_count(NULL, lts_run_info_get_bss(info)), lts_seconds(NULL, info->usage.wall_seconds));
  lts_doc_say(doc, NULL,
              lts_plural("Compiled {} of {} module, and reused {}.",
                         "Compiled {} of {} modules, and reused {}.", info->n_modules),
              lts_count(NULL, info->n_modules - info->n_reused), lts_count(NULL, info->n_modules),
              lts_count(NULL, info->n_reused));
  if (rebuilt->functions.reused > 0)
    lts_doc_say(doc, NULL,
                lts_plural("Within those compiled, the code of {} of {} function was kept.",
                           "Within those compiled, the code of {} of {} functions was kept.",
                           rebuilt->functions.all),
                lts_count(NULL, rebuilt->functions.reused),
                lts_count(NULL, rebuilt->functions.all));
  add_reasons(doc, rebuilt->names, rebuilt->reasons, all);
  return doc;
}
