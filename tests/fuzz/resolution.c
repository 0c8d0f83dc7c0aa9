/* lld's list of resolved symbols. */
#include "core/capture/snapshot/linked-files.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GBytes) text = g_bytes_new_static(data, size);
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) files = lts_resolution_parse(text, &error);
  g_assert_true((files == NULL) == (error != NULL));
  for (guint i = 0; files && i < files->len; i++) {
    gsize length;
    const char *symbols =
        g_bytes_get_data(g_array_index(files, LtsLinkedFile, i).resolution, &length);
    g_assert_true(length == 0 || symbols[length - 1] == '\n');
  }
  return 0;
}
