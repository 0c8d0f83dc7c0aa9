#include "tests/support/project.h"

#include "config.h"
#include "core/base/paths.h"
#include "tests/support/strict-script.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

LtsProject *lts_project_new(void) {
  g_autoptr(GError) error = NULL;
  LtsProject *project = g_new(LtsProject, 1);
  project->root = g_dir_make_tmp("ltoscope-test-XXXXXX", &error);
  g_assert_no_error(error);
  project->directory = g_build_filename(project->root, "project", NULL);
  project->cache = g_build_filename(project->root, "cache", NULL);
  g_assert_no_errno(g_mkdir(project->directory, 0700));
  g_setenv("XDG_CACHE_HOME", project->cache, TRUE);
  return project;
}

void lts_project_free(LtsProject *project) {
  g_autofree char *root = g_shell_quote(project->root);
  lts_project_run(project, "chmod -R u+w %s && rm -rf %s", root, root);
  g_free(project->root);
  g_free(project->directory);
  g_free(project->cache);
  g_free(project);
}

char *lts_project_dup_path(const LtsProject *project, const char *name) {
  return g_build_filename(project->directory, name, NULL);
}

void lts_project_write(const LtsProject *project, const char *name, const char *text) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path = lts_project_dup_path(project, name);
  g_autofree char *folder = g_path_get_dirname(path);
  g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
  g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error);
  g_assert_no_error(error);
}

static GStrv dup_environment(const LtsProject *project) {
  g_autofree char *cli = lts_paths_dup_program("ltoscope");
  g_autofree char *folder = g_path_get_dirname(cli);
  g_autofree char *path = g_strjoin(":", folder, LTS_LLVM_BINDIR, g_getenv("PATH"), NULL);
  GStrv environment = g_environ_setenv(g_get_environ(), "PATH", path, TRUE);
  environment = g_environ_setenv(environment, "XDG_CACHE_HOME", project->cache, TRUE);
  environment = g_environ_setenv(environment, "XDG_DATA_HOME", project->root, TRUE);
  environment = g_environ_setenv(environment, "XDG_CONFIG_HOME", project->root, TRUE);
  environment = g_environ_unsetenv(environment, "LANGUAGE");
  environment = g_environ_unsetenv(environment, "COLUMNS");
  return g_environ_setenv(environment, "LC_ALL", "C.UTF-8", TRUE);
}

char *lts_project_try(const LtsProject *project, const char *script, int status,
                      LtsProcessResult *result) {
  const char *refusal = NULL;
  g_autofree char *strict = lts_strict_script_new(script, &refusal);
  if (!strict)
    return g_strdup(refusal);
  g_autofree char *notes = g_build_filename(project->root, "failures", NULL);
  g_auto(GStrv) environment =
      g_environ_setenv(dup_environment(project), "LTS_FAILURES", notes, TRUE);
  LtsProcessSpec spec = {.argv = (const char *[]){"bash", "-c", strict, NULL},
                         .directory = project->directory,
                         .environment = (const char *const *)environment};
  g_autoptr(GError) error = NULL;
  lts_process_run(&spec, result, NULL, &error);
  g_assert_no_error(error);
  char *failures = NULL;
  if (g_file_get_contents(notes, &failures, NULL, NULL)) {
    g_assert_no_errno(g_unlink(notes));
    return failures;
  }
  if (WIFEXITED(result->wait_status) && WEXITSTATUS(result->wait_status) == status)
    return NULL;
  return g_strdup_printf("expected exit status %d, got wait status %#x", status,
                         result->wait_status);
}

/* Returns standard output if `status` is 0, else standard error. */
G_GNUC_PRINTF(3, 0)
static char *run_script(const LtsProject *project, int status, const char *format, va_list values) {
  g_autofree char *script = g_strdup_vprintf(format, values);
  g_auto(LtsProcessResult) result = {0};
  g_autofree char *failure = lts_project_try(project, script, status, &result);
  if (failure)
    g_error("%s, in %s:\n%s\n%s%s", failure, project->directory, script,
            result.output ? result.output->str : "", result.errors ? result.errors->str : "");
  return g_strstrip(g_strdup(status == 0 ? result.output->str : result.errors->str));
}

char *lts_project_read(const LtsProject *project, const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *output = run_script(project, 0, format, values);
  va_end(values);
  return output;
}

void lts_project_run(const LtsProject *project, const char *format, ...) {
  va_list values;
  va_start(values, format);
  g_free(run_script(project, 0, format, values));
  va_end(values);
}

JsonNode *lts_project_read_json(const LtsProject *project, const char *format, ...) {
  va_list values;
  va_start(values, format);
  g_autofree char *output = run_script(project, 0, format, values);
  va_end(values);
  g_autoptr(GError) error = NULL;
  JsonNode *root = json_from_string(output, &error);
  g_assert_no_error(error);
  return root;
}

char *lts_project_fail(const LtsProject *project, int status, const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *errors = run_script(project, status, format, values);
  va_end(values);
  return errors;
}

void lts_project_assert_query(const LtsProject *project, const char *sql, const char *expected) {
  g_autofree char *quoted = g_shell_quote(sql);
  g_autofree char *rows = lts_project_read(project, "sqlite3 project.ltoscope %s", quoted);
  if (!g_str_equal(rows, expected))
    g_error("%s\nexpected:\n%s\ngot:\n%s", sql, expected, rows);
}
