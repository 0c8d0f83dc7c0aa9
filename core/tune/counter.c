#include "core/tune/counter.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/base/shell.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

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
  g_string_append(g_string_prepend(output, "--callgrind-out-file="), "/%p");
  return lts_shell_join((const char *[]){
      valgrind, "--quiet", "--tool=callgrind", "--vgdb=no", "--demangle=no", "--dump-instr=yes",
      "--compress-pos=no", follows_children ? "--trace-children=yes" : "--trace-children=no",
      output->str, NULL});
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
