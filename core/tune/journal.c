/* What an interrupted session leaves for the next: a note in the cache, named by the request and
 * the inputs. It only saves time, so a journal that cannot be written or trusted is passed over. */
#include "core/tune/tune-private.h"

#include "config.h"
#include "core/base/codec.h"
#include "core/base/shell.h"

typedef struct {
  const char *settings;
  const char *failure;
  LtsTunePoint point; /* Its run and its measurements. */
} Entry;

typedef struct {
  LtsHash benchmark; /* Its fingerprint. */
  double seconds;
  LtsTuneProgress progress;
  GArray *entries;
} Journal;

static const LtsSchema sample_schema =
    LTS_SCHEMA(LtsSample, LTS_MEMBER(LtsSample, n), LTS_MEMBER(LtsSample, mean),
               LTS_MEMBER(LtsSample, squares), LTS_MEMBER(LtsSample, latest));
static const LtsSchema entry_schema = LTS_SCHEMA(
    Entry, LTS_MEMBER(Entry, settings), LTS_MEMBER(Entry, failure), LTS_MEMBER(Entry, point.run),
    LTS_MEMBER(Entry, point.finalist), LTS_MEMBER_STRUCT(Entry, point.link, &sample_schema),
    LTS_MEMBER_STRUCT(Entry, point.score, &sample_schema),
    LTS_MEMBER_STRUCT(Entry, point.link_ratios, &sample_schema),
    LTS_MEMBER_STRUCT(Entry, point.score_ratios, &sample_schema));
static const LtsSchema journal_schema = LTS_SCHEMA(
    Journal, LTS_MEMBER(Journal, benchmark), LTS_MEMBER(Journal, seconds),
    LTS_MEMBER(Journal, progress), LTS_MEMBER_ARRAY(Journal, entries, Entry, &entry_schema));

/* The budget, the limits and the number of rounds can change between sessions. */
static LtsHash make_key(const LtsTuner *tuner) {
  const LtsTuneRequest *request = tuner->request;
  const char *directory = request->bench.directory;
  char *texts[] = {g_canonicalize_filename(lts_store_get_path(tuner->trials->store), NULL),
                   g_canonicalize_filename(directory ? directory : ".", NULL),
                   lts_settings_format(request->build.settings),
                   request->sweeps ? lts_shell_join(request->sweeps) : NULL,
                   request->presets ? lts_shell_join(request->presets) : NULL,
                   g_strdup(request->bench.command)};
  guint numbers[] = {request->build.settings->mode, request->build.jobs, request->goal,
                     request->bench.score, (guint)request->calls};
  LtsHasher *hasher = lts_hasher_new("tuning journal " LTS_VERSION);
  lts_hasher_add_hash(hasher, tuner->trials->inputs);
  lts_hasher_add_data(hasher, numbers, sizeof numbers);
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
    lts_hasher_add_text(hasher, texts[i]);
    g_free(texts[i]);
  }
  return lts_hasher_finish(hasher);
}

void lts_tuner_save(LtsTuner *tuner) {
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < tuner->tuning->points->len; i++) {
    const LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    g_ptr_array_add(texts, lts_settings_format(point->settings));
    g_array_append_val(entries, ((Entry){texts->pdata[i], point->failure, *point}));
  }
  Journal journal = {lts_bench_fingerprint(&tuner->request->bench), lts_tuner_get_seconds(tuner),
                     tuner->progress, entries};
  g_autoptr(GBytes) bytes = lts_encode(&journal_schema, &journal);
  lts_cache_save_note(tuner->trials->cache, make_key(tuner), bytes, NULL);
}

void lts_tuner_forget(LtsTuner *tuner) {
  g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
  lts_cache_save_note(tuner->trials->cache, make_key(tuner), nothing, NULL);
}

/* FALSE if the point's run or program is gone. */
static gboolean restore_point(const LtsTuner *tuner, const Entry *entry) {
  LtsTunePoint saved = entry->point;
  if (saved.run) {
    g_autoptr(LtsRunInfo) run = lts_store_load_run_info(tuner->trials->store, saved.run, NULL);
    g_autofree char *stored = run ? lts_settings_format(run->settings) : NULL;
    if (g_strcmp0(stored, entry->settings) != 0 ||
        !lts_cache_has_file(tuner->trials->cache, run->program))
      return FALSE;
    saved.program = run->program;
    saved.bytes = run->text_bytes + run->data_bytes;
  }
  g_autoptr(LtsSettings) settings =
      lts_settings_parse(entry->settings, tuner->request->build.settings->mode, NULL);
  LtsTunePoint *point = settings ? lts_tuner_new_point(tuner, settings) : NULL;
  if (!point)
    return FALSE;
  saved.changes = point->changes;
  saved.settings = point->settings;
  saved.failure = g_strdup(entry->failure);
  *point = saved;
  g_ptr_array_add(tuner->tuning->points, point);
  return TRUE;
}

void lts_tuner_resume(LtsTuner *tuner) {
  g_autoptr(GBytes) bytes = lts_cache_load_note(tuner->trials->cache, make_key(tuner));
  Journal *journal = lts_decode(&journal_schema, bytes);
  GPtrArray *points = tuner->tuning->points;
  gboolean is_usable =
      journal && lts_hash_equal(journal->benchmark, lts_bench_fingerprint(&tuner->request->bench));
  for (guint i = 0; is_usable && i < journal->entries->len; i++)
    is_usable = restore_point(tuner, &g_array_index(journal->entries, Entry, i));
  if (is_usable) {
    tuner->progress = journal->progress;
    tuner->start -= (gint64)(journal->seconds * G_USEC_PER_SEC);
    tuner->tuning->n_resumed = points->len;
  }
  g_ptr_array_set_size(points, (int)tuner->tuning->n_resumed);
  lts_decoded_free(journal);
}
