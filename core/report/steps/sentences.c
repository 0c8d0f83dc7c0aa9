#include "core/report/steps/sentences.h"

#include "core/report/why/words.h"

#include <string.h>

/* In columns, so that a sentence with two names fits three lines. */
#define LONGEST_NAME 56

/* Translators: keep each word in braces as it is. It stands for a name or a figure. */
static const char *const uses[][LTS_USE_ALIAS + 1] = {
    [LTS_TRACE_REACHED] =
        {N_("{user} calls {symbol}, which becomes live and joins the worklist."),
         N_("{user} refers to {symbol}, which becomes live and joins the worklist."),
         N_("{user} is an alias of {symbol}, which becomes live and joins the worklist.")},
    [LTS_TRACE_LIVE_ALREADY] = {N_("{user} calls {symbol}, which is live already."),
                                N_("{user} refers to {symbol}, which is live already."),
                                N_("{user} is an alias of {symbol}, which is live already.")},
    [LTS_TRACE_NATIVE] = {N_("{user} calls {symbol}, but the linker chose native code for that, so "
                             "its bitcode is not reached."),
                          N_("{user} refers to {symbol}, but the linker chose native code for "
                             "that, so its bitcode is not reached.")},
};

static const char *word_liveness(const LtsIndex *index, const LtsPlaybackStep *step) {
  switch (step->action) {
  case LTS_TRACE_ROOT:
    return _(lts_symbol_sentences[lts_why_kind_of_liveness(step->traced->reason)]);
  case LTS_TRACE_VISITED:
    return index->symbols[step->symbol].first_copy == LTS_NONE
               ? _("{symbol} leaves the worklist; no bitcode defines it, so there is nothing to "
                   "follow.")
               : _("{symbol} leaves the worklist, and all that it calls or refers to is looked "
                   "at.");
  case LTS_TRACE_DEAD:
    return _("The worklist is empty and the bitcode of {symbol} was never reached, so it is dead.");
  default:
    return _(uses[step->action][step->traced->reason]);
  }
}

static const char *word_import_decision(const LtsImport *decision) {
  if (decision->by_reference)
    return lts_import_is_taken(decision)
               ? _("{user} refers to {symbol}, which is imported with no threshold ({reason}).")
               : _("{user} refers to {symbol}, which cannot be imported ({reason}).");
  if (decision->copy == LTS_NONE)
    return _("{user} calls {symbol}, of which the link has no bitcode to import.");
  if (decision->reason == LTS_IMPORT_FITS)
    return _("{user} calls {symbol}, whose size of {size} is within the threshold of {threshold}, "
             "so it is imported and joins the worklist with a budget of {handed_on}.");
  if (decision->reason == LTS_IMPORT_TOO_LARGE)
    return _("{user} calls {symbol}, whose size of {size} is over the threshold of {threshold}, so "
             "this call does not import it.");
  return lts_import_is_taken(decision)
             ? _("{user} calls {symbol}, which is imported whatever its size ({reason}), and joins "
                 "the worklist with a budget of {handed_on}.")
             : _("{user} calls {symbol}, which is not imported, whatever its size ({reason}).");
}

static const char *word_import(const LtsImportStep *step) {
  switch (step->action) {
  case LTS_TRACE_VISITED:
    return _("{symbol} leaves the worklist, and its calls into other modules are looked at with a "
             "budget of {budget}.");
  case LTS_TRACE_FRUITLESS:
    return _("{symbol} leaves the worklist and is passed over, as no decision has changed since it "
             "last had a budget of {budget}.");
  case LTS_TRACE_SKIPPED:
    return _("{user} calls {symbol}, which has been looked at under a threshold of {threshold} or "
             "more, so nothing changes.");
  case LTS_TRACE_REVISITED:
    return _("{user} calls {symbol}, which is imported already, but this threshold is above the "
             "one noted, so it joins the worklist again, with a budget of {handed_on}.");
  default:
    return word_import_decision(&step->decision);
  }
}

static const char *const scopes[] = {
    [LTS_SCOPE_DEAD] = N_("{symbol} of {module} is dead, so its scope does not matter."),
    [LTS_SCOPE_STATIC] =
        N_("{symbol} is local to {module} and is not exported, so it stays local."),
    [LTS_SCOPE_PROMOTED] = N_("{symbol} is local to {module} but is exported, so it is promoted to "
                              "a hidden global, NAME.llvm.N."),
    [LTS_SCOPE_INTERNALIZED] = N_("{symbol} is global, but nothing outside {module} needs it, so "
                                  "it is internalized."),
    [LTS_SCOPE_OUTSIDE] = N_("{symbol} stays global: it may be used where no summary shows, as by "
                             "native code."),
    [LTS_SCOPE_REDEFINED] =
        N_("{symbol} stays global: --wrap, --defsym or a linker script redefines it."),
    [LTS_SCOPE_CROSS_MODULE] = N_("{symbol} of {module} stays global: another module names it."),
    [LTS_SCOPE_EXPORTED] = N_("{symbol} stays global: {module} exports it for an import."),
    [LTS_SCOPE_NOT_PREVAILING] =
        N_("{symbol} of {module} is not internalized: it is not the only definition of that name."),
    [LTS_SCOPE_SPECIAL] = N_("{symbol} is one of LLVM’s own tables, which keep their linkage."),
    [LTS_SCOPE_MERGED] = N_("{symbol} is internalized: all modules that name it are merged."),
    [LTS_SCOPE_DEVIRTUALIZED] =
        N_("{symbol} stays global: a virtual call in another module was made a call of it."),
    [LTS_SCOPE_JUMP_TABLE] = N_("{symbol} stays global: the jump table of CFI leads to it."),
};

static const char *word_scope(const LtsIndex *index, const LtsLinkStep *step) {
  switch (step->action) {
  case LTS_TRACE_EXPORTED:
    return step->by < index->n_modules
               ? _("{importer} imports {symbol}, so {module} exports it.")
               : _("The full-LTO part could import {symbol}, so {module} exports it.");
  case LTS_TRACE_NEEDED:
    return _("The imported copy of {user} will name {symbol} from another module, so {module} "
             "exports that too.");
  case LTS_TRACE_OUTVOTED:
    return _("The linker chose another definition of {symbol}, so that of {module} does not "
             "prevail.");
  default:
    return step->reason == LTS_SCOPE_PROMOTED && step->by == LTS_NONE
               ? _("{symbol} is local to {module}, but a virtual call elsewhere was made a call of "
                   "it, so it is promoted to a hidden global, NAME.llvm.N.")
               : _(scopes[step->reason]);
  }
}

static const char *word_inlining(const LtsInline *call) {
  if (call->verdict == LTS_INLINE_NO_DEFINITION)
    return _("{symbol} cannot be inlined into {user}: this backend has no body of it.");
  if (call->verdict == LTS_INLINE_DEFERRED)
    return _("{symbol} is not inlined into {user}, since that would make the caller too costly to "
             "inline in turn.");
  if (!call->has_cost || call->verdict == LTS_INLINE_FAILED)
    return lts_inline_is_done(call)
               ? _("{symbol} is inlined into {user} with no threshold: {reason}.")
               : _("{symbol} is not inlined into {user}: {reason}.");
  if (lts_inline_is_done(call))
    return call->cost < call->threshold
               ? _("{symbol} is inlined into {user}: its cost, {cost}, is below the threshold of "
                   "{threshold}.")
               : _("{symbol} is inlined into {user}: its cost, {cost}, is not above zero.");
  if (call->is_partial)
    return _("{symbol} is not inlined into {user}: LLVM stopped counting at a partial cost of "
             "{cost}, with a threshold of at most {threshold}.");
  return call->cost < call->threshold
             ? _("{symbol} is not inlined into {user}: LLVM gave up at the threshold of "
                 "{threshold} "
                 "before it came to the savings that lower the cost to {cost}.")
             : _("{symbol} is not inlined into {user}: its cost, {cost}, is not below the "
                 "threshold "
                 "of {threshold}.");
}

/* Only what the format names is made: a step has no more than that. */
#define IF_NAMED(key, make, ...) \
  (strstr(format, "{" key "}") ? (void)(*next++ = make(key, __VA_ARGS__)) : (void)0)

/* Takes `text`, which people then read for the field. */
static LtsField relabel(LtsField field, char *text) {
  g_free(field.text);
  field.text = text;
  return field;
}

static LtsField name_function(const char *key, const LtsNames *names, LtsSymbolId symbol,
                              const char *name) {
  gboolean is_named = symbol != LTS_NONE && *names->index->symbols[symbol].name;
  if (!is_named && !name)
    return lts_text(key, _("(unnamed)"));
  LtsField field = is_named ? lts_symbol(key, names, symbol) : lts_symbol_named(key, names, name);
  g_autofree char *valid =
      g_utf8_make_valid(is_named ? lts_names_get_distinct(names, symbol) : field.text, -1);
  return relabel(field, lts_name_shorten(valid, LONGEST_NAME));
}

static LtsField name_module(const char *key, const LtsScene *scene, LtsModuleId module) {
  return relabel(lts_module(key, scene->index, module),
                 g_strdup(lts_scene_get_module_label(scene, module)));
}

static void add_figures(LtsField *next, const char *format, const LtsScene *scene,
                        const LtsPlaybackStep *step) {
  const LtsIndex *index = scene->index;
  if (step->call) {
    IF_NAMED("cost", lts_count, step->call->cost);
    IF_NAMED("threshold", lts_count, step->call->threshold);
    IF_NAMED("reason", lts_text,
             *step->call->reason ? step->call->reason : _(lts_inline_get_cause(step->call)));
  } else if (step->import) {
    const LtsImport *decision = &step->import->decision;
    IF_NAMED("size", lts_count, index->defs[index->defs[decision->copy].base].instructions);
    IF_NAMED("threshold", lts_count, decision->threshold);
    IF_NAMED("budget", lts_count, decision->budget);
    IF_NAMED("handed_on", lts_count, step->import->handed_on);
    IF_NAMED("reason", lts_text, _(lts_import_reason_get_name(decision->reason)));
  } else {
    IF_NAMED("module", name_module, scene, index->defs[step->traced->subject].module);
    IF_NAMED("importer", name_module, scene, step->traced->by);
  }
}

LtsDoc *lts_report_step(LtsDoc *parent, const LtsPlayback *playback, guint number) {
  const LtsNames *names = playback->scene->names;
  LtsPlaybackStep step = lts_playback_get_step(playback, number);
  const char *format = step.call     ? word_inlining(step.call)
                       : step.import ? word_import(step.import)
                       : playback->stage == LTS_PLAYBACK_SCOPE
                           ? word_scope(names->index, step.traced)
                           : word_liveness(names->index, &step);
  LtsField fields[8] = {{LTS_FIELD_END}};
  LtsField *next = fields;
  IF_NAMED("symbol", name_function, names, step.symbol, step.call ? step.call->callee : NULL);
  IF_NAMED("user", name_function, names, step.user, step.call ? step.call->caller : NULL);
  add_figures(next, format, playback->scene, &step);
  return lts_doc_linked(lts_doc_add(parent, LTS_DOC_SENTENCE, NULL, NULL, format, fields),
                        step.symbol, LTS_NONE, playback->module);
}

LtsDoc *lts_report_steps(const LtsPlayback *playback) {
  LtsDoc *list = lts_doc_list(NULL, "steps", NULL);
  for (guint i = 0; i < playback->n_steps; i++)
    lts_report_step(list, playback, i);
  if (playback->n_steps == 0)
    lts_doc_note(list, lts_playback_explain_absence(playback));
  return list;
}

const char *lts_playback_get_rule(const LtsPlayback *playback) {
  static const char *const rules[] = {
      N_("The roots are live, and so is all that a live symbol calls or refers to. Each waits on "
         "the worklist until its turn, and what is never reached is dead."),
      N_("A call into another module imports its callee if that fits the caller’s budget. The "
         "callee then waits on the worklist with a budget of its own, which decays along a chain."),
      N_("A module exports what others import from it, and what those copies name. Then an "
         "exported "
         "local is promoted, and a global that nothing outside needs is internalized."),
      N_("The inliner goes bottom-up, so a callee is finished before its callers, unless they are "
         "in a cycle. A call is inlined if its cost is below its threshold."),
  };
  return _(rules[playback->stage]);
}

const char *lts_playback_explain_absence(const LtsPlayback *playback) {
  const LtsThinLink *link = playback->link;
  gboolean is_inliner = playback->stage == LTS_PLAYBACK_INLINER;
  if (link->settings->mode == LTS_MODE_NONE && !is_inliner)
    return _("The mode “none” has no thin link: each module is compiled alone. Only the inliner "
             "takes steps.");
  if (playback->stage == LTS_PLAYBACK_LIVENESS)
    return _("The link has no root in bitcode, so all counts as live.");
  if (playback->stage == LTS_PLAYBACK_SCOPE)
    return _("The bitcode defines nothing.");
  if (link->settings->mode == LTS_MODE_FULL && !is_inliner)
    return _("Full LTO merges all modules into one, so nothing needs to be imported.");
  if (!lts_index_has_backend(link->index, playback->module))
    return _("This module was compiled for full LTO, so lld optimizes it in the final link.");
  if (is_inliner && !lts_run_has_outcome(playback->scene->run, playback->module))
    return _("The run failed before this backend had finished.");
  if (lts_settings_get(link->settings, LTS_KNOB_LTO_O) == 0)
    return _("At lto-O=0 nothing is imported, and the inliner does not run.");
  return is_inliner ? _("The inliner met no call in this backend.")
                    : _("No live function of this module uses anything that it would have to "
                        "import.");
}

const char *lts_playback_get_note(const LtsPlayback *playback) {
  const LtsRun *run = playback->scene->run;
  if (playback->stage == LTS_PLAYBACK_INLINER)
    return run->info->status == LTS_RUN_DONE && !lts_run_info_has_sizes(run->info)
               ? _("An earlier release made this run. It did not count a refused call’s cost to "
                   "the end, or record where a threshold comes from.")
               : NULL;
  if (playback->stage != LTS_PLAYBACK_LIVENESS && run->info->planned_by_lld)
    return lts_why_fact_get_format(&(LtsWhyFact){LTS_WHY_PLANNED_BY_LLD});
  return playback->link == run->link
             ? NULL
             : _("These steps follow the knobs as they are, which have not been built.");
}
