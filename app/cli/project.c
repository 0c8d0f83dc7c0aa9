#include "app/cli/project.h"

#include "core/report/build/project.h"

gboolean lts_cli_find_whole(LtsCli *cli, const char *text, LtsRunInfo **whole, GError **error) {
  gint64 id;
  if (!lts_cli_find_run(cli, text, &id, error))
    return FALSE;
  g_autoptr(LtsRunInfo) info = lts_store_load_run_info(cli->store, id, NULL);
  *whole =
      info && info->n_parts > 0 && info->status == LTS_RUN_DONE ? g_steal_pointer(&info) : NULL;
  return TRUE;
}

static void free_failure(gpointer failure) {
  if (failure)
    g_error_free(failure);
}

GPtrArray *lts_cli_collect(LtsCli *cli, GStrv names, LtsDoc *list, LtsCliFunc func) {
  GPtrArray *failures = g_ptr_array_new_with_free_func(free_failure);
  for (GStrv name = names; *name; name++) {
    lts_store_narrow(cli->store, *name);
    cli->collector = lts_doc_item(list, "{target}", lts_code("target", *name));
    GError *failure = NULL;
    if (!g_cancellable_set_error_if_cancelled(cli->cancellable, &failure))
      func(cli, &failure);
    g_ptr_array_add(failures, failure);
  }
  cli->collector = NULL;
  lts_store_narrow(cli->store, NULL);
  return failures;
}

gboolean lts_cli_join_failures(GStrv names, GPtrArray *failures, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  const GError *worst = NULL;
  for (guint i = 0; names[i]; i++) {
    const GError *failure = failures->pdata[i];
    if (!failure)
      continue;
    g_string_append_printf(text, "%s%s: %s", worst ? "\n" : "", names[i], failure->message);
    worst = !worst || g_error_matches(failure, LTS_ERROR, LTS_ERROR_CHECK) ? failure : worst;
  }
  if (worst)
    g_set_error_literal(error, worst->domain, worst->code, text->str);
  return !worst;
}

static gboolean print_each(LtsCli *cli, GStrv names, LtsCliFunc func, GError **error) {
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL);
  g_autoptr(GPtrArray) failures =
      lts_cli_collect(cli, names, lts_doc_list(doc, "targets", NULL), func);
  return lts_cli_print(cli, doc) && lts_cli_join_failures(names, failures, error);
}

gboolean lts_cli_for_each_part(LtsCli *cli, const char *run, LtsCliFunc func, GError **error) {
  g_autoptr(LtsRunInfo) whole = NULL;
  if (!lts_cli_find_whole(cli, run, &whole, error))
    return FALSE;
  if (!whole)
    return func(cli, error);
  cli->latest = whole->id;
  g_auto(GStrv) names = lts_store_list_parts(cli->store, whole->id);
  return print_each(cli, names, func, error);
}

gboolean lts_cli_for_each_target(LtsCli *cli, LtsCliFunc func, GError **error) {
  if (!lts_cli_open_store(cli, error))
    return FALSE;
  if (lts_store_get_target(cli->store) || !lts_store_is_project(cli->store))
    return func(cli, error);
  g_autoptr(GPtrArray) targets = lts_store_load_targets(cli->store, error);
  if (!targets)
    return FALSE;
  g_autofree char **names = g_new0(char *, targets->len + 1);
  for (guint i = 0; i < targets->len; i++)
    names[i] = ((LtsTarget *)targets->pdata[i])->name;
  return print_each(cli, names, func, error);
}

gboolean lts_cli_print_whole(const LtsCli *cli, const LtsRunInfo *whole, GError **error) {
  return lts_cli_print(cli, lts_report_project_run(cli->store, whole, error));
}
