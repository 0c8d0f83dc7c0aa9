/* The bitstream and the summary in it, and a thin link of two copies of whatever is accepted. */
#include "core/summary/binding.h"
#include "core/summary/summary.h"
#include "core/thinlink/thinlink.h"
#include "tests/fuzz/target.h"

/* Each symbol prevails in one of the two copies, so that there is something to import. */
static void add_module(GPtrArray *modules, GBytes *block, const LtsSummary *summary) {
  GString *text = g_string_new(NULL);
  for (guint32 i = 0; i < summary->n_values; i++)
    g_string_append_printf(text, "%s,%s\n", summary->text + summary->values[i].name,
                           i % 2 == modules->len ? "plx" : "");
  g_autoptr(GBytes) resolution = g_string_free_to_bytes(text);
  LtsModule *module = g_new(LtsModule, 1);
  *module = (LtsModule){.name = g_strdup_printf("%u.o", modules->len),
                        .rank = modules->len,
                        .summary = g_bytes_ref(block),
                        .binding = lts_binding_new(summary, resolution)};
  g_ptr_array_add(modules, module);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) block = lts_bitcode_read_summary(data, size, &error);
  g_assert_true((block == NULL) == (error != NULL));
  if (!block)
    return 0;
  LtsSummary summary;
  g_assert_true(lts_summary_view(block, &summary, NULL));

  g_autoptr(GPtrArray) modules = lts_module_array_new();
  add_module(modules, block, &summary);
  add_module(modules, block, &summary);
  g_autoptr(LtsIndex) index = lts_index_new(modules, 1, NULL);
  g_autoptr(LtsSettings) settings = lts_settings_new();
  if (index)
    lts_thin_link_unref(lts_thin_link_run(index, settings, 1));
  return 0;
}
