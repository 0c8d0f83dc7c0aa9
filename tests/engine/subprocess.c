/* Builds in a process of their own. */
#include "core/engine/subprocess.h"

#include "tests/support/mixer.h"

#include <string.h>

#define BALLAST_BYTES (600 << 20)

typedef struct {
  LtsProject *project;
  LtsStore *store;
  LtsRecipe *recipe;
  LtsSettings *settings;
  LtsBuild build;
} Fixture;

static void set_up(Fixture *fixture, gconstpointer data) {
  fixture->project = lts_mixer_record("");
  g_autofree char *path = lts_project_dup_path(fixture->project, "project.ltoscope");
  fixture->store = lts_store_open(path, LTS_STORE_EXISTING, NULL);
  fixture->recipe = lts_engine_load_recipe(fixture->store, FALSE, NULL);
  fixture->settings = lts_settings_parse("import-instr-limit=5", LTS_MODE_THIN, NULL);
  fixture->build = (LtsBuild){fixture->recipe, fixture->settings};
}

static void tear_down(Fixture *fixture, gconstpointer data) {
  lts_settings_free(fixture->settings);
  lts_recipe_free(fixture->recipe);
  lts_store_close(fixture->store);
  lts_project_free(fixture->project);
}

static void note_module(const LtsProgress *progress, gpointer order) {
  if (progress->module)
    g_string_append_printf(order, "%s ", progress->module);
}

static void test_measures(Fixture *fixture, gconstpointer data) {
  g_autofree char *ballast = memset(g_malloc(BALLAST_BYTES), 1, BALLAST_BYTES);
  g_autoptr(GString) order = g_string_new(NULL);
  LtsBuild build = {fixture->recipe,       fixture->settings,        .jobs = 1,
                    .label = "subprocess", .first_module = "step.o", .progress = note_module,
                    .data = order};
  g_autoptr(LtsRunInfo) info = lts_store_load_run_info(
      fixture->store, lts_build_in_subprocess(fixture->store, &build, NULL, NULL), NULL);
  g_assert_cmpint(info->usage.peak_rss_bytes, >, 10 << 20);
  g_assert_cmpint(info->usage.peak_rss_bytes, <, BALLAST_BYTES);
  g_assert_nonnull(g_strstr_len(ballast, 1, "\1"));
  g_assert_cmpstr(info->label, ==, "subprocess");
  g_assert_cmpfloat(lts_settings_get(info->settings, LTS_KNOB_IMPORT_INSTR_LIMIT), ==, 5);
  g_assert_true(g_str_has_prefix(order->str, "step.o "));
}

static void cancel(const LtsProgress *progress, gpointer cancellable) {
  g_cancellable_cancel(cancellable);
}

static void test_cancelling(Fixture *fixture, gconstpointer data) {
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  fixture->build.progress = cancel;
  fixture->build.data = cancellable;
  g_assert_cmpint(lts_build_in_subprocess(fixture->store, &fixture->build, cancellable, &error), ==,
                  0);
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  lts_project_assert_query(fixture->project, "SELECT count(*) FROM runs", "0");
}

static void test_another_link(Fixture *fixture, gconstpointer data) {
  g_autoptr(GError) error = NULL;
  lts_project_run(fixture->project,
                  "ltoscope record -- clang -flto=thin -fuse-ld=lld main.o step.o stir.o -o other");
  g_assert_cmpint(lts_build_in_subprocess(fixture->store, &fixture->build, NULL, &error), ==, 0);
  g_assert_error(error, LTS_ERROR, LTS_ERROR_INPUT);
  lts_assert_contains(error->message, "another link has been recorded");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  /* GLib leaves out any test with "subprocess" in its path. */
  g_test_add("/engine/own-process/the-callers-memory-does-not-count", Fixture, NULL, set_up,
             test_measures, tear_down);
  g_test_add("/engine/own-process/a-build-can-be-cancelled", Fixture, NULL, set_up, test_cancelling,
             tear_down);
  g_test_add("/engine/own-process/another-link-is-not-built-instead", Fixture, NULL, set_up,
             test_another_link, tear_down);
  return g_test_run();
}
