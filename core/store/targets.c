#include "core/store/targets.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/command/build-system.h"
#include "core/store/tables/schema.h"
#include "core/store/tables/shares.h"

static void free_target(gpointer data) {
  g_autofree LtsTarget *target = data;
  g_free(target->name);
  g_clear_pointer(&target->recipe, lts_recipe_free);
}

GPtrArray *lts_target_array_new(void) {
  return g_ptr_array_new_with_free_func(free_target);
}

void lts_target_array_add(GPtrArray *targets, char *name, LtsRecipe *recipe) {
  LtsTarget *target = g_new(LtsTarget, 1);
  target->name = name;
  target->recipe = recipe;
  g_ptr_array_add(targets, target);
}

gboolean lts_store_save_targets(LtsStore *store, GPtrArray *targets, GError **error) {
  lts_sql_begin(store, LTS_SQL_WRITE);
  lts_sql_run(store, "UPDATE recipes SET current = 0 WHERE current AND (?1 ISNULL OR target = ?1)",
              store->target);
  for (guint i = 0; i < targets->len; i++) {
    const LtsTarget *target = targets->pdata[i];
    lts_sql_run(store, "UPDATE recipes SET current = 1, target = ? WHERE share = ?", target->name,
                lts_share_add_recipe(store, target->recipe));
  }
  if (lts_sql_run(store,
                  "SELECT share FROM recipes WHERE NOT current EXCEPT SELECT recipe FROM run_rows"))
    lts_sql_run_script(store, lts_schema_get_script("/sweep.sql"));
  return lts_sql_end(store, error);
}

gboolean lts_store_save_recipe(LtsStore *store, const LtsRecipe *recipe, GError **error) {
  g_autoptr(GPtrArray) targets = g_ptr_array_new();
  LtsTarget target = {store->target, (LtsRecipe *)recipe};
  g_ptr_array_add(targets, &target);
  return lts_store_save_targets(store, targets, error);
}

GPtrArray *lts_store_load_targets(LtsStore *store, GError **error) {
  g_autoptr(GPtrArray) targets = lts_target_array_new();
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  lts_sql_begin(store, LTS_SQL_READ);
  static const char select[] = "SELECT share, target, workspace_folder FROM recipes"
                               " WHERE current AND (?1 ISNULL OR target = ?1) ORDER BY target";
  LtsRows rows = lts_sql_query(store, select, store->target);
  gint64 share;
  for (char *name, *folder; lts_rows_next(&rows, &share, &name, &folder);) {
    lts_target_array_add(targets, name, lts_share_load_recipe(store, share));
    g_ptr_array_add(folders, folder);
  }
  if (targets->len == 0 && store->target)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND, _("%s: the link of %s is no longer recorded"),
                 store->path, store->target);
  else if (targets->len == 0)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND,
                 _("%s: no link is recorded yet; record one with “ltoscope record -- COMMAND”"),
                 store->path);
  gboolean is_loaded = lts_sql_end(store, error);
  for (guint i = 0; is_loaded && i < targets->len; i++)
    is_loaded = lts_recipe_relocate(((LtsTarget *)targets->pdata[i])->recipe, folders->pdata[i],
                                    store->path, error);
  return is_loaded ? g_steal_pointer(&targets) : NULL;
}

/* Leaves the first link with the knobs on which all agree. */
static gboolean keep_common_knobs(GPtrArray *targets, GError **error) {
  g_autoptr(LtsSettings) common = NULL;
  for (guint i = 0; i < targets->len; i++) {
    const LtsRecipe *recipe = ((LtsTarget *)targets->pdata[i])->recipe;
    g_autoptr(LtsLinkLine) line =
        lts_link_line_parse((const char *const *)recipe->arguments, error);
    if (!line)
      return FALSE;
    common = common ? common : lts_settings_copy(line->settings);
    for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
      if (!line->settings->is_set[knob] || line->settings->values[knob] != common->values[knob])
        lts_settings_unset(common, knob);
  }
  LtsRecipe *first = ((LtsTarget *)targets->pdata[0])->recipe;
  g_auto(GStrv) own = first->arguments;
  first->arguments = lts_link_line_rewrite((const char *const *)own, common, LTS_KEEP_ALL);
  return TRUE;
}

LtsRecipe *lts_store_load_recipe(LtsStore *store, GError **error) {
  g_autoptr(GPtrArray) targets = lts_store_load_targets(store, error);
  if (!targets || (targets->len > 1 && !keep_common_knobs(targets, error)))
    return NULL;
  return g_steal_pointer(&((LtsTarget *)targets->pdata[0])->recipe);
}

gboolean lts_store_is_project(LtsStore *store) {
  lts_sql_begin(store, LTS_SQL_READ);
  gint64 count = lts_sql_run(store, "SELECT count(target) FROM recipes WHERE current");
  return lts_sql_end(store, NULL) && count > 0;
}

void lts_store_narrow(LtsStore *store, const char *target) {
  g_autofree char *before = store->target;
  store->target = g_strdup(target);
}

const char *lts_store_get_target(const LtsStore *store) {
  return store->target;
}

static LtsTargetMatch match(const LtsTarget *target, const char *typed) {
  g_autofree char *here = lts_path_dup_physical(".");
  return g_strcmp0(target->name, typed) == 0
             ? LTS_MATCH_PATH
             : lts_build_system_match_target(target->recipe, here, typed);
}

gboolean lts_store_choose_target(LtsStore *store, const char *typed, GError **error) {
  lts_store_narrow(store, NULL);
  g_autoptr(GPtrArray) targets = lts_store_load_targets(store, error);
  if (!targets)
    return FALSE;
  LtsTargetMatch best = LTS_MATCH_NONE;
  for (guint i = 0; i < targets->len; i++) {
    LtsTargetMatch quality = match(targets->pdata[i], typed);
    best = MAX(best, quality);
  }
  g_autoptr(GString) list = g_string_new(NULL);
  const char *chosen = NULL;
  guint n_best = 0;
  for (guint i = 0; i < targets->len; i++) {
    const LtsTarget *target = targets->pdata[i];
    if (match(target, typed) != best)
      continue;
    g_autofree char *output = lts_recipe_dup_output(target->recipe);
    g_string_append_printf(list, "\n  %s", target->name ? target->name : output);
    chosen = target->name;
    n_best++;
  }
  if (best == LTS_MATCH_NONE) {
    /* A link that the project has lost still has its runs. */
    lts_sql_begin(store, LTS_SQL_READ);
    gint64 n_parts = lts_sql_run(store, "SELECT count(*) FROM run_rows WHERE target = ?", typed);
    if (!lts_sql_end(store, NULL) || n_parts == 0)
      return lts_fail(error, LTS_ERROR_NOT_FOUND, _("%s has no link for “%s”. Its links are:%s"),
                      store->path, typed, list->str);
    chosen = typed;
  } else if (n_best > 1) {
    return lts_fail(error, LTS_ERROR_USAGE, _("“%s” names several links; give one of:%s"), typed,
                    list->str);
  }
  lts_store_narrow(store, chosen);
  return TRUE;
}

GStrv lts_store_list_definers(LtsStore *store, gint64 run, const char *symbol) {
  static const char select[] =
      "SELECT target FROM run_rows r WHERE whole = ?1 AND (?2 ISNULL OR EXISTS ("
      " SELECT 1 FROM module_rows m JOIN definition_rows d ON d.share = m.summary"
      " WHERE m.run = r.id AND d.name IN (SELECT id FROM names"
      "  WHERE name = ?2 OR demangled = ?2 OR instr(demangled, ?2 || '(') = 1"
      "   OR instr(demangled, '::' || ?2 || '(')))) ORDER BY target";
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store, select, run, symbol);
  for (const char *name; lts_rows_next(&rows, &name);)
    g_strv_builder_add(names, name);
  lts_sql_end(store, NULL);
  return g_strv_builder_end(names);
}

GStrv lts_store_list_parts(LtsStore *store, gint64 run) {
  return lts_store_list_definers(store, run, NULL);
}

LtsRecipe *lts_store_load_run_recipe(LtsStore *store, const LtsRunInfo *info, GError **error) {
  lts_sql_begin(store, LTS_SQL_READ);
  g_autoptr(LtsRecipe) recipe = lts_share_load_recipe(
      store, lts_sql_run(store, "SELECT recipe FROM run_rows WHERE id = ?", info->row));
  return lts_sql_end(store, error) ? g_steal_pointer(&recipe) : NULL;
}

/* A part's key is negative, so that it takes no run's number, and is never used again. */
gboolean lts_store_begin_part(LtsStore *store, gint64 whole, const LtsRecipe *recipe,
                              const LtsSettings *settings, gint64 *row, GError **error) {
  g_autofree char *assignments = lts_settings_format(settings);
  lts_sql_begin(store, LTS_SQL_WRITE);
  /* A build can link one program twice. */
  gint64 last = lts_sql_run(store, "SELECT min(id) FROM run_rows WHERE whole = ?", whole);
  if (lts_sql_run(store, "DELETE FROM run_rows WHERE whole = ? AND target = ? RETURNING id", whole,
                  store->target))
    lts_sql_run_script(store, lts_schema_get_script("/sweep.sql"));
  *row = lts_sql_run(store,
                     "INSERT INTO run_rows (id, whole, target, status, process, mode, settings,"
                     " label, started, recipe) SELECT ?, id, ?, status, process, mode, ?, label,"
                     " unixepoch(), ? FROM run_rows WHERE id = ? RETURNING id",
                     (last ? last : -(whole << 24)) - 1, store->target, assignments,
                     lts_share_add_recipe(store, recipe), whole);
  if (!*row)
    lts_sql_fail(store, LTS_ERROR_WORKSPACE, _("%s: run %d was deleted while it was being built"),
                 store->path, (int)whole);
  return lts_sql_end(store, error);
}

gboolean lts_store_finish_whole(LtsStore *store, gint64 whole, LtsHash programs, GError **error) {
  lts_sql_begin(store, LTS_SQL_WRITE);
  lts_sql_run(store,
              "UPDATE run_rows SET status = 'done', process = NULL, planned_by_lld = 0,"
              " program = ?2, (git_commit, repeat_of, jobs, modules, reused, text_bytes,"
              " data_bytes, bss_bytes, bss_padding, wall_seconds, cpu_seconds, peak_rss_bytes,"
              " instructions) = (SELECT max(git_commit), max(repeat_of), max(jobs), sum(modules),"
              " sum(reused), sum(text_bytes), sum(data_bytes), sum(bss_bytes), sum(bss_padding),"
              " sum(wall_seconds), sum(cpu_seconds), max(peak_rss_bytes), sum(instructions)"
              " FROM run_rows WHERE whole = ?1) WHERE id = ?1",
              whole, &programs);
  return lts_sql_end(store, error);
}
