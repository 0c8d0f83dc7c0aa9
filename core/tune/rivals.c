#include "core/tune/rivals.h"

#include "core/backend/link/final-link.h"
#include "core/base/i18n.h"
#include "core/base/output.h"
#include "core/engine/project.h"
#include "core/export/own-link.h"
#include "core/export/replay.h"
#include "core/tune/tune-private.h"

/* The own linker has no reuse, so each point costs a whole link. */
#define USUAL_OWN_LINKS 4
#define MOST_OWN_LINKS 8

static void clear_duel(gpointer duel) {
  g_free(((LtsDuel *)duel)->failure);
}

LtsRivals *lts_rivals_new(void) {
  LtsRivals *rivals = g_new0(LtsRivals, 1);
  rivals->own = g_array_new(FALSE, FALSE, sizeof(LtsDuel));
  g_array_set_clear_func(rivals->own, clear_duel);
  return rivals;
}

void lts_rivals_free(LtsRivals *rivals) {
  g_array_unref(rivals->own);
  g_free(rivals->own_failure);
  clear_duel(&rivals->pgo);
  g_free(rivals);
}

const LtsDuel *lts_rivals_find_own(const LtsRivals *rivals, guint position) {
  for (guint i = 0; i < rivals->own->len; i++)
    if (g_array_index(rivals->own, LtsDuel, i).position == position)
      return &g_array_index(rivals->own, LtsDuel, i);
  return NULL;
}

/* It is a session of two finalists, so it is judged by the same rules. */
static gboolean fight(const LtsTuner *session, LtsHash baseline, LtsHash rival, LtsDuel *duel,
                      GError **error) {
  LtsTunePoint points[] = {{.program = baseline, .bytes = duel->bytes[0], .finalist = TRUE},
                           {.program = rival, .bytes = duel->bytes[1], .finalist = TRUE}};
  g_autoptr(GPtrArray) both = g_ptr_array_new();
  g_ptr_array_add(both, &points[0]);
  g_ptr_array_add(both, &points[1]);
  LtsTuning tuning = {session->tuning->goal, session->tuning->score, session->tuning->is_search,
                      both};
  LtsTuneRequest request = *session->request;
  request.on_point = NULL;
  LtsTuner tuner = {&request, session->trials, &tuning, .progress = session->progress};
  gboolean is_measured = TRUE;
  guint n_rounds = MAX(lts_tuner_count_bench_rounds(session), 2);
  for (guint round = 0; is_measured && session->trials->bench && round < n_rounds; round++) {
    is_measured = lts_tuner_measure(&tuner, round % 2, round + 1, error) &&
                  lts_tuner_measure(&tuner, 1 - round % 2, round + 1, error);
    if (is_measured && !points[1].failure)
      lts_sample_add(&points[1].score_ratios, log(points[1].score.latest / points[0].score.latest));
  }
  if (is_measured)
    lts_tuner_recommend(&tuner);
  g_free(points[0].failure);
  duel->failure = points[1].failure;
  duel->scores[0] = points[0].score;
  duel->scores[1] = points[1].score;
  duel->is_won = tuning.verdict.recommended == 1;
  return is_measured;
}

/* Trouble with a rival costs the session nothing but that rival. Takes `trouble`. */
static gboolean note_trouble(const LtsTuner *tuner, GError *trouble, char **failure,
                             GError **error) {
  g_autoptr(GError) owned = trouble;
  g_free(*failure);
  *failure = g_strdup(owned->message);
  return !g_cancellable_set_error_if_cancelled(tuner->trials->cancellable, error);
}

static gboolean link_own(const LtsTuner *tuner, guint position, LtsHash *program, guint64 *bytes,
                         GError **error) {
  LtsTrials *trials = tuner->trials;
  g_autoptr(LtsScratch) scratch = lts_scratch_new(trials->cache, error);
  if (!scratch)
    return FALSE;
  g_autofree char *calls = g_build_filename(lts_scratch_get_path(scratch), "calls", NULL);
  g_autoptr(GArray) programs = g_array_new(FALSE, FALSE, sizeof(LtsHash));
  *bytes = 0;
  for (guint i = 0; i < trials->targets->len; i++) {
    g_autoptr(LtsRun) run =
        lts_trials_load_run(trials, lts_tuner_get_point(tuner, position)->run, i, error);
    LtsOwnLink link;
    if (!run ||
        (run->info->settings->calls && !lts_replay_convert_run(trials->store, run, calls, error)) ||
        !lts_own_link_run(run, lts_consent_get(trials->recipe->owner), tuner->request->build.jobs,
                          trials->cache, &link, trials->cancellable, error))
      return FALSE;
    g_array_append_val(programs, link.program);
    *bytes += link.sizes.text + link.sizes.data;
  }
  return lts_programs_save(trials->cache, programs, program, error);
}

static gboolean try_own(const LtsTuner *tuner, guint position, GError **error) {
  LtsRivals *rivals = tuner->tuning->rivals;
  if (position == 0 || rivals->own_failure || lts_rivals_find_own(rivals, position))
    return TRUE;
  GError *trouble = NULL;
  if (!rivals->own_bytes &&
      !link_own(tuner, 0, &rivals->own_baseline, &rivals->own_bytes, &trouble))
    return note_trouble(tuner, trouble, &rivals->own_failure, error);
  g_array_append_val(rivals->own, ((LtsDuel){position, {rivals->own_bytes}}));
  LtsDuel *duel = &g_array_index(rivals->own, LtsDuel, rivals->own->len - 1);
  LtsHash program;
  if (!link_own(tuner, position, &program, &duel->bytes[1], &trouble))
    return note_trouble(tuner, trouble, &duel->failure, error);
  return fight(tuner, rivals->own_baseline, program, duel, &trouble) ||
         note_trouble(tuner, trouble, &rivals->own_failure, error);
}

gboolean lts_tuner_confirm(LtsTuner *tuner, GError **error) {
  const LtsRivals *rivals = tuner->tuning->rivals;
  guint chosen = tuner->tuning->verdict.recommended;
  if (!lts_own_linker_differs(tuner->trials->recipe) ||
      tuner->request->goal == LTS_GOAL_LINK_TIME ||
      (rivals->own->len >= MOST_OWN_LINKS && !lts_rivals_find_own(rivals, chosen)))
    return TRUE;
  if (!try_own(tuner, chosen, error))
    return FALSE;
  for (guint i = tuner->tuning->points->len; i-- > 1 && rivals->own->len < USUAL_OWN_LINKS;) {
    const LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    if (point->on_front && point->within_limits && !try_own(tuner, i, error))
      return FALSE;
  }
  const LtsDuel *duel = rivals->own_failure ? NULL : lts_rivals_find_own(rivals, chosen);
  if (duel && !duel->is_won)
    lts_tuner_get_point(tuner, chosen)->failure = g_strdup(
        duel->failure
            ? duel->failure
            : _("through your own linker, it does not beat the starting point within the limits"));
  return TRUE;
}

static gboolean save_profile(const LtsTuner *tuner, GError **error) {
  const char *path = tuner->request->profile;
  LtsRivals *rivals = tuner->tuning->rivals;
  g_autoptr(GBytes) profile = lts_cache_load_file(tuner->trials->cache, rivals->made.profile);
  g_auto(GStrv) inputs = lts_link_dup_input_paths(tuner->trials->recipe, NULL);
  rivals->profile = path;
  return !path || (profile ? lts_output_save(path, profile, 0666, inputs, error)
                           : lts_fail_uncached(error, path));
}

gboolean lts_tuner_try_pgo(LtsTuner *tuner, GError **error) {
  const LtsTuneRequest *request = tuner->request;
  LtsTuning *tuning = tuner->tuning;
  LtsRivals *rivals = tuning->rivals;
  if (!request->pgo.words) {
    rivals->suggests_pgo =
        tuning->is_search && request->goal == LTS_GOAL_SPEED && !tuner->has_profile;
    return TRUE;
  }
  const LtsTunePoint *baseline = lts_tuner_get_point(tuner, 0);
  LtsDuel *duel = &rivals->pgo;
  GError *trouble = NULL;
  if (!lts_pgo_make(tuner->trials, &request->build, &request->pgo, &rivals->made, &trouble))
    return note_trouble(tuner, trouble, &duel->failure, error);
  duel->bytes[0] = baseline->bytes;
  duel->bytes[1] = rivals->made.bytes;
  if (!fight(tuner, baseline->program, rivals->made.program, duel, &trouble))
    return note_trouble(tuner, trouble, &duel->failure, error);
  if (duel->failure)
    return TRUE;
  LtsTunePoint point = {g_strdup("PGO"),
                        lts_settings_copy(baseline->settings),
                        .program = rivals->made.program,
                        .bytes = duel->bytes[1],
                        .score = duel->scores[1],
                        .finalist = TRUE};
  duel->position = tuning->points->len;
  g_ptr_array_add(tuning->points, g_memdup2(&point, sizeof point));
  lts_tuner_rank(tuner);
  return save_profile(tuner, error);
}
