#include "core/lessons/prose.h"

GStrv lts_prose_split(const char *prose) {
  return g_regex_split_simple("`([^`]+)`", prose, 0, 0);
}

char *lts_prose_dup_plain(const char *prose) {
  g_auto(GStrv) parts = lts_prose_split(prose);
  return g_strjoinv("", parts);
}

gboolean lts_prose_resolve(const LtsNames *names, const char *name, LtsSymbolId *symbol,
                           LtsModuleId *module, GError **error) {
  *symbol = lts_names_find_symbol(names, name, error);
  *module = *symbol == LTS_NONE ? lts_names_find_module(names, name, NULL) : LTS_NONE;
  if (*module != LTS_NONE)
    g_clear_error(error);
  return *symbol != LTS_NONE || *module != LTS_NONE;
}

gboolean lts_lesson_step_resolve(const LtsLessonStep *step, const LtsScene *scene,
                                 LtsSymbolId *symbol, LtsModuleId *module, GError **error) {
  *symbol = lts_scene_suggest_symbol(scene);
  *module = LTS_NONE;
  return (!step->symbol || lts_prose_resolve(scene->names, step->symbol, symbol, module, error)) &&
         (!step->backend ||
          (*module = lts_names_find_module(scene->names, step->backend, error)) != LTS_NONE);
}
