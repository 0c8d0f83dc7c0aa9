#include "core/summary/summary.h"

#include "core/formats/bitcodes.h"
#include "core/formats/bitstream.h"
#include "core/formats/guid.h"
#include "tests/support/project.h"

static GBytes *compile(const char *flags) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(
      project, "unit.c",
      "extern int shared, sink; int outside(int);\n"
      "__attribute__((noinline)) static int helper(int x) { return outside(x) + shared; }\n"
      "__attribute__((weak)) int entry(int x) { sink = x; return helper(x); }\n"
      "int twin(int) __attribute__((alias(\"entry\")));\n");
  lts_project_run(project, "clang -O2 %s -c unit.c", flags);
  g_autofree char *path = lts_project_dup_path(project, "unit.o");
  char *data;
  gsize size;
  g_assert_true(g_file_get_contents(path, &data, &size, NULL));
  return g_bytes_new_take(data, size);
}

static GBytes *read_summary(GBytes *bitcode, GError **error) {
  return lts_bitcode_read_summary(g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode),
                                  error);
}

static const char *get_name(const LtsSummary *summary, guint32 value) {
  return summary->text + summary->values[value].name;
}

static char *describe(const LtsSummary *summary) {
  static const char *const verbs[] = {"calls", "refers to", "reads", "writes"};
  GString *text = g_string_new(NULL);
  for (const LtsSummaryDef *def = summary->defs; def < summary->defs + summary->n_defs; def++) {
    g_string_append_printf(text, "%s %s %s", lts_linkage_get_name(def->linkage),
                           lts_kind_get_name(def->kind), get_name(summary, def->value));
    for (guint32 i = 0; i < def->n_calls + def->n_refs; i++) {
      const LtsEdge *edge = &summary->edges[def->first_edge + i];
      g_string_append_printf(text, ", %s %s", verbs[edge->kind], get_name(summary, edge->target));
    }
    if (def->aliasee != LTS_NONE)
      g_string_append_printf(text, ", is %s", get_name(summary, summary->defs[def->aliasee].value));
    g_string_append(text, def->flags & LTS_DEF_NO_INLINE ? ", noinline\n" : "\n");
  }
  return g_string_free(text, FALSE);
}

static void test_definitions_and_edges_are_read(void) {
  g_autoptr(GBytes) bitcode = compile("-flto=thin");
  g_autoptr(GBytes) block = read_summary(bitcode, NULL);
  LtsSummary summary;
  g_assert_true(lts_summary_view(block, &summary, NULL));
  g_autofree char *text = describe(&summary);
  g_assert_cmpstr(text, ==,
                  "weak function entry, calls helper, writes sink\n"
                  "internal function helper, calls outside, reads shared, noinline\n"
                  "external alias twin, is entry\n");
  g_assert_cmpstr(summary.source_file, ==, "unit.c");
  g_assert_cmpuint(summary.flags, ==, LTS_SUMMARY_THIN_LTO);
  g_assert_cmpuint(summary.values[summary.defs[1].value].guid, ==,
                   lts_guid_compute("helper", "unit.c"));
}

static void test_a_guid_is_llvms(void) {
  /* As llvm-dis prints it. */
  g_assert_cmpuint(lts_guid_compute("main", NULL), ==, G_GUINT64_CONSTANT(15822663052811949562));
}

static void test_another_architecture_is_refused(void) {
  g_autoptr(GBytes) bitcode = compile("-flto=thin --target=aarch64-linux-gnu");
  g_autoptr(GError) error = NULL;
  g_assert_null(read_summary(bitcode, &error));
  g_assert_error(error, LTS_ERROR, LTS_ERROR_UNSUPPORTED);
  lts_assert_contains(error->message, "aarch64");
}

static void test_every_truncation_is_refused(void) {
  g_autoptr(GBytes) bitcode = compile("-flto=thin");
  /* An archive may pad a member, so the last few bytes can hold nothing. */
  for (gsize size = 0; size + 8 < g_bytes_get_size(bitcode); size++) {
    g_autoptr(GBytes) part = g_bytes_new(g_bytes_get_data(bitcode, NULL), size);
    g_autoptr(GError) error = NULL;
    g_assert_null(read_summary(part, &error));
    g_assert_error(error, LTS_ERROR, LTS_ERROR_INPUT);
  }
}

static GBytes *forge(guint64 version, guint64 n_refs) {
  LtsBitWriter *writer = lts_bit_writer_new();
  lts_bit_writer_begin_block(writer, LTS_BLOCK_MODULE);
  LTS_ADD_RECORD(writer, LTS_MODULE_FUNCTION, 0, 1, 0, 0, 0, 0);
  lts_bit_writer_begin_block(writer, LTS_BLOCK_THIN_SUMMARY);
  LTS_ADD_RECORD(writer, LTS_FS_VERSION, version);
  LTS_ADD_RECORD(writer, LTS_FS_FUNCTION, 0, 0, 1, 0, n_refs, 0, 0, 0);
  lts_bit_writer_end_block(writer);
  lts_bit_writer_end_block(writer);
  lts_bit_writer_add_blob_block(writer, LTS_BLOCK_STRINGS, "f", 1);
  return lts_bit_writer_finish(writer);
}

static void test_false_counts_and_newer_versions_are_refused(void) {
  g_autoptr(GBytes) sound = forge(LTS_SUMMARY_VERSION, 1);
  g_autoptr(GBytes) block = read_summary(sound, NULL);
  g_assert_nonnull(block);

  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) boastful = forge(LTS_SUMMARY_VERSION, G_MAXUINT32);
  g_assert_null(read_summary(boastful, &error));
  g_assert_error(error, LTS_ERROR, LTS_ERROR_INPUT);
  g_clear_error(&error);
  g_autoptr(GBytes) newer = forge(LTS_SUMMARY_VERSION + 1, 1);
  g_assert_null(read_summary(newer, &error));
  g_assert_error(error, LTS_ERROR, LTS_ERROR_UNSUPPORTED);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/summary/definitions-and-edges-are-read", test_definitions_and_edges_are_read);
  g_test_add_func("/summary/a-guid-is-llvms", test_a_guid_is_llvms);
  g_test_add_func("/summary/another-architecture-is-refused", test_another_architecture_is_refused);
  g_test_add_func("/summary/every-truncation-is-refused", test_every_truncation_is_refused);
  g_test_add_func("/summary/false-counts-and-newer-versions-are-refused",
                  test_false_counts_and_newer_versions_are_refused);
  return g_test_run();
}
