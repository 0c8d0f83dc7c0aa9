/* What flips an import? The answer is exact: the module's imports are chosen again, which is cheap,
 * in a search over the knob's values. */
#include "core/analysis/why/inquiry.h"

#include "core/thinlink/import/trace.h"

/* A search goes no higher. A hundred times this still fits LLVM's 32 bits. */
#define MOST_STEPS (1 << 24)
#define STEPS_PER_UNIT 100 /* Of a factor. */

static gboolean is_imported_under(const LtsInquiry *inquiry, const LtsCall *call,
                                  const LtsSettings *settings) {
  gboolean taken = FALSE;
  for (LtsModuleId module = call->module; module < inquiry->index->n_modules && !taken; module++) {
    if (inquiry->run->backends[module].leader != call->module)
      continue;
    LtsImportList imports = lts_thin_link_try_imports(inquiry->link, module, settings);
    const LtsImport *import = lts_why_pick_import(inquiry, &imports);
    taken = import && lts_import_is_taken(import);
    g_free(imports.entries);
  }
  return taken;
}

/* Finds the value of the knob, nearest to today's, at which the import is the other way. */
static gboolean search_knob(const LtsInquiry *inquiry, const LtsCall *call, LtsKnob knob,
                            gboolean was_taken, double *value) {
  g_autoptr(LtsSettings) settings = lts_settings_copy(inquiry->link->settings);
  double scale = lts_knob_get_info(knob)->type == LTS_KNOB_TYPE_REAL ? STEPS_PER_UNIT : 1;
  gint64 same = (gint64)(lts_settings_get(settings, knob) * scale);
  gint64 flipped = was_taken ? 0 : same;
  for (;; same = flipped) {
    flipped = was_taken ? 0 : flipped * 2 + 1;
    lts_settings_set(settings, knob, (double)flipped / scale);
    if (is_imported_under(inquiry, call, settings) != was_taken)
      break;
    if (was_taken || flipped > MOST_STEPS)
      return FALSE;
  }
  while (ABS(flipped - same) > 1) {
    gint64 middle = (flipped + same) / 2;
    lts_settings_set(settings, knob, (double)middle / scale);
    *(is_imported_under(inquiry, call, settings) == was_taken ? &same : &flipped) = middle;
  }
  *value = (double)flipped / scale;
  return TRUE;
}

LtsFlip lts_why_flip_import(const LtsInquiry *inquiry, const LtsCall *call) {
  /* The limit cannot help where a factor is zero. */
  const LtsKnob knobs[] = {LTS_KNOB_IMPORT_INSTR_LIMIT,
                           lts_hotness_get_multiplier(call->import->hotness),
                           LTS_KNOB_IMPORT_INSTR_EVOLUTION_FACTOR};
  double value;
  for (gsize i = 0; i < G_N_ELEMENTS(knobs); i++)
    if (knobs[i] != LTS_N_KNOBS &&
        search_knob(inquiry, call, knobs[i], lts_import_is_taken(call->import), &value))
      return (LtsFlip){
          1, {knobs[i]}, {value}, LTS_TOPIC_IMPORT, !inquiry->run->info->planned_by_lld};
  return (LtsFlip){0};
}
