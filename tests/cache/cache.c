#include "core/cache/cache.h"
#include "tests/support/project.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static GBytes *make_content(char filler, gsize size) {
  return g_bytes_new_take(g_strnfill(size, filler), size);
}

static LtsHash save(LtsCache *cache, char filler, gsize size) {
  g_autoptr(GBytes) bytes = make_content(filler, size);
  g_autoptr(GError) error = NULL;
  LtsHash content;
  lts_cache_save_file(cache, bytes, &content, &error);
  g_assert_no_error(error);
  return content;
}

static void test_files_and_notes_come_back(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  const gsize sizes[] = {0, 13, 1 << 20};
  for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_autoptr(GBytes) bytes = make_content('a', sizes[i]);
    LtsHash content = save(cache, 'a', sizes[i]);
    g_assert_null(lts_cache_load_note(cache, content));
    g_assert_true(lts_cache_save_note(cache, content, bytes, NULL));
    g_autoptr(GBytes) file = lts_cache_load_file(cache, content);
    g_autoptr(GBytes) note = lts_cache_load_note(cache, content);
    g_assert_true(g_bytes_equal(file, bytes) && g_bytes_equal(note, bytes));
  }
}

static void test_a_damaged_entry_is_missing_until_saved_again(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  g_autoptr(GBytes) bytes = make_content('a', 100);
  LtsHash read_first = save(cache, 'a', 100);
  LtsHash never_read = save(cache, 'c', 100);
  save(cache, 'b', 100);
  g_assert_true(lts_cache_save_note(cache, read_first, bytes, NULL));
  lts_project_run(project, "for entry in ../cache/ltoscope/{files,notes}/*; do\n"
                           "  chmod u+w $entry; printf x 1<>$entry; done");
  g_assert_null(lts_cache_load_note(cache, read_first));
  g_assert_null(lts_cache_load_file(cache, read_first));
  g_assert_false(lts_cache_has_file(cache, never_read));
  g_autoptr(GBytes) repaired = lts_cache_load_file(cache, save(cache, 'b', 100));
  g_assert_nonnull(repaired);
}

static void test_the_last_one_out_prunes_the_least_recently_used(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "ltoscope cache --cap 250k");
  LtsCache *first = lts_cache_open(NULL);
  LtsCache *second = lts_cache_open(NULL);
  LtsHash used = save(first, 'a', 100000);
  LtsHash unused = save(first, 'b', 100000);
  lts_project_run(project, "touch -d yesterday ../cache/ltoscope/files/*");
  g_assert_true(lts_cache_has_file(first, used));
  LtsHash fresh = save(first, 'c', 100000);
  lts_cache_close(first);
  g_assert_cmpuint(lts_cache_survey(second).n_entries, ==, 3);
  g_autofree char *refusal = lts_project_fail(project, 1, "ltoscope cache --clear");
  lts_assert_contains(refusal, "a build is using the cache");
  lts_cache_close(second);

  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  g_assert_true(lts_cache_has_file(cache, used) && lts_cache_has_file(cache, fresh));
  g_assert_false(lts_cache_has_file(cache, unused));
}

static void test_a_killed_builds_scratch_is_removed_and_its_entries_counted(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "ltoscope cache --cap 50k");
  pid_t child = fork();
  if (child == 0) {
    save(lts_cache_open(NULL), 'a', 100000);
    (void)raise(SIGKILL);
  }
  waitpid(child, NULL, 0);
  lts_project_run(project, "cd ../cache/ltoscope; [[ $(ls scratch) && $(ls files) ]]\n"
                           "ltoscope cache; [[ ! $(ls scratch) && ! $(ls files) ]]");
}

static void test_a_live_scratch_stays_and_its_links_are_not_followed(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  LtsScratch *scratch = lts_scratch_new(cache, NULL);
  lts_project_run(project, "touch mine; ltoscope cache; ln -s $PWD %s/link",
                  lts_scratch_get_path(scratch));
  lts_scratch_free(scratch);
  lts_project_run(project, "[[ -e mine && ! $(ls ../cache/ltoscope/scratch) ]]");
}

static void test_a_failed_write_is_an_error_and_leaves_no_entry(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  g_autoptr(GBytes) bytes = make_content('a', 100000);
  g_autoptr(GError) error = NULL;
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  (void)signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, limit.rlim_max});
  LtsHash content;
  gboolean saved = lts_cache_save_file(cache, bytes, &content, &error);
  setrlimit(RLIMIT_FSIZE, &limit);
  g_assert_false(saved);
  lts_assert_contains(error->message, project->cache);
  g_assert_false(lts_cache_has_file(cache, content));
}

static void test_the_command_clears_and_caps(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  LtsCache *cache = lts_cache_open(NULL);
  save(cache, 'a', 10);
  lts_cache_close(cache);
  lts_project_run(project, "ltoscope cache --cap '1.5 GiB' | grep '1 entry takes'");
  g_autoptr(JsonNode) cleared = lts_project_read_json(project, "ltoscope cache --clear --json");
  JsonObject *survey = json_node_get_object(cleared);
  g_assert_cmpint(json_object_get_int_member(survey, "entries"), ==, 0);
  g_assert_cmpint(json_object_get_int_member(survey, "cap_bytes"), ==, 3 << 29);
  g_autofree char *message = lts_project_fail(project, 2, "ltoscope cache --cap 5");
  lts_assert_contains(message, "with a unit");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/cache/files-and-notes-come-back", test_files_and_notes_come_back);
  g_test_add_func("/cache/a-damaged-entry-is-missing-until-saved-again",
                  test_a_damaged_entry_is_missing_until_saved_again);
  g_test_add_func("/cache/the-last-one-out-prunes-the-least-recently-used",
                  test_the_last_one_out_prunes_the_least_recently_used);
  g_test_add_func("/cache/a-killed-builds-scratch-is-removed-and-its-entries-counted",
                  test_a_killed_builds_scratch_is_removed_and_its_entries_counted);
  g_test_add_func("/cache/a-live-scratch-stays-and-its-links-are-not-followed",
                  test_a_live_scratch_stays_and_its_links_are_not_followed);
  g_test_add_func("/cache/a-failed-write-is-an-error-and-leaves-no-entry",
                  test_a_failed_write_is_an_error_and_leaves_no_entry);
  g_test_add_func("/cache/the-command-clears-and-caps", test_the_command_clears_and_caps);
  return g_test_run();
}
