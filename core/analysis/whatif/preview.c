#include "core/analysis/whatif/preview.h"

/* `others` is all NULL, before and after. */
static void add_imports(LtsPreview *preview, LtsModuleId module, int side,
                        const LtsImport **others) {
  const LtsImportList *own = &preview->links[side]->imports[module];
  const LtsImportList *other = &preview->links[!side]->imports[module];
  for (guint i = 0; i < other->n_entries; i++)
    others[other->entries[i].symbol] = &other->entries[i];
  for (guint i = 0; i < own->n_entries; i++) {
    const LtsImport *entry = &own->entries[i], *counterpart = others[entry->symbol];
    if (!lts_import_is_taken(entry) || (counterpart && lts_import_is_taken(counterpart)))
      continue;
    LtsImportFlip flip = {module, entry->symbol, side};
    flip.entries[side] = entry;
    flip.entries[!side] = counterpart;
    g_array_append_val(preview->imports, flip);
  }
  for (guint i = 0; i < other->n_entries; i++)
    others[other->entries[i].symbol] = NULL;
}

static gboolean is_covered(LtsKnob knob) {
  LtsKnobGroup group = lts_knob_get_info(knob)->group;
  return (group == LTS_KNOB_GROUP_IMPORT && knob != LTS_KNOB_DISABLE_THINLTO_FUNCATTRS) ||
         group == LTS_KNOB_GROUP_INLINE;
}

static char *format_all_but_knobs(const LtsSettings *settings) {
  g_autoptr(LtsSettings) rest = lts_settings_copy(settings);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    lts_settings_unset(rest, knob);
  return lts_settings_format(rest);
}

static LtsEstimateState find_state(const LtsRun *run, const LtsSettings *after,
                                   LtsKnob *uncovered) {
  const LtsSettings *before = run->info->settings;
  if (!lts_run_info_has_sizes(run->info))
    return LTS_ESTIMATE_UNRECORDED;
  for (*uncovered = 0; *uncovered < LTS_N_KNOBS; ++*uncovered)
    if (!is_covered(*uncovered) &&
        lts_settings_get(before, *uncovered) != lts_settings_get(after, *uncovered))
      return LTS_ESTIMATE_UNCOVERED;
  g_autofree char *first = format_all_but_knobs(before);
  g_autofree char *second = format_all_but_knobs(after);
  return g_str_equal(first, second) ? LTS_ESTIMATE_PENDING : LTS_ESTIMATE_UNCOVERED;
}

LtsPreview *lts_preview_new(const LtsRun *run, LtsThinLink *link) {
  const LtsIndex *index = link->index;
  LtsPreview *preview = g_new(LtsPreview, 1);
  *preview = (LtsPreview){{lts_thin_link_ref(run->link), lts_thin_link_ref(link)},
                          g_array_new(FALSE, FALSE, sizeof(LtsImportFlip)),
                          g_array_new(FALSE, FALSE, sizeof(LtsCallFlip)),
                          .module_bytes = g_new0(double, index->n_modules)};
  preview->state = find_state(run, link->settings, &preview->uncovered);
  g_autofree const LtsImport **others = g_new0(const LtsImport *, index->n_symbols);
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    for (int side = 0; side < 2; side++)
      add_imports(preview, module, side, others);
  return preview;
}

void lts_preview_free(LtsPreview *preview) {
  lts_thin_link_unref(preview->links[0]);
  lts_thin_link_unref(preview->links[1]);
  g_array_unref(preview->imports);
  g_array_unref(preview->calls);
  g_free(preview->module_bytes);
  g_free(preview);
}
