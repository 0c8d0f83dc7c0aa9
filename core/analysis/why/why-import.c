/* The import step: did the callee's body get into the backend, and if not, why? */
#include "core/analysis/why/why-private.h"

#include "core/thinlink/import/trace.h"

#define ADD_STEP(...) lts_why_add_step(chain->steps, LTS_WHY_IMPORT, __VA_ARGS__)

static void append_factor(GString *text, const LtsSettings *settings, LtsKnob knob) {
  g_autofree char *value = lts_knob_format_value(knob, lts_settings_get(settings, knob));
  g_string_append_printf(text, "%s%s %s", text->len ? " × " : "", lts_knob_get_info(knob)->name,
                         value);
}

static const GArray *get_path(LtsInquiry *inquiry, const LtsCall *call) {
  if (!g_hash_table_contains(inquiry->paths, call->import))
    g_hash_table_insert(
        inquiry->paths, (gpointer)call->import,
        lts_thin_link_trace_path(inquiry->link, call->importer, call->import->symbol));
  return g_hash_table_lookup(inquiry->paths, call->import);
}

/* Adds the threshold's derivation: the limit, a decay for each imported function on the way from
 * one of the module's own, and the multiplier for the last call's hotness. */
static void derive_threshold(LtsInquiry *inquiry, const LtsCall *call, LtsWhyStep *step) {
  const LtsImport *import = call->import;
  const LtsSettings *settings = inquiry->link->settings;
  const GArray *decisions = get_path(inquiry, call);
  guint depth = decisions->len - 1;
  g_autoptr(GString) product = g_string_new(NULL);
  g_autoptr(GString) path = g_string_new(NULL);
  append_factor(product, settings, LTS_KNOB_IMPORT_INSTR_LIMIT);
  for (guint i = decisions->len; i-- > 0;) {
    const LtsImport *decision = &g_array_index(decisions, LtsImport, i);
    g_string_append_printf(path, "%s → ", lts_inquiry_def_name(inquiry, decision->caller));
    if (i > 0)
      append_factor(product, settings, lts_hotness_get_decay(decision->hotness));
  }
  g_string_append(path, lts_inquiry_name(inquiry, import->symbol));
  LtsKnob multiplier = lts_hotness_get_multiplier(import->hotness);
  if (multiplier != LTS_N_KNOBS)
    append_factor(product, settings, multiplier);
  LtsSymbolId best_caller = inquiry->index->defs[import->caller].symbol;
  if (depth == 0 && multiplier == LTS_N_KNOBS)
    lts_text_continue(&step->sentence, _("That is import-instr-limit itself."));
  else if (depth == 0 && best_caller == call->caller)
    lts_text_continue(&step->sentence, _("That is %s."), product->str);
  else
    lts_text_continue(&step->sentence, _("That is %s, along the module's best path: %s."),
                      product->str, path->str);
  step->symbol = best_caller;
  json_object_set_int_member(step->facts, "threshold", import->threshold);
  json_object_set_int_member(step->facts, "limit",
                             (gint64)lts_settings_get(settings, LTS_KNOB_IMPORT_INSTR_LIMIT));
  json_object_set_int_member(step->facts, "budget", import->budget);
  json_object_set_int_member(step->facts, "depth", depth);
  json_object_set_string_member(step->facts, "hotness", lts_hotness_get_name(import->hotness));
}

static void explain_obstacle(LtsInquiry *inquiry, LtsDefId body, LtsWhyStep *step, LtsFlip *flip) {
  const LtsFunctionFacts *facts = lts_inquiry_get_function(inquiry, body);
  const char *culprit = facts ? lts_names_demangle(inquiry->names, facts->culprit) : NULL;
  switch (facts ? facts->obstacle : LTS_OBSTACLE_NONE) {
  case LTS_OBSTACLE_LABEL_ADDRESS:
    lts_text_continue(&step->sentence, _("It takes the address of a label."));
    break;
  case LTS_OBSTACLE_ASSEMBLY:
    lts_text_continue(&step->sentence, _("Its inline assembly might name one of its module's "
                                         "statics, which an import would have to rename."));
    lts_text_continue(&flip->alone, _("Move it to a file without “used” statics and top-level "
                                      "assembly."));
    break;
  case LTS_OBSTACLE_SECTION:
    lts_text_continue(&step->sentence,
                      _("The static %s has a section of its own, so it cannot be renamed."),
                      culprit);
    lts_text_continue(&flip->alone, _("Make %s global."), culprit);
    break;
  case LTS_OBSTACLE_USED:
    lts_text_continue(&step->sentence,
                      _("The static %s has the attribute “used”, so it cannot be renamed."),
                      culprit);
    lts_text_continue(&flip->alone, _("Make %s global."), culprit);
    break;
  case LTS_OBSTACLE_IFUNC:
    lts_text_continue(&step->sentence, _("It uses the static ifunc %s."), culprit);
    lts_text_continue(&flip->alone, _("Make %s global."), culprit);
    break;
  default:
    if (!lts_index_has_backend(inquiry->index, inquiry->index->defs[body].module))
      lts_text_continue(&step->sentence, _("Its module was compiled with -flto=full."));
    else
      lts_text_continue(&step->sentence, _("It takes a label's address, or it is tied to its "
                                           "module by assembly or by a static that cannot be "
                                           "renamed."));
  }
}

/* Each takes the callee's name and that of its module. */
static const char *describe_decision(LtsImportReason reason) {
  switch (reason) {
  case LTS_IMPORT_FORCED:
    return _("%s is imported from %s, because a what-if forces it.");
  case LTS_IMPORT_NO_INLINE:
    return _("%s is not imported from %s: it is marked noinline, as all is at -O0.");
  case LTS_IMPORT_INTERPOSABLE:
    return _("%s is not imported from %s: it is weak, so another definition could take its place.");
  case LTS_IMPORT_NOT_ELIGIBLE:
    return _("%s is not eligible for import from %s.");
  case LTS_IMPORT_NOT_LIVE:
    return _("%s is not imported from %s: that copy is dead, since the linker chose native code.");
  case LTS_IMPORT_NOT_A_FUNCTION:
    return _("%s is not imported from %s: it is called, but defined as a variable.");
  case LTS_IMPORT_OTHER_STATIC:
    return _("%s is not imported from %s: that is another static of the same name and file name.");
  case LTS_IMPORT_FORBIDDEN:
    return _("%s is not imported from %s, because a what-if forbids it.");
  case LTS_IMPORT_FITS:
    return _("%s is imported from %s: its size, %u, is within the threshold of %u.");
  case LTS_IMPORT_ALWAYS_INLINE:
    return _("%s is imported from %s as it is always_inline, though its size, %u, is over the "
             "threshold of %u.");
  default:
    return _("%s is not imported from %s: its size, %u, is over the threshold of %u.");
  }
}

static void explain_decision(LtsInquiry *inquiry, const LtsCall *call, const LtsImport *import,
                             LtsChain *chain) {
  LtsDefId body = inquiry->index->defs[import->copy].base;
  guint size = inquiry->index->defs[body].instructions;
  const char *name = lts_inquiry_name(inquiry, import->symbol);
  LtsWhyStep *step =
      ADD_STEP(lts_import_reason_get_name(import->reason), describe_decision(import->reason), name,
               lts_inquiry_def_module_name(inquiry, import->copy), size, import->threshold);
  json_object_set_boolean_member(step->facts, "imported", lts_import_is_taken(import));
  json_object_set_int_member(step->facts, "size", size);
  gboolean is_noinline = inquiry->index->defs[body].flags & LTS_DEF_NO_INLINE;
  if (import->reason == LTS_IMPORT_FITS || import->reason == LTS_IMPORT_TOO_LARGE)
    derive_threshold(inquiry, call, step);
  if (import->reason == LTS_IMPORT_TOO_LARGE && is_noinline)
    lts_text_continue(&step->sentence, _("It is also marked noinline."));
  if (import->reason == LTS_IMPORT_NOT_ELIGIBLE)
    explain_obstacle(inquiry, body, step, &chain->flip);
  else if (import->reason == LTS_IMPORT_INTERPOSABLE)
    lts_text_continue(&chain->flip.alone, _("Remove __attribute__((weak)) from %s."), name);
  else if (is_noinline && !lts_import_is_taken(import))
    lts_text_continue(&chain->flip.alone,
                      _("Remove __attribute__((noinline)) from %s, or compile it with -O2."), name);
}

static void explain_foreign(LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain) {
  const LtsWhyStep *resolution = inquiry->why->steps->pdata[0];
  ADD_STEP(resolution->cause, _("%s has no bitcode to import."),
           lts_inquiry_name(inquiry, call->callee));
  if (g_str_equal(resolution->cause, "native code"))
    lts_text_continue(&chain->flip.alone, _("Compile the file that defines it with -flto=thin."));
  else if (g_str_equal(resolution->cause, "shared library"))
    lts_text_continue(&chain->flip.alone,
                      _("Link its library statically, compiled with -flto=thin."));
}

static void explain_own(LtsInquiry *inquiry, const LtsCall *call, LtsDefId copy, LtsChain *chain) {
  const char *name = lts_inquiry_name(inquiry, call->callee);
  const char *module = lts_inquiry_def_module_name(inquiry, copy);
  LtsModuleId home = inquiry->index->defs[copy].module;
  if (call->body != LTS_NONE && inquiry->index->defs[call->body].module == home)
    ADD_STEP("same module", _("%s is in the same module, so no import is needed."), name);
  else if (inquiry->link->settings->mode == LTS_MODE_FULL)
    ADD_STEP("merged", _("All modules are merged into one, so %s of %s is at hand."), name, module);
  else if (inquiry->link->settings->mode == LTS_MODE_PARTITIONED)
    ADD_STEP("same partition", _("%s of %s is in this partition, so no import is needed."), name,
             module);
  else
    ADD_STEP("same module", _("%s is defined in %s, so no import is needed."), name, module);
}

static void explain_unconsidered(LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain) {
  const char *name = lts_inquiry_name(inquiry, call->callee);
  if (inquiry->link->settings->mode == LTS_MODE_NONE)
    ADD_STEP("mode none", _("%s is in another module, and the mode “none” imports nothing."), name);
  else if (!inquiry->link->optimized)
    ADD_STEP("lto-O0", _("%s is in another module, and at lto-O=0 nothing is imported."), name);
  else
    ADD_STEP("late call",
             _("%s was never considered: no summary of this backend's code has a call of it. The "
               "optimizer made the call direct, or introduced it, after imports were chosen."),
             name);
}

gboolean lts_why_explain_import(LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain) {
  const LtsImport *import = call->import;
  LtsDefId own = call->own;
  if (own != LTS_NONE)
    explain_own(inquiry, call, own, chain);
  else if (inquiry->index->symbols[call->callee].first_copy == LTS_NONE)
    explain_foreign(inquiry, call, chain);
  else if (!import || import->by_reference || import->copy == LTS_NONE)
    explain_unconsidered(inquiry, call, chain);
  else
    explain_decision(inquiry, call, import, chain);
  return own != LTS_NONE || (import && lts_import_is_taken(import));
}
