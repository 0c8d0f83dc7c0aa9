#include "core/analysis/forecast/sketch.h"

static char *format_all_but_thresholds(const LtsSettings *settings) {
  g_autoptr(LtsSettings) rest = lts_settings_copy(settings);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    LtsKnobGroup group = lts_knob_get_info(knob)->group;
    if (group == LTS_KNOB_GROUP_IMPORT || group == LTS_KNOB_GROUP_INLINE)
      lts_settings_unset(rest, knob);
  }
  return lts_settings_format(rest);
}

gboolean lts_sketch_suffices(const LtsThinLink *link, const LtsSettings *settings) {
  g_autofree char *before = format_all_but_thresholds(link->settings);
  g_autofree char *after = format_all_but_thresholds(settings);
  return link->optimized && link->settings->mode == LTS_MODE_THIN &&
         settings->mode == LTS_MODE_THIN && g_str_equal(before, after);
}

LtsSketch lts_sketch_make(const LtsGraph *graph, const LtsSettings *settings) {
  const LtsThinLink *base = graph->scene->run->link;
  LtsSketch sketch = {*base, base};
  sketch.link.settings = lts_settings_copy(settings);
  LtsImportList *imports = sketch.link.imports =
      g_memdup2(base->imports, base->index->n_modules * sizeof *imports);
  g_autofree gboolean *is_done = g_new0(gboolean, base->index->n_modules);
  for (guint i = 0; i < graph->arcs->len; i++) {
    LtsModuleId module = lts_graph_get_node(graph, lts_graph_get_arc(graph, i)->from)->module;
    if (module != LTS_NONE && !is_done[module]) {
      imports[module] = lts_thin_link_try_imports(base, module, settings);
      is_done[module] = TRUE;
    }
  }
  return sketch;
}

void lts_sketch_clear(LtsSketch *sketch) {
  for (LtsModuleId module = 0; module < sketch->base->index->n_modules; module++)
    if (sketch->link.imports[module].entries != sketch->base->imports[module].entries)
      g_free(sketch->link.imports[module].entries);
  g_free(sketch->link.imports);
  lts_settings_free(sketch->link.settings);
}
