/* The search is the same for the same results, so the list of results is all that an interrupted
 * session has to leave for the next. It is a note in the cache. */
#include "core/tune/bisect/session.h"

#include "config.h"
#include "core/base/format.h"
#include "core/base/i18n.h"

#include <string.h>

/* A test hangs if it takes this many times as long as the slowest that passed, and these seconds.
 */
#define HANG_FACTOR 10
#define HANG_SECONDS 3
#define FIRST_PATIENCE_SECONDS 60 /* Until one has passed. */
/* To confirm a result, a quick test is run more often than a slow one. */
#define FEWEST_ROUNDS 3
#define MOST_ROUNDS 12
#define ROUNDS_SECONDS 1
#define ROUNDS_OF_A_HANG 2

typedef struct {
  LtsHash key;
  LtsHash program;
  double seconds;
  guint32 result; /* LtsTestResult */
  guint32 n_rounds;
} Entry;

typedef struct {
  GArray *entries;
} Journal;

static const LtsSchema journal_schema =
    LTS_SCHEMA(Journal, LTS_MEMBER_ARRAY(Journal, entries, Entry, NULL));

struct LtsTester {
  LtsBisectSession *session;
  LtsBenchSpec spec;
  LtsBench *bench;
  GArray *entries;
  char *latest_failure; /* How the test last failed, and what it printed. */
};

static LtsHash make_journal_key(const LtsTester *tester) {
  const LtsRun *run = tester->session->run;
  g_autofree char *directory = g_get_current_dir();
  g_autofree char *settings = lts_settings_format(run->info->settings);
  LtsHasher *hasher = lts_hasher_new("bisection " LTS_VERSION);
  lts_hasher_add_hash(hasher, lts_toolchain_get_key());
  lts_hasher_add_hash(hasher, run->info->program);
  for (guint i = 0; i < run->inputs->len; i++)
    lts_hasher_add_hash(hasher, ((const LtsInput *)run->inputs->pdata[i])->content);
  lts_hasher_add_text(hasher, settings);
  lts_hasher_add_text(hasher, directory);
  lts_hasher_add_text(hasher, tester->spec.command);
  lts_hasher_add_hash(hasher, lts_bench_fingerprint(&tester->spec));
  lts_hasher_add_data(hasher, &tester->session->request->timeout_seconds, sizeof(double));
  return lts_hasher_finish(hasher);
}

static void save(LtsTester *tester) {
  g_autoptr(GBytes) bytes = lts_encode(&journal_schema, &(Journal){tester->entries});
  /* A test may write to a file that it names, so the key is as the next session will find it. */
  lts_cache_save_note(tester->session->tools.cache, make_journal_key(tester), bytes, NULL);
}

LtsTester *lts_tester_new(LtsBisectSession *session, GError **error) {
  LtsTester *tester = g_new(LtsTester, 1);
  *tester = (LtsTester){
      session, {session->request->command}, .entries = g_array_new(FALSE, FALSE, sizeof(Entry))};
  if (!strstr(tester->spec.command, "{}"))
    lts_fail(error, LTS_ERROR_USAGE, _("the test “%s” has no {}, which stands for the program"),
             tester->spec.command);
  else
    tester->bench = lts_bench_new(&tester->spec, session->run->recipe, session->tools.cache, error);
  if (!tester->bench) {
    lts_tester_free(tester);
    return NULL;
  }
  g_autoptr(GBytes) bytes = lts_cache_load_note(session->tools.cache, make_journal_key(tester));
  Journal *journal = session->request->restart ? NULL : lts_decode(&journal_schema, bytes);
  if (journal)
    g_array_append_vals(tester->entries, journal->entries->data, journal->entries->len);
  lts_decoded_free(journal);
  session->result->n_resumed = tester->entries->len;
  return tester;
}

void lts_tester_free(LtsTester *tester) {
  g_clear_pointer(&tester->bench, lts_bench_free);
  g_array_unref(tester->entries);
  g_free(tester->latest_failure);
  g_free(tester);
}

void lts_tester_forget(LtsTester *tester) {
  g_array_set_size(tester->entries, 0);
  save(tester);
}

static double get_patience(const LtsTester *tester) {
  double slowest = -1;
  for (guint i = 0; i < tester->entries->len; i++) {
    const Entry *entry = &g_array_index(tester->entries, Entry, i);
    if (entry->result == LTS_TEST_PASSED)
      slowest = MAX(slowest, entry->seconds);
  }
  if (tester->session->request->timeout_seconds > 0)
    return tester->session->request->timeout_seconds;
  return slowest < 0 ? FIRST_PATIENCE_SECONDS : HANG_FACTOR * slowest + HANG_SECONDS;
}

static gboolean run_once(LtsTester *tester, Entry *entry, double patience, GError **error) {
  g_auto(LtsProcessResult) result = {0};
  g_autoptr(GError) trouble = NULL;
  GCancellable *cancellable = tester->session->tools.cancellable;
  tester->session->result->n_tests++;
  lts_bench_test(tester->bench, entry->program, patience, &result, cancellable, &trouble);
  /* Ctrl-C can end the test before it is seen here, and is no failure of the program. */
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return FALSE;
  if (trouble && !g_error_matches(trouble, G_IO_ERROR, G_IO_ERROR_TIMED_OUT)) {
    g_propagate_error(error, g_steal_pointer(&trouble));
    return FALSE;
  }
  entry->result = trouble ? LTS_TEST_HUNG : result.wait_status ? LTS_TEST_FAILED : LTS_TEST_PASSED;
  entry->seconds = trouble ? patience : result.usage.wall_seconds;
  entry->n_rounds++;
  if (entry->result == LTS_TEST_FAILED && !lts_process_check(&result, _("The test"), &trouble)) {
    g_free(tester->latest_failure);
    tester->latest_failure = g_strdup(trouble->message);
  }
  return TRUE;
}

static gboolean is_confirmed(const Entry *entry) {
  if (entry->result == LTS_TEST_HUNG)
    return entry->n_rounds >= ROUNDS_OF_A_HANG;
  return entry->n_rounds >= MOST_ROUNDS ||
         (entry->n_rounds >= FEWEST_ROUNDS && entry->n_rounds * entry->seconds >= ROUNDS_SECONDS);
}

static gboolean confirm_result(LtsTester *tester, Entry *entry, GError **error) {
  Entry first = *entry;
  while (!is_confirmed(entry)) {
    if (!run_once(tester, entry, get_patience(tester), error))
      return FALSE;
    if ((entry->result == LTS_TEST_PASSED) == (first.result == LTS_TEST_PASSED))
      continue;
    return lts_fail(
        error, LTS_ERROR_CHECK,
        first.result == LTS_TEST_HUNG || entry->result == LTS_TEST_HUNG
            ? _("the test is flaky: in %u tries, one and the same program both passed it and ran "
                "out of time. If the test is only slow, give a longer timeout")
            : _("the test is flaky: in %u tries, one and the same program both passed and failed "
                "it. If the fault shows only at times, have the test repeat the program and fail "
                "if "
                "any round does"),
        entry->n_rounds);
  }
  return TRUE;
}

static Entry *find_entry(const LtsTester *tester, gsize member, LtsHash hash) {
  for (guint i = 0; i < tester->entries->len; i++) {
    Entry *entry = &g_array_index(tester->entries, Entry, i);
    if (lts_hash_equal(G_STRUCT_MEMBER(LtsHash, entry, member), hash))
      return entry;
  }
  return NULL;
}

/* The run's own program, too, may have left the cache. */
static gboolean make_program(LtsTester *tester, const LtsBisectVariant *variant, LtsHash *program,
                             GError **error) {
  LtsBisectSession *session = tester->session;
  *program = session->run->info->program;
  if (!variant && lts_cache_has_file(session->tools.cache, *program))
    return TRUE;
  session->result->n_builds++;
  return lts_bisect_variant_build(session, variant ? variant : &(LtsBisectVariant){0}, program,
                                  error);
}

gboolean lts_tester_try(LtsTester *tester, const LtsBisectVariant *variant, LtsHash key,
                        gboolean confirm, LtsTestResult *result, GError **error) {
  LtsBisectSession *session = tester->session;
  Entry *known = find_entry(tester, offsetof(Entry, key), key);
  Entry entry = known ? *known : (Entry){key};
  gboolean builds = !known || (confirm && !is_confirmed(known) &&
                               !lts_cache_has_file(session->tools.cache, known->program));
  if (builds && !make_program(tester, variant, &entry.program, error))
    return FALSE;
  const Entry *same = known ? known : find_entry(tester, offsetof(Entry, program), entry.program);
  if (same)
    entry = (Entry){key, entry.program, same->seconds, same->result, same->n_rounds};
  else if (!run_once(tester, &entry, get_patience(tester), error))
    return FALSE;
  if (!known)
    known =
        &g_array_index(g_array_append_val(tester->entries, entry), Entry, tester->entries->len - 1);
  if (confirm && !confirm_result(tester, &entry, error))
    return FALSE;
  *known = entry;
  save(tester);
  *result = session->step.result = entry.result;
  session->step.number = session->result->n_builds;
  if (builds && variant && session->request->on_step)
    session->request->on_step(&session->step, session->request->data);
  return TRUE;
}

gboolean lts_tester_check_run(LtsTester *tester, gboolean is_patient, GError **error) {
  Entry entry = {0};
  if (!is_patient && tester->entries->len > 0)
    return TRUE;
  if (!is_patient) {
    if (!make_program(tester, NULL, &entry.program, error) ||
        !run_once(tester, &entry, MIN(get_patience(tester), HANG_SECONDS), error))
      return FALSE;
    if (entry.result == LTS_TEST_HUNG)
      return TRUE;
    g_array_append_val(tester->entries, entry);
  }
  LtsTestResult *result = &tester->session->result->failure;
  return lts_tester_try(tester, NULL, entry.key, TRUE, result, error) &&
         (*result != LTS_TEST_PASSED ||
          lts_fail(error, LTS_ERROR_CHECK,
                   _("the program of run %d passes the test, so there is nothing to find"),
                   (int)tester->session->run->info->id));
}

gboolean lts_tester_fail_for_all(const LtsTester *tester, LtsTestResult result, GError **error) {
  if (result == LTS_TEST_HUNG)
    return lts_fail(error, LTS_ERROR_CHECK,
                    _("the test does not end within %s even without link-time decisions and "
                      "optimizations; if it is only slow, give a longer timeout"),
                    lts_format_seconds(get_patience(tester)).text);
  return lts_fail(
      error, LTS_ERROR_CHECK,
      _("the program fails the test even without link-time decisions and optimizations. That "
        "leaves the test itself, the source and its compiles, modules with -flto=full, and lld’s "
        "own work, such as icf; “ltoscope show” lists where modules disagree.\n%s"),
      tester->latest_failure ? tester->latest_failure : "");
}
