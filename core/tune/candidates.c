/* What to try. A sweep names its settings. A search changes one knob of the best point so far, and
 * goes round the list of moves until none leads anywhere new. */
#include "core/tune/tune-private.h"

#include "core/base/i18n.h"
#include "core/base/nearest.h"
#include "core/capture/record/linker.h"
#include "core/settings/call-rules.h"

#include <string.h>

/* For size, a knob is not turned further the way that has cost this share. */
#define HOPELESS_GROWTH 0.05

const LtsPreset lts_presets[] = {
    {"linux", "import-instr-limit=5"},
    {"firefox", "import-instr-limit=10 import-hot-multiplier=30"},
    {"chromium", "import-instr-limit=30"},
    {NULL},
};

/* A budget can end the search anywhere, so the order counts: first the moves that reuse every
 * backend, then long strides, then short ones. */
static const char *const moves[] = {
    "gc-sections=true",
    "icf=safe",
    "import-cold-multiplier=0.1",
    "import-instr-limit=30",
    "inline-threshold=75",
    "import-instr-limit=5",
    "inline-threshold=500",
    "import-instr-limit=250",
    "lto-O=3",
    "inline-threshold=25",
    "inlinehint-threshold=25",
    "import-instr-limit=10",
    "inline-threshold=150",
    "inline-threshold=1000",
    "import-instr-limit=50",
    "import-instr-limit=unset",
    "inline-threshold=0",
    "inline-threshold=325",
    "inline-threshold=unset",
    "import-instr-limit=0",
    "import-instr-limit=500",
    "lto-O=1",
    "lto-O=2",
    "inlinehint-threshold=100",
    "inlinehint-threshold=750",
    "inline-cold-callsite-threshold=0",
    "import-instr-evolution-factor=0.3",
    "import-instr-evolution-factor=1",
    "import-hot-multiplier=30",
    "import-hot-multiplier=3",
    "hot-callsite-threshold=1000",
    "import-cold-multiplier=1",
};

void lts_tune_assign_all(LtsSettings *settings, const char *text) {
  g_auto(GStrv) assignments = g_strsplit(text, " ", -1);
  for (GStrv assignment = assignments; *assignment; assignment++)
    lts_settings_assign(settings, *assignment, NULL);
}

static gboolean add_preset(GPtrArray *candidates, const LtsSettings *baseline, const char *name,
                           GError **error) {
  const char *names[G_N_ELEMENTS(lts_presets)];
  for (gsize i = 0; i < G_N_ELEMENTS(lts_presets); i++)
    names[i] = lts_presets[i].name;
  guint position = 0;
  if (!lts_choose_word(name, names, &position, error))
    return FALSE;
  LtsSettings *settings = lts_settings_copy(baseline);
  lts_tune_assign_all(settings, lts_presets[position].assignments);
  g_ptr_array_add(candidates, settings);
  return TRUE;
}

/* Replaces each of `grid` by a copy for each of the sweep's values. */
static gboolean multiply(GPtrArray *grid, const char *sweep, GError **error) {
  const char *equals = strrchr(sweep, '=');
  if (!equals || equals[1] == '\0')
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("a sweep is a knob and its values, as in import-instr-limit=5,30,100, not "
                      "“%s”"),
                    sweep);
  g_auto(GStrv) values = g_strsplit(equals + 1, ",", -1);
  guint n_old = grid->len;
  if ((guint64)n_old * g_strv_length(values) > LTS_TUNE_MAX_CANDIDATES)
    return lts_fail(error, LTS_ERROR_USAGE, _("the sweeps have more than %d combinations"),
                    LTS_TUNE_MAX_CANDIDATES);
  for (guint i = 0; i < n_old; i++)
    for (GStrv value = values; *value; value++) {
      g_autofree char *assignment =
          g_strdup_printf("%.*s=%s", (int)(equals - sweep), sweep, *value);
      LtsSettings *settings = lts_settings_copy(grid->pdata[i]);
      g_ptr_array_add(grid, settings);
      if (!lts_settings_assign(settings, assignment, error))
        return FALSE;
    }
  g_ptr_array_remove_range(grid, 0, n_old);
  return TRUE;
}

/* A second sweep of a knob would overwrite the values of the first. */
static gboolean check_is_new(const char *const *earlier, const char *const *sweep, GError **error) {
  gsize length = strcspn(*sweep, "=");
  for (; earlier < sweep; earlier++)
    if (strncmp(*earlier, *sweep, length + 1) == 0)
      return lts_fail(error, LTS_ERROR_USAGE,
                      _("%.*s is swept twice; list its values in one sweep, parted by commas"),
                      (int)length, *sweep);
  return TRUE;
}

GPtrArray *lts_tune_list_candidates(const LtsTuneRequest *request, GError **error) {
  const LtsSettings *baseline = request->build.settings;
  g_autoptr(GPtrArray) candidates =
      g_ptr_array_new_with_free_func((GDestroyNotify)lts_settings_free);
  g_ptr_array_add(candidates, lts_settings_copy(baseline));
  for (const char *const *sweep = request->sweeps; sweep && *sweep; sweep++)
    if (!check_is_new(request->sweeps, sweep, error) || !multiply(candidates, *sweep, error))
      return NULL;
  if (request->sweeps && *request->sweeps)
    g_ptr_array_insert(candidates, 0, lts_settings_copy(baseline));
  for (const char *const *name = request->presets; name && *name; name++)
    if (!add_preset(candidates, baseline, *name, error))
      return NULL;
  return g_steal_pointer(&candidates);
}

static gboolean have_same_calls(const LtsSettings *a, const LtsSettings *b) {
  return a->calls && b->calls
             ? a->wants_sites == b->wants_sites &&
                   g_strv_equal((const char *const *)a->calls, (const char *const *)b->calls)
             : a->calls == b->calls;
}

static char *dup_changes(const LtsSettings *baseline, const LtsSettings *settings) {
  g_autoptr(LtsSettings) changed = lts_settings_new();
  GString *text = g_string_new(NULL);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (baseline->is_set[knob] && !settings->is_set[knob])
      g_string_append_printf(text, "%s=unset ", lts_knob_get_info(knob)->name);
    else if (settings->is_set[knob] &&
             (!baseline->is_set[knob] || baseline->values[knob] != settings->values[knob]))
      lts_settings_set(changed, knob, settings->values[knob]);
  if (settings->options)
    changed->options =
        g_strdupv(settings->options + (baseline->options ? g_strv_length(baseline->options) : 0));
  changed->wants_sites = settings->wants_sites;
  LtsSettings with_what_ifs = *changed;
  with_what_ifs.overrides = settings->overrides;
  gboolean adds_what_ifs = settings->overrides->len != baseline->overrides->len;
  if (!have_same_calls(baseline, settings))
    changed->calls = with_what_ifs.calls = g_strdupv(settings->calls);
  g_autofree char *assignments = lts_settings_describe(adds_what_ifs ? &with_what_ifs : changed);
  return g_strstrip(g_string_free(g_string_append(text, assignments), FALSE));
}

guint lts_tuner_find_point(const LtsTuner *tuner, const LtsSettings *settings) {
  g_autofree char *changes = dup_changes(tuner->request->build.settings, settings);
  for (guint i = 0; i < tuner->tuning->points->len; i++)
    if (g_str_equal(lts_tuner_get_point(tuner, i)->changes, changes) &&
        have_same_calls(lts_tuner_get_point(tuner, i)->settings, settings))
      return i;
  return LTS_NONE;
}

LtsTunePoint *lts_tuner_new_point(const LtsTuner *tuner, const LtsSettings *settings) {
  if (lts_tuner_find_point(tuner, settings) != LTS_NONE)
    return NULL;
  LtsTunePoint point = {dup_changes(tuner->request->build.settings, settings),
                        lts_settings_copy(settings)};
  return g_memdup2(&point, sizeof point);
}

void lts_tune_point_free(LtsTunePoint *point) {
  g_free(point->changes);
  lts_settings_free(point->settings);
  g_free(point->failure);
  g_free(point);
}

static gboolean needs_profile(LtsKnob knob) {
  return knob == LTS_KNOB_IMPORT_COLD_MULTIPLIER || knob == LTS_KNOB_IMPORT_HOT_MULTIPLIER ||
         knob == LTS_KNOB_HOT_CALLSITE_THRESHOLD;
}

/* The knob in which they differ, if that is all; else LTS_N_KNOBS. */
static LtsKnob find_only_difference(const LtsSettings *a, const LtsSettings *b) {
  LtsKnob found = LTS_N_KNOBS;
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (a->is_set[knob] != b->is_set[knob] || a->values[knob] != b->values[knob]) {
      if (found != LTS_N_KNOBS)
        return LTS_N_KNOBS;
      found = knob;
    }
  return have_same_calls(a, b) ? found : LTS_N_KNOBS;
}

static gboolean is_a_dead_end(const LtsTuner *tuner, const LtsTunePoint *base,
                              const LtsTunePoint *point) {
  gboolean has_grown = tuner->request->goal == LTS_GOAL_SIZE &&
                       (double)point->bytes > (double)base->bytes * (1 + HOPELESS_GROWTH);
  return base->within_limits && (has_grown || (!point->within_limits && !point->is_undecided));
}

/* Whether a shorter step of this knob, the same way, has already led nowhere. */
static gboolean is_past_a_dead_end(const LtsTuner *tuner, const LtsTunePoint *base, LtsKnob knob,
                                   double value) {
  double start = lts_settings_get(base->settings, knob);
  for (guint i = 0; i < tuner->tuning->points->len; i++) {
    const LtsTunePoint *point = lts_tuner_get_point(tuner, i);
    double tried = lts_settings_get(point->settings, knob);
    if (!point->failure && is_a_dead_end(tuner, base, point) &&
        (tried - start) * (value - tried) > 0 &&
        find_only_difference(base->settings, point->settings) == knob)
      return TRUE;
  }
  return FALSE;
}

LtsTunePoint *lts_tuner_propose(LtsTuner *tuner) {
  const LtsTunePoint *base = lts_tuner_get_point(tuner, lts_tuner_choose_base(tuner));
  for (gsize i = 0; i < G_N_ELEMENTS(moves); i++, tuner->progress.next_move++) {
    g_autoptr(LtsSettings) settings = lts_settings_copy(base->settings);
    lts_settings_assign(settings, moves[tuner->progress.next_move % G_N_ELEMENTS(moves)], NULL);
    LtsKnob knob = find_only_difference(base->settings, settings);
    if (knob == LTS_N_KNOBS ||
        (knob == LTS_KNOB_ICF && lts_linker_get_kind(tuner->trials->recipe) == LTS_LINKER_GNU) ||
        (needs_profile(knob) && !tuner->has_profile) ||
        is_past_a_dead_end(tuner, base, knob, lts_settings_get(settings, knob)))
      continue;
    LtsTunePoint *point = lts_tuner_new_point(tuner, settings);
    if (point)
      return point;
  }
  return NULL;
}
