/* What an interrupted session leaves for the next: a note in the cache, named by the request and
 * the inputs. It only saves time, so a journal that cannot be written or trusted is passed over. */
#include "core/tune/tune-private.h"

#include "core/base/shell.h"

/* Settings, run, failure, finalist, and the samples. */
#define POINT_TYPE "(ayxayba(uddd))"
#define SAMPLES(point) \
  {&(point)->link, &(point)->score, &(point)->link_ratios, &(point)->score_ratios}
/* The benchmark's fingerprint, then the tuner's state. */
#define JOURNAL_TYPE "(tdubda" POINT_TYPE ")"

static void add_words(LtsHasher *hasher, const char *const *words) {
  g_autofree char *line = words ? lts_shell_join(words) : NULL;
  lts_hasher_add_text(hasher, line);
}

static void add_path(LtsHasher *hasher, const char *path) {
  g_autofree char *absolute = g_canonicalize_filename(path ? path : ".", NULL);
  lts_hasher_add_text(hasher, absolute);
}

/* The budget, the limits and the number of rounds can change between sessions. */
static LtsHash make_key(const LtsTuner *tuner) {
  const LtsTuneRequest *request = tuner->request;
  g_autofree char *baseline = lts_settings_format(request->build.settings);
  LtsHasher *hasher = lts_hasher_new("tuning journal, with times in seconds " JOURNAL_TYPE);
  add_path(hasher, lts_store_get_path(tuner->trials->store));
  lts_hasher_add_hash(hasher, tuner->trials->inputs);
  lts_hasher_add_text(hasher, baseline);
  lts_hasher_add_number(hasher, request->build.settings->mode);
  lts_hasher_add_number(hasher, request->build.jobs);
  add_words(hasher, request->sweeps);
  add_words(hasher, request->presets);
  lts_hasher_add_number(hasher, request->goal);
  lts_hasher_add_text(hasher, request->bench.command);
  add_path(hasher, request->bench.directory);
  lts_hasher_add_number(hasher, request->bench.score);
  return lts_hasher_finish(hasher);
}

static void add_point(GVariantBuilder *points, const LtsTunePoint *point) {
  const LtsSample *samples[] = SAMPLES(point);
  GVariantBuilder packed = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(uddd)"));
  for (gsize i = 0; i < G_N_ELEMENTS(samples); i++)
    g_variant_builder_add(&packed, "(uddd)", samples[i]->n, samples[i]->mean, samples[i]->squares,
                          samples[i]->latest);
  g_autofree char *settings = lts_settings_format(point->settings);
  g_variant_builder_add(points, "(^ayx^ayba(uddd))", settings, point->run,
                        point->failure ? point->failure : "", point->finalist, &packed);
}

void lts_tuner_save(LtsTuner *tuner) {
  GVariantBuilder points = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" POINT_TYPE));
  for (guint i = 0; i < tuner->tuning->points->len; i++)
    add_point(&points, lts_tuner_get_point(tuner, i));
  g_autoptr(GVariant) journal = g_variant_ref_sink(g_variant_new(
      JOURNAL_TYPE, lts_bench_fingerprint(&tuner->request->bench).low, lts_tuner_get_seconds(tuner),
      tuner->next_move, tuner->in_final, tuner->bench_seconds, &points));
  g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(journal);
  lts_cache_save_note(tuner->trials->cache, make_key(tuner), bytes, NULL);
}

void lts_tuner_forget(LtsTuner *tuner) {
  g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
  lts_cache_save_note(tuner->trials->cache, make_key(tuner), nothing, NULL);
}

/* NULL if the point's run or program is gone. */
static LtsTunePoint *restore_point(const LtsTuner *tuner, GVariant *entry) {
  LtsTunePoint saved = {0};
  const char *text = NULL;
  const char *failure = NULL;
  g_autoptr(GVariantIter) packed = NULL;
  g_variant_get(entry, "(^&ayx^&ayba(uddd))", &text, &saved.run, &failure, &saved.finalist,
                &packed);
  LtsSample *samples[] = SAMPLES(&saved);
  for (gsize i = 0; i < G_N_ELEMENTS(samples); i++)
    g_variant_iter_next(packed, "(uddd)", &samples[i]->n, &samples[i]->mean, &samples[i]->squares,
                        &samples[i]->latest);
  if (saved.run) {
    g_autoptr(LtsRunInfo) run = lts_store_load_run_info(tuner->trials->store, saved.run, NULL);
    g_autofree char *stored = run ? lts_settings_format(run->settings) : NULL;
    if (g_strcmp0(stored, text) != 0 || !lts_cache_has_file(tuner->trials->cache, run->program))
      return NULL;
    saved.program = run->program;
    saved.bytes = run->text_bytes + run->data_bytes;
  }
  saved.settings = lts_settings_parse(text, tuner->request->build.settings->mode, NULL);
  if (!saved.settings)
    return NULL;
  LtsTunePoint *point = lts_tune_point_new(tuner->request, saved.settings);
  saved.changes = point->changes;
  saved.failure = *failure ? g_strdup(failure) : NULL;
  *point = saved;
  return point;
}

void lts_tuner_resume(LtsTuner *tuner) {
  g_autoptr(GBytes) bytes = lts_cache_load_note(tuner->trials->cache, make_key(tuner));
  if (!bytes || g_bytes_get_size(bytes) == 0)
    return;
  g_autoptr(GVariant) journal =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(JOURNAL_TYPE), bytes, FALSE));
  LtsTuner resumed = *tuner;
  guint64 fingerprint = 0;
  double seconds = 0;
  g_autoptr(GVariant) entries = NULL;
  g_variant_get(journal, "(tdubd@a*)", &fingerprint, &seconds, &resumed.next_move,
                &resumed.in_final, &resumed.bench_seconds, &entries);
  if (fingerprint != lts_bench_fingerprint(&tuner->request->bench).low)
    return;
  GPtrArray *points = tuner->tuning->points;
  for (gsize i = 0; i < g_variant_n_children(entries); i++) {
    g_autoptr(GVariant) entry = g_variant_get_child_value(entries, i);
    LtsTunePoint *point = restore_point(tuner, entry);
    if (!point) {
      g_ptr_array_set_size(points, 0);
      return;
    }
    g_ptr_array_add(points, point);
  }
  *tuner = resumed;
  tuner->start -= (gint64)(seconds * G_USEC_PER_SEC);
  tuner->tuning->n_resumed = points->len;
}
