#include "core/analysis/counts/counts.h"

#include "core/base/files.h"
#include "core/base/i18n.h"

static gboolean is_of_perf(const char *path) {
  g_autoptr(GBytes) bytes = lts_file_map(path, NULL);
  return bytes && g_bytes_get_size(bytes) > 8 &&
         memcmp(g_bytes_get_data(bytes, NULL), "PERFILE2", 8) == 0;
}

gboolean lts_counts_import(LtsStore *store, const LtsRun *run, const LtsNames *names,
                           const char *path, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsCallCounts) counts = lts_call_counts_new();
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && is_of_perf(path)
          ? !lts_counts_read_perf(counts, path, run->link, names, cancellable, error)
          : !lts_counts_read_callgrind(counts, path, names, error))
    return FALSE;
  if (counts->calls->len == 0)
    return lts_fail(error, LTS_ERROR_INPUT,
                    _("%s: it counts no call between this link's functions; is it of another "
                      "program, or of a stripped one?"),
                    path);
  return lts_store_save_counts(store, run, counts, error);
}
