/* The record is a key file. Each `pass` function serves both directions: it writes what it is
 * given, or replaces that with what it reads. */
#include "core/tune/saved.h"

#include "core/base/i18n.h"
#include "core/base/shell.h"
#include "core/tune/tune-private.h"

typedef struct {
  GKeyFile *file;
  GPtrArray *texts; /* Holds what is read. NULL while writing. */
  char group[32];
  gboolean is_damaged;
} Record;

static void enter(Record *record, const char *name, guint position) {
  g_snprintf(record->group, sizeof record->group, "%s %u", name, position);
}

static void pass_real(Record *record, const char *key, double *value) {
  if (record->texts)
    *value = g_key_file_get_double(record->file, record->group, key, NULL);
  else
    g_key_file_set_double(record->file, record->group, key, *value);
}

static guint64 pass_number(Record *record, const char *key, guint64 value, guint64 most) {
  if (!record->texts) {
    g_key_file_set_uint64(record->file, record->group, key, value);
    return value;
  }
  value = g_key_file_get_uint64(record->file, record->group, key, NULL);
  record->is_damaged |= value > most;
  return value > most ? 0 : value;
}

/* These name the key after the member. */
#define PASS_REAL(owner, member) pass_real(record, #member, &(owner)->member)
#define PASS_NUMBER(owner, member, most) \
  ((owner)->member =                     \
       (__typeof__((owner)->member))pass_number(record, #member, (guint64)(owner)->member, most))
#define PASS_FLAG(owner, member) PASS_NUMBER(owner, member, G_MAXINT)
#define PASS_TEXT(owner, member) ((owner)->member = pass_text(record, #member, (owner)->member))
#define PASS_WORDS(owner, member) ((owner)->member = pass_words(record, #member, (owner)->member))
#define PASS_SAMPLE(owner, member) pass_sample(record, #member, &(owner)->member)

/* A text can be any bytes, or NULL. */
static const char *pass_text(Record *record, const char *key, const char *text) {
  g_autofree char *escaped = record->texts
                                 ? g_key_file_get_value(record->file, record->group, key, NULL)
                             : text ? g_uri_escape_string(text, "/=,{}", FALSE)
                                    : NULL;
  if (record->texts) {
    text = g_uri_unescape_string(escaped, NULL);
    g_ptr_array_add(record->texts, (gpointer)text);
  } else if (escaped) {
    g_key_file_set_value(record->file, record->group, key, escaped);
  }
  return text;
}

static void pass_owned_text(Record *record, const char *key, char **text) {
  const char *passed = pass_text(record, key, *text);
  if (record->texts)
    *text = g_strdup(passed);
}

static const char *const *pass_words(Record *record, const char *key, const char *const *words) {
  g_autofree char *joined = words ? lts_shell_join(words) : NULL;
  const char *line = pass_text(record, key, joined);
  GStrv read = NULL;
  if (!record->texts || !line || !g_shell_parse_argv(line, NULL, &read, NULL))
    return words;
  for (GStrv word = read; *word; word++)
    g_ptr_array_add(record->texts, *word);
  g_ptr_array_add(record->texts, (gpointer)read);
  return (const char *const *)read;
}

static void pass_sample(Record *record, const char *key, LtsSample *sample) {
  double numbers[] = {sample->n, sample->mean, sample->squares};
  if (!record->texts) {
    g_key_file_set_double_list(record->file, record->group, key, numbers, G_N_ELEMENTS(numbers));
    return;
  }
  gsize length = 0;
  g_autofree double *read =
      g_key_file_get_double_list(record->file, record->group, key, &length, NULL);
  if (length == G_N_ELEMENTS(numbers) && read[0] >= 0 && read[0] <= G_MAXINT &&
      isfinite(read[1] + read[2]))
    *sample = (LtsSample){(guint)read[0], read[1], read[2], read[1]};
  else
    record->is_damaged = TRUE;
}

static void pass_request(Record *record, LtsTuneRequest *request) {
  enter(record, "request", 0);
  PASS_WORDS(request, sweeps);
  PASS_WORDS(request, presets);
  PASS_REAL(request, budget_seconds);
  PASS_NUMBER(request, goal, LTS_GOAL_LINK_TIME);
  PASS_TEXT(request, bench.command);
  PASS_TEXT(request, bench.directory);
  PASS_NUMBER(request, bench.score, LTS_SCORE_INSTRUCTIONS);
  PASS_NUMBER(request, bench.rounds, G_MAXINT);
  PASS_REAL(request, max_slowdown);
  PASS_REAL(request, max_growth);
  PASS_FLAG(request, calls);
  PASS_TEXT(request, check_command);
  PASS_WORDS(request, pgo.words);
  PASS_TEXT(request, pgo.directory);
  PASS_TEXT(request, profile);
}

static void pass_point(Record *record, LtsTunePoint *point) {
  pass_owned_text(record, "changes", &point->changes);
  pass_owned_text(record, "failure", &point->failure);
  record->is_damaged |= !point->changes;
  PASS_NUMBER(point, run, G_MAXINT);
  PASS_NUMBER(point, bytes, G_MAXINT64);
  PASS_SAMPLE(point, link);
  PASS_SAMPLE(point, score);
  PASS_SAMPLE(point, check);
  PASS_FLAG(point, finalist);
  PASS_FLAG(point, within_limits);
  PASS_FLAG(point, on_front);
  PASS_FLAG(point, is_undecided);
}

static void pass_duel(Record *record, LtsDuel *duel, guint last_point) {
  PASS_NUMBER(duel, position, last_point);
  PASS_FLAG(duel, is_won);
  pass_owned_text(record, "failure", &duel->failure);
  for (int i = 0; i < 2; i++) {
    duel->bytes[i] = pass_number(record, i ? "bytes" : "start_bytes", duel->bytes[i], G_MAXINT64);
    pass_sample(record, i ? "score" : "start_score", &duel->scores[i]);
  }
}

static void pass_rivals(Record *record, LtsRivals *rivals, guint last_point) {
  enter(record, "rivals", 0);
  pass_duel(record, &rivals->pgo, last_point);
  pass_owned_text(record, "own_failure", &rivals->own_failure);
  PASS_NUMBER(rivals, made.n_profiled, G_MAXINT);
  PASS_NUMBER(rivals, made.n_modules, G_MAXINT);
  PASS_TEXT(rivals, profile);
  guint64 n_duels = pass_number(record, "duels", rivals->own->len, last_point + 1);
  for (guint i = 0; i < n_duels; i++) {
    if (record->texts)
      g_array_append_val(rivals->own, (LtsDuel){0});
    enter(record, "duel", i);
    pass_duel(record, &g_array_index(rivals->own, LtsDuel, i), last_point);
  }
}

static void pass_tuning(Record *record, LtsTuning *tuning) {
  enter(record, "tuning", 0);
  /* PGO comes after the most candidates. */
  guint last = (guint)pass_number(record, "last_point", tuning->points->len - 1,
                                  2 * (guint64)LTS_TUNE_MAX_CANDIDATES);
  PASS_NUMBER(tuning, goal, LTS_GOAL_LINK_TIME);
  PASS_NUMBER(tuning, score, LTS_SCORE_INSTRUCTIONS);
  PASS_FLAG(tuning, is_search);
  PASS_FLAG(tuning, is_done);
  PASS_NUMBER(tuning, verdict.recommended, last);
  PASS_NUMBER(tuning, verdict.speed, LTS_DIFFERENCE_BETTER);
  PASS_REAL(tuning, verdict.worst_slowdown);
  PASS_NUMBER(tuning, verdict.best, last);
  PASS_NUMBER(tuning, verdict.lead, LTS_DIFFERENCE_BETTER);
  PASS_REAL(tuning, verdict.lead_share);
  PASS_NUMBER(tuning, verdict.check, LTS_DIFFERENCE_BETTER);
  PASS_FLAG(tuning, verdict.out_of_time);
  for (guint i = 0; i <= last; i++) {
    if (record->texts)
      g_ptr_array_add(tuning->points, g_memdup2(&(LtsTunePoint){.settings = lts_settings_new()},
                                                sizeof(LtsTunePoint)));
    enter(record, "point", i);
    pass_point(record, tuning->points->pdata[i]);
  }
  pass_rivals(record, tuning->rivals, last);
}

gboolean lts_tuning_save(LtsStore *store, gint64 session, const LtsTuneRequest *request,
                         const LtsTuning *tuning, GError **error) {
  const LtsTunePoint *start = tuning->points->len ? tuning->points->pdata[0] : NULL;
  /* A session that never got going leaves the one before it on show. */
  if (!start || start->failure)
    return TRUE;
  const LtsTunePoint *chosen =
      tuning->is_done ? tuning->points->pdata[tuning->verdict.recommended] : start;
  const char *directory = request->bench.directory;
  g_autofree char *folder = g_canonicalize_filename(directory ? directory : ".", NULL);
  g_autofree char *profile =
      request->profile ? g_canonicalize_filename(request->profile, NULL) : NULL;
  LtsTuneRequest asked = *request;
  LtsTuning found = *tuning;
  LtsRivals rivals = *tuning->rivals;
  asked.bench.directory = folder;
  asked.profile = profile;
  rivals.profile = rivals.profile ? profile : NULL;
  found.rivals = &rivals;
  g_autoptr(GKeyFile) file = g_key_file_new();
  Record record = {file};
  pass_request(&record, &asked);
  pass_tuning(&record, &found);
  g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
  return lts_store_save_tuning(store, (LtsTuningRow){session, start->run, chosen->run}, text,
                               error);
}

LtsSavedTuning *lts_saved_tuning_load(LtsStore *store, gint64 session, GError **error) {
  g_autoptr(LtsSavedTuning) saved = g_new0(LtsSavedTuning, 1);
  saved->texts = g_ptr_array_new_with_free_func(g_free);
  saved->tuning = g_new0(LtsTuning, 1);
  saved->tuning->points = g_ptr_array_new_with_free_func((GDestroyNotify)lts_tune_point_free);
  saved->tuning->rivals = lts_rivals_new();
  g_autofree char *text = lts_store_load_tuning(store, session, &saved->is_own, error);
  if (!text)
    return NULL;
  g_autoptr(GKeyFile) file = g_key_file_new();
  Record record = {file, saved->texts};
  record.is_damaged = !g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE, NULL);
  pass_request(&record, &saved->request);
  pass_tuning(&record, saved->tuning);
  if (!record.is_damaged)
    return g_steal_pointer(&saved);
  lts_fail(error, LTS_ERROR_WORKSPACE, _("%s: the record of its latest tuning is damaged"),
           lts_store_get_path(store));
  return NULL;
}

void lts_saved_tuning_free(LtsSavedTuning *saved) {
  lts_tuning_free(saved->tuning);
  g_ptr_array_unref(saved->texts);
  g_free(saved);
}

guint lts_tune_count_candidates(const LtsTuneRequest *request) {
  g_autoptr(GPtrArray) candidates = lts_tune_list_candidates(request, NULL);
  return candidates ? candidates->len : 0;
}

void lts_tuning_free(LtsTuning *tuning) {
  g_ptr_array_unref(tuning->points);
  g_clear_pointer(&tuning->rivals, lts_rivals_free);
  g_free(tuning);
}
