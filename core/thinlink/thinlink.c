#include "core/thinlink/thinlink.h"

#include "core/base/flat.h"
#include "core/base/i18n.h"
#include "core/thinlink/passes.h"

static LtsDefFate *start_defs(const LtsIndex *index) {
  LtsDefFate *fates = lts_flat_new0(LtsDefFate, index->n_defs);
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    fates[id] = (LtsDefFate){def->flags, LTS_NONE, def->linkage, def->visibility};
  }
  return fates;
}

static LtsThinLink *start_link(LtsIndex *index, const LtsSettings *settings) {
  LtsThinLink *link = g_atomic_rc_box_new0(LtsThinLink);
  link->index = lts_index_ref(index);
  link->settings = lts_settings_copy(settings);
  link->symbols = lts_flat_new0(LtsSymbolFate, index->n_symbols);
  link->defs = start_defs(index);
  link->imports = g_new0(LtsImportList, index->n_modules + 1);
  link->optimized = lts_settings_get(settings, LTS_KNOB_LTO_O) > 0 &&
                    (settings->mode == LTS_MODE_THIN || settings->mode == LTS_MODE_PARTITIONED);
  return link;
}

static LtsThinLink *run_passes(LtsThinLink *link, gboolean keep_entries, guint n_threads) {
  if (link->settings->mode == LTS_MODE_NONE) {
    lts_keep_modules_separate(link);
    return link;
  }
  lts_mark_live(link, NULL);
  lts_analyse_variables(link);
  lts_settle_dso_local(link);
  lts_form_partitions(link);
  lts_choose_imports(link, keep_entries, n_threads ? n_threads : g_get_num_processors());
  lts_find_exports(link, NULL);
  lts_promote_and_internalize(link, NULL);
  lts_resolve_copies(link, NULL);
  lts_propagate_attributes(link);
  lts_internalize_in_partitions(link, NULL);
  return link;
}

LtsThinLink *lts_thin_link_run(LtsIndex *index, const LtsSettings *settings, guint n_threads) {
  return run_passes(start_link(index, settings), TRUE, n_threads);
}

LtsThinLink *lts_thin_link_run_briefly(LtsIndex *index, const LtsSettings *settings,
                                       guint n_threads) {
  return run_passes(start_link(index, settings), FALSE, n_threads);
}

GArray *lts_thin_link_trace_liveness(const LtsThinLink *link) {
  GArray *trace = g_array_new(FALSE, FALSE, sizeof(LtsLinkStep));
  if (link->settings->mode == LTS_MODE_NONE)
    return trace;
  g_autoptr(LtsThinLink) again = start_link(link->index, link->settings);
  lts_mark_live(again, trace);
  return trace;
}

GArray *lts_thin_link_trace_scope(const LtsThinLink *link) {
  GArray *trace = g_array_new(FALSE, FALSE, sizeof(LtsLinkStep));
  if (link->settings->mode == LTS_MODE_NONE)
    return trace;
  /* These passes write to `defs` alone. The flags that they read are settled before them. */
  g_autofree LtsDefFate *defs = start_defs(link->index);
  for (LtsDefId id = 0; id < link->index->n_defs; id++)
    defs[id].flags = link->defs[id].flags;
  LtsThinLink again = *link;
  again.defs = defs;
  lts_find_exports(&again, trace);
  lts_promote_and_internalize(&again, trace);
  lts_resolve_copies(&again, trace);
  lts_internalize_in_partitions(&again, trace);
  return trace;
}

static gboolean decide_alike(const LtsSettings *one, const LtsSettings *other) {
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    LtsKnobGroup group = lts_knob_get_info(knob)->group;
    gboolean is_read =
        group != LTS_KNOB_GROUP_INLINE && knob != LTS_KNOB_GC_SECTIONS && knob != LTS_KNOB_ICF;
    if (is_read && (one->is_set[knob] != other->is_set[knob] ||
                    lts_settings_get(one, knob) != lts_settings_get(other, knob)))
      return FALSE;
  }
  return one->mode == other->mode && one->overrides->len + other->overrides->len == 0;
}

LtsThinLink *lts_thin_link_run_again(LtsThinLink *link, const LtsSettings *settings,
                                     guint n_threads) {
  if (!decide_alike(link->settings, settings))
    return lts_thin_link_run(link->index, settings, n_threads);
  LtsThinLink *same = g_atomic_rc_box_dup(sizeof *link, link);
  same->settings = lts_settings_copy(settings);
  same->lender = lts_thin_link_ref(link->lender ? link->lender : link);
  return same;
}

LtsThinLink *lts_thin_link_ref(LtsThinLink *link) {
  return g_atomic_rc_box_acquire(link);
}

static void clear_link(gpointer data) {
  LtsThinLink *link = data;
  lts_settings_free(link->settings);
  if (link->lender) {
    lts_thin_link_unref(link->lender);
    return;
  }
  for (LtsModuleId module = 0; module <= link->index->n_modules; module++) {
    g_free(link->imports[module].entries);
    g_free(link->imports[module].copies);
  }
  g_free(link->imports);
  g_free(link->partition_of);
  g_free(link->symbols);
  g_free(link->defs);
  lts_index_unref(link->index);
}

void lts_thin_link_unref(LtsThinLink *link) {
  g_atomic_rc_box_release_full(link, clear_link);
}

const char *lts_import_reason_get_name(LtsImportReason reason) {
  static const char *const names[] = {
      [LTS_IMPORT_FITS] = N_("within threshold"),
      [LTS_IMPORT_ALWAYS_INLINE] = N_("always_inline"),
      [LTS_IMPORT_FORCED] = N_("forced"),
      [LTS_IMPORT_READ_ONLY] = N_("read-only variable"),
      [LTS_IMPORT_WRITE_ONLY] = N_("write-only variable"),
      [LTS_IMPORT_CONSTANT] = N_("constant"),
      [LTS_IMPORT_PLAIN_VARIABLE] = N_("variable without references"),
      [LTS_IMPORT_TOO_LARGE] = N_("too large"),
      [LTS_IMPORT_NO_INLINE] = N_("noinline"),
      [LTS_IMPORT_INTERPOSABLE] = N_("interposable"),
      [LTS_IMPORT_NOT_ELIGIBLE] = N_("not eligible"),
      [LTS_IMPORT_NOT_LIVE] = N_("not live"),
      [LTS_IMPORT_NOT_A_FUNCTION] = N_("not a function"),
      [LTS_IMPORT_OTHER_STATIC] = N_("static of another module"),
      [LTS_IMPORT_MUTABLE_REFS] = N_("mutable variable with references"),
      [LTS_IMPORT_NATIVE] = N_("native code"),
      [LTS_IMPORT_EXTERNAL] = N_("external"),
      [LTS_IMPORT_FORBIDDEN] = N_("forbidden"),
  };
  return names[reason];
}

const char *lts_scope_get_name(LtsScope scope) {
  static const char *const names[] = {
      [LTS_SCOPE_DEAD] = "dead",
      [LTS_SCOPE_STATIC] = "static",
      [LTS_SCOPE_PROMOTED] = "promoted",
      [LTS_SCOPE_INTERNALIZED] = "internalized",
      [LTS_SCOPE_OUTSIDE] = "used outside bitcode",
      [LTS_SCOPE_REDEFINED] = "redefined by the linker",
      [LTS_SCOPE_CROSS_MODULE] = "used by another module",
      [LTS_SCOPE_EXPORTED] = "needed by an import",
      [LTS_SCOPE_NOT_PREVAILING] = "not prevailing",
      [LTS_SCOPE_SPECIAL] = "special",
      [LTS_SCOPE_MERGED] = "internalized after merging",
      [LTS_SCOPE_DEVIRTUALIZED] = "needed by a devirtualized call",
      [LTS_SCOPE_JUMP_TABLE] = "in a jump table",
      [LTS_SCOPE_SEPARATE] = "compiled separately",
  };
  return names[scope];
}

const char *lts_liveness_get_name(LtsLiveness liveness) {
  static const char *const names[] = {
      [LTS_DEAD] = "dead",
      [LTS_LIVE_VISIBLE] = "visible to native code",
      [LTS_LIVE_USED] = "used attribute",
      [LTS_LIVE_LIBCALL] = "runtime library call",
      [LTS_LIVE_IN_ASSEMBLY] = "named in assembly",
      [LTS_LIVE_FLAGGED] = "flagged by the compiler",
      [LTS_LIVE_NO_ROOTS] = "nothing is stripped",
      [LTS_LIVE_REACHED] = "reached",
      [LTS_LIVE_ESCAPED] = "escaped name",
      [LTS_LIVE_UNSUMMARIZED] = "named without a summary",
  };
  return names[liveness];
}
