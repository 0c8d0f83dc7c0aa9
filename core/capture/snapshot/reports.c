#include "core/capture/snapshot/reports.h"

#include "core/base/paths.h"
#include "core/capture/command/arguments.h"

#include <stdio.h>
#include <string.h>

struct LtsReports {
  const LtsRecipe *recipe;
  GArray *arguments;
  LtsScratch *scratch;
};

LtsReports *lts_reports_new(const LtsRecipe *recipe, LtsCache *cache, GError **error) {
  g_autoptr(GArray) arguments = lts_arguments_split((const char *const *)recipe->arguments, error);
  LtsScratch *scratch = arguments ? lts_scratch_new(cache, error) : NULL;
  if (!scratch)
    return NULL;
  LtsReports *reports = g_new(LtsReports, 1);
  *reports = (LtsReports){recipe, g_steal_pointer(&arguments), scratch};
  return reports;
}

void lts_reports_free(LtsReports *reports) {
  g_array_unref(reports->arguments);
  lts_scratch_free(reports->scratch);
  g_free(reports);
}

/* NULL unless that argument names a file to write. */
static char *dup_draft_path(const LtsReports *reports, guint position) {
  static const char *const streams[] = {"-", "/dev/stdout", "/dev/stderr", NULL};
  const LtsArgument *argument = &g_array_index(reports->arguments, LtsArgument, position);
  if (!g_str_equal(argument->name, "report-file") || g_strv_contains(streams, argument->value))
    return NULL;
  return g_strdup_printf("%s/%u", lts_scratch_get_path(reports->scratch), position);
}

void lts_reports_add_options(const LtsReports *reports, GStrvBuilder *command) {
  for (guint i = 0; i < reports->arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(reports->arguments, LtsArgument, i);
    g_autofree char *draft = dup_draft_path(reports, i);
    if (draft) {
      g_autofree char *option =
          g_strdup_printf("%.*s=%s", (int)strcspn(argument->word, "="), argument->word, draft);
      g_strv_builder_add(command, option);
    } else if (argument->role == LTS_ARGUMENT_REPORT) {
      lts_argument_append(argument, NULL, NULL, command);
    }
  }
}

/* As lld does: a symbolic link or a device is written to, not replaced. */
static gboolean write_through(const char *path, const char *text, GError **error) {
  FILE *file = fopen(path, "we");
  if (!file)
    return lts_fail_errno(error, path);
  gboolean written = fputs(text, file) >= 0;
  return (fclose(file) == 0 && written) || lts_fail_errno(error, path);
}

gboolean lts_reports_deliver(const LtsReports *reports, const LtsStage *stage, GError **error) {
  for (guint i = 0; i < reports->arguments->len; i++) {
    g_autofree char *draft = dup_draft_path(reports, i);
    g_autofree char *text = NULL;
    /* Of two options for one report, lld heeds the last. */
    if (!draft || !g_file_get_contents(draft, &text, NULL, NULL))
      continue;
    g_autofree char *restored = lts_stage_restore_paths(stage, text);
    g_autofree char *path = lts_path_resolve(
        reports->recipe->directory, g_array_index(reports->arguments, LtsArgument, i).value);
    if (!write_through(path, restored, error))
      return FALSE;
  }
  return TRUE;
}
