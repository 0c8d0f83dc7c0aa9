#include "core/engine/project.h"

#include "core/engine/state.h"
#include "core/store/save-run.h"

#define LIST_MARK "ltoscope programs"

gboolean lts_programs_save(LtsCache *cache, GArray *programs, LtsHash *list, GError **error) {
  *list = g_array_index(programs, LtsHash, 0);
  if (programs->len == 1)
    return TRUE;
  GString *text = g_string_new(LIST_MARK);
  g_string_append_len(text, programs->data, (gssize)(programs->len * sizeof(LtsHash)));
  g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
  return lts_cache_save_file(cache, bytes, list, error);
}

GArray *lts_programs_load(LtsCache *cache, LtsHash list) {
  g_autoptr(GBytes) bytes = lts_cache_load_file(cache, list);
  gsize size = 0;
  const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
  GArray *programs = g_array_new(FALSE, FALSE, sizeof(LtsHash));
  gsize start = strlen(LIST_MARK);
  return size > start && memcmp(data, LIST_MARK, start) == 0
             ? g_array_append_vals(programs, data + start, (guint)((size - start) / sizeof list))
             : g_array_append_val(programs, list);
}

LtsSettings *lts_project_dup_settings(const LtsBuild *build, const LtsRecipe *link,
                                      GError **error) {
  g_autoptr(LtsLinkLine) common =
      lts_link_line_parse((const char *const *)build->recipe->arguments, error);
  g_autoptr(LtsLinkLine) own =
      common ? lts_link_line_parse((const char *const *)link->arguments, error) : NULL;
  if (!own)
    return NULL;
  LtsSettings *settings = lts_settings_copy(build->settings);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (!settings->is_set[knob] && !common->settings->is_set[knob] && own->settings->is_set[knob])
      lts_settings_set(settings, knob, own->settings->values[knob]);
  return settings;
}

gint64 lts_project_begin_run(LtsStore *store, const LtsBuild *build, GError **error) {
  gint64 whole = 0;
  return lts_store_begin_run(store, build->recipe, build->settings, build->label, &whole, error)
             ? whole
             : 0;
}

/* The programs of a whole project go into a folder, each under its name. */
static gboolean build_part(LtsStore *store, const LtsBuild *build, gint64 whole,
                           const LtsTarget *target, gboolean is_alone, GCancellable *cancellable,
                           GError **error) {
  g_autoptr(LtsSettings) settings = lts_project_dup_settings(build, target->recipe, error);
  if (!settings)
    return FALSE;
  g_autofree char *output =
      build->output ? g_build_filename(build->output, is_alone ? NULL : target->name, NULL) : NULL;
  g_autofree char *folder = output && !is_alone ? g_path_get_dirname(output) : NULL;
  if (folder && g_mkdir_with_parents(folder, 0777) != 0)
    return lts_fail_errno(error, folder);
  LtsBuild part = *build;
  part.recipe = target->recipe;
  part.settings = settings;
  part.output = output;
  part.whole = whole;
  part.repeat_of = build->repeat_of == LTS_REPEAT_FIRST ? whole : build->repeat_of;
  return lts_engine_build_link(store, &part, cancellable, error) != 0;
}

static gboolean complete(LtsStore *store, const LtsBuild *build, gint64 whole,
                         GCancellable *cancellable, GError **error) {
  g_autoptr(GPtrArray) targets = lts_store_load_targets(store, error);
  g_autoptr(LtsCache) cache = targets ? lts_cache_open(error) : NULL;
  if (!cache)
    return FALSE;
  g_auto(GStrv) built = lts_store_list_parts(store, whole);
  g_autoptr(GArray) programs = g_array_new(FALSE, FALSE, sizeof(LtsHash));
  for (guint i = 0; i < targets->len; i++) {
    const LtsTarget *target = targets->pdata[i];
    lts_store_narrow(store, target->name);
    g_autoptr(LtsRunInfo) part =
        g_strv_contains((const char *const *)built, target->name) ||
                build_part(store, build, whole, target, targets->len == 1, cancellable, error)
            ? lts_store_load_run_info(store, whole, error)
            : NULL;
    if (!part) {
      g_prefix_error(error, "%s: ", target->name);
      return FALSE;
    }
    g_array_append_val(programs, part->program);
  }
  LtsHash list;
  return lts_programs_save(cache, programs, &list, error) &&
         lts_store_finish_whole(store, whole, list, error);
}

gboolean lts_project_finish_run(LtsStore *store, const LtsBuild *build, gint64 whole,
                                const GError *failure, GCancellable *cancellable, GError **error) {
  g_autofree char *scope = g_strdup(lts_store_get_target(store));
  GError *trouble = failure ? g_error_copy(failure) : NULL;
  gboolean is_done = !trouble && complete(store, build, whole, cancellable, &trouble);
  lts_store_narrow(store, scope);
  if (is_done)
    return TRUE;
  if (build->withdraws && g_cancellable_is_cancelled(cancellable))
    lts_store_withdraw_run(store, whole, NULL);
  else
    lts_store_fail_run(store, whole, trouble->message, NULL);
  g_propagate_error(error, trouble);
  return FALSE;
}

gint64 lts_engine_build(LtsStore *store, const LtsBuild *build, GCancellable *cancellable,
                        GError **error) {
  if (build->whole || !lts_store_is_project(store))
    return lts_engine_build_link(store, build, cancellable, error);
  gint64 whole = lts_project_begin_run(store, build, error);
  return whole && lts_project_finish_run(store, build, whole, NULL, cancellable, error) ? whole : 0;
}
