#include "core/tune/bench/counter.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/base/shell.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOG_SUFFIX ".log"

int lts_counter_open(void) {
  struct perf_event_attr event = {.type = PERF_TYPE_HARDWARE,
                                  .size = sizeof event,
                                  .config = PERF_COUNT_HW_INSTRUCTIONS,
                                  .disabled = 1,
                                  .enable_on_exec = 1,
                                  .inherit = 1,
                                  .exclude_kernel = 1,
                                  .exclude_hv = 1};
  return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

double lts_counter_finish(int counter) {
  guint64 count = 0;
  gboolean is_read = read(counter, &count, sizeof count) > 0;
  close(counter);
  return is_read && count > 0 ? (double)count : -1;
}

char *lts_callgrind_dup_command(const char *folder, gboolean follows_children, GError **error) {
  g_autofree char *valgrind = g_find_program_in_path("valgrind");
  if (!valgrind) {
    lts_fail(error, LTS_ERROR_NOT_FOUND, _("counting takes Valgrind, which is not on PATH"));
    return NULL;
  }
  g_autoptr(GString) output = g_string_new(folder);
  g_string_replace(output, "%", "%%", 0);
  g_autofree char *counts = g_strconcat("--callgrind-out-file=", output->str, "/%p", NULL);
  g_autofree char *log = g_strconcat("--log-file=", output->str, "/%p" LOG_SUFFIX, NULL);
  return lts_shell_join((const char *[]){
      valgrind, "--quiet", "--tool=callgrind", "--vgdb=no", "--demangle=no", "--dump-instr=yes",
      "--compress-pos=no", follows_children ? "--trace-children=yes" : "--trace-children=no",
      counts, log, NULL});
}

gboolean lts_callgrind_prepare(LtsCache *cache, LtsHash program, LtsHash *bare,
                               GCancellable *cancellable, GError **error) {
  g_autofree char *objcopy = lts_paths_dup_llvm_tool("llvm-objcopy");
  g_autofree char *path = lts_cache_dup_file_path(cache, program);
  LtsProcessSpec spec = {(const char *[]){objcopy, "--strip-debug", path, "-", NULL}};
  g_auto(LtsProcessResult) result = {0};
  if (!lts_process_run(&spec, &result, cancellable, error) ||
      !lts_process_check(&result, "llvm-objcopy", error))
    return FALSE;
  g_autoptr(GBytes) bytes = g_bytes_new_static(result.output->str, result.output->len);
  return lts_cache_save_file(cache, bytes, bare, error);
}

char *lts_callgrind_find_unreadable(const char *folder) {
  g_autoptr(GRegex) complaint =
      g_regex_new("debuginfo reader: [^\"]*\"(/.*)\"$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_auto(GStrv) names = lts_folder_list(folder, NULL);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    g_autofree char *text = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    if (g_str_has_suffix(path, LOG_SUFFIX) && g_file_get_contents(path, &text, NULL, NULL) &&
        g_regex_match(complaint, text, 0, &match))
      return g_match_info_fetch(match, 1);
  }
  return NULL;
}

/* In a mount namespace, which no other process sees. */
static GString *wrap_in_mounts(const GString *mounts, const char *script) {
  g_autofree char *inner = g_strconcat(mounts->str, "exec bash -o pipefail -c \"$0\"", NULL);
  g_autofree char *command = lts_shell_join((const char *[]){
      "unshare", "--map-current-user", "--keep-caps", "--mount", "sh", "-c", inner, script, NULL});
  return g_string_append(g_string_new("exec "), command);
}

gboolean lts_callgrind_cover(GString *mounts, const char *path, const char *folder,
                             GCancellable *cancellable, GError **error) {
  g_autofree char *objcopy = lts_paths_dup_llvm_tool("llvm-objcopy");
  g_autofree char *copy = g_strdup_printf("%s/.bare-%zu", folder, mounts->len);
  g_autofree char *mount = lts_shell_join((const char *[]){"mount", "--bind", copy, path, NULL});
  g_autofree char *strip = lts_shell_join((const char *[]){objcopy, "--strip-debug", path, NULL});
  g_string_append_printf(mounts, "%s && ", mount);
  g_autoptr(GString) trial = wrap_in_mounts(mounts, "true");
  LtsProcessSpec spec = {(const char *[]){"bash", "-c",
                                          "\"$0\" --strip-debug \"$1\" \"$2\" && eval \"$3\"",
                                          objcopy, path, copy, trial->str, NULL}};
  g_auto(LtsProcessResult) result = {0};
  g_autoptr(GError) trouble = NULL;
  return lts_process_run(&spec, &result, cancellable, error) &&
         (lts_process_check(&result, "unshare", &trouble) ||
          lts_fail(
              error, LTS_ERROR_USAGE,
              _("Valgrind cannot read the debug info of %s, and no copy without it could be put "
                "in its place (%s); run “%s” first"),
              path, g_strstrip(result.errors->str), strip));
}

GString *lts_callgrind_dup_covered(const GString *mounts, const char *script) {
  return mounts->len ? wrap_in_mounts(mounts, script) : g_string_new(script);
}

double lts_callgrind_add_up(const char *folder) {
  static const char mark[] = "\ntotals:";
  double sum = 0;
  g_auto(GStrv) names = lts_folder_list(folder, NULL);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    g_autofree char *text = NULL;
    const char *total = g_file_get_contents(path, &text, NULL, NULL) ? g_strrstr(text, mark) : NULL;
    sum += total ? g_ascii_strtod(total + strlen(mark), NULL) : 0;
  }
  return sum;
}
