#include "core/formats/profile-file.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"

#include <glib/gstdio.h>
#include <string.h>

void lts_profile_file_free(LtsProfileFile *file) {
  g_hash_table_unref(file->records);
  g_free(file);
}

static const char *skip_prefix(const char *line, const char *prefix) {
  return g_str_has_prefix(line, prefix) ? line + strlen(prefix) : NULL;
}

static void add_counts(LtsProfileRecord *record, const char *text) {
  for (char *end; *(text += strcspn(text, "0123456789")); text = end) {
    guint64 count = g_ascii_strtoull(text, &end, 10);
    if (!g_uint64_checked_add(&record->sum, record->sum, count))
      record->sum = G_MAXUINT64;
    record->largest = MAX(record->largest, count);
  }
}

static LtsProfileRecord *get_record(LtsProfileFile *file, const char *name) {
  if (!g_hash_table_contains(file->records, name))
    g_hash_table_insert(file->records, g_strdup(name), g_new0(LtsProfileRecord, 1));
  return g_hash_table_lookup(file->records, name);
}

static void read_total(LtsProfileFile *file, const char *line) {
  const char *rest;
  if ((rest = skip_prefix(line, "Instrumentation level: ")))
    file->ir_level = g_str_has_prefix(rest, "IR");
  else if ((rest = skip_prefix(line, "Total functions: ")))
    file->n_functions = g_ascii_strtoull(rest, NULL, 10);
  else if ((rest = skip_prefix(line, "Total count: ")))
    file->total_count = g_ascii_strtoull(rest, NULL, 10);
  else if (strstr(line, " account for 99% ") && (rest = strstr(line, ">= ")))
    file->hot_count = g_ascii_strtoull(rest + strlen(">= "), NULL, 10);
}

/* A function's name is indented by two, its figures by four, and the totals not at all. */
static LtsProfileFile *parse(char *text) {
  LtsProfileFile *file = g_new0(LtsProfileFile, 1);
  file->records = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  LtsProfileRecord *record = NULL;
  for (char *line; (line = strsep(&text, "\n"));) {
    gsize indent = strspn(line, " ");
    if (indent == 0) {
      read_total(file, line);
    } else if (indent == 2 && g_str_has_suffix(line, ":")) {
      line[strlen(line) - 1] = '\0';
      record = get_record(file, line + indent);
    } else if (record && (g_str_has_prefix(line + indent, "Function count: ") ||
                          g_str_has_prefix(line + indent, "Block counts: "))) {
      add_counts(record, line);
    }
  }
  return file;
}

static gboolean show(const char *path, const char *option, LtsProcessResult *result,
                     GCancellable *cancellable, GError **error) {
  g_autofree char *tool = lts_paths_dup_llvm_tool("llvm-profdata");
  g_autofree char *file = lts_path_resolve(".", path);
  LtsProcessSpec spec = {
      .argv = (const char *[]){tool, "show", "--counts", "--detailed-summary", option, file, NULL}};
  return lts_process_run(&spec, result, cancellable, error);
}

static gboolean check_file(const char *path, GError **error) {
  GStatBuf status;
  if (g_stat(path, &status) != 0)
    return lts_fail_errno(error, path);
  return (S_ISREG(status.st_mode) && status.st_size > 0 &&
          status.st_size <= LTS_MAX_PROFILE_BYTES) ||
         lts_fail(error, LTS_ERROR_INPUT,
                  _("%s is no profile: it is empty, not a file, or larger than 2 GB"), path);
}

LtsProfileFile *lts_profile_file_read(const char *path, GCancellable *cancellable, GError **error) {
  g_auto(LtsProcessResult) result = {0};
  if (!check_file(path, error) || !show(path, "--all-functions", &result, cancellable, error))
    return NULL;
  if (result.wait_status == 0)
    return parse(result.output->str);
  g_auto(LtsProcessResult) as_samples = {0};
  if (!show(path, "--sample", &as_samples, cancellable, error))
    return NULL;
  if (as_samples.wait_status == 0)
    lts_fail(error, LTS_ERROR_UNSUPPORTED,
             _("%s is a sample profile, which has no hashes to check; its hotness shows on the "
               "calls of a run"),
             path);
  else
    lts_fail(error, LTS_ERROR_INPUT, _("%s is not a profile that llvm-profdata can read: %s"), path,
             g_strstrip(result.errors->str));
  return NULL;
}

gboolean lts_profile_file_fail_unused(const LtsProfileFile *file, const char *path,
                                      GError **error) {
  return lts_fail(error, LTS_ERROR_INPUT,
                  _("no module was compiled with %s as it is now; compile with %s=FILE, and "
                    "record again"),
                  path, file->ir_level ? "-fprofile-use" : "-fprofile-instr-use");
}
