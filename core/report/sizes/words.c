/* What the reports of sizes have in common. */
#include "core/report/sizes/sizes.h"

LtsField lts_symbol_with_guid(const char *key, const LtsNames *names, const char *name,
                              guint64 guid) {
  LtsField field = lts_symbol_named(key, names, name);
  field.id = lts_index_find_symbol(names->index, guid);
  return field;
}

LtsField lts_describe_body(const LtsFootprint *body) {
  if (body->fate == LTS_KEPT_UNUSED)
    return lts_word("body", "unused", _("unused, so it could go"));
  if (body->bytes[LTS_BYTES_FUNCTION] > 0)
    return lts_word("body", "needed", _("still needed"));
  if (body->fate == LTS_FOLDED)
    return lts_word("body", "folded", _("folded by icf"));
  return body->fate == LTS_DROPPED ? lts_word("body", "dropped", _("dropped by gc-sections"))
                                   : lts_word("body", "gone", _("gone"));
}

void lts_report_tree_method(LtsDoc *parent, const char *label, const LtsSizeReport *report) {
  static const char *const methods[][2] = {
      [LTS_TREES_FROM_LINES] = {"line tables",
                                N_("Inlined bytes are from the objects’ line tables.")},
      [LTS_TREES_ON_THE_SIDE] =
          {"side compile",
           N_("Inlined bytes are from a second compile with line tables added, which gave "
              "functions of the same sizes. In code without debug info, what was inlined before "
              "the link counts as its caller’s own.")},
      [LTS_TREES_SCALED] =
          {"scaled", N_("Inlined bytes are estimates: a second compile with line tables added gave "
                        "some functions other sizes, and was scaled to the real ones.")},
      [LTS_TREES_FROM_SUMMARY] = {
          "estimate", N_("Inlined bytes are estimates: without line tables, each function’s bytes "
                         "are shared out by the instructions of what the link inlined into it.")}};
  LtsTreeMethod worst = LTS_TREES_FROM_SUMMARY;
  while (worst > 0 && !(methods[worst][0] && (report->code->methods & 1U << worst)))
    worst--;
  lts_doc_data(parent, lts_text("method", methods[worst][0]),
               lts_flag("estimated", lts_inlined_code_is_estimate(report->code)));
  /* The window has little room, and nothing is in doubt. */
  if (!methods[worst][0] || (worst == LTS_TREES_FROM_LINES && report->medium == LTS_IN_WINDOW))
    return;
  LtsDoc *note = lts_doc_toned(lts_doc_say(parent, label, _(methods[worst][1])), LTS_TONE_QUIET);
  if (worst == LTS_TREES_FROM_SUMMARY && report->medium == LTS_IN_TEXT)
    lts_doc_append(note, _(" {} measures them, by compiling again once."),
                   lts_code(NULL, "--measure"));
}

static const char *word_effect(const LtsEffect *effect) {
  switch (effect->kind) {
  case LTS_EFFECT_LARGE_FRAME:
    return _("Inlining took the stack frame of {function} to {after} bytes. Its own variables "
             "take {before}, and {callee} brought the most.");
  case LTS_EFFECT_VECTORIZED:
    return _("A loop in {function} is vectorized, with {callee} inlined where it had a call.");
  case LTS_EFFECT_BLOCKED:
    return _("A loop in {function} is not vectorized, as its call of {callee} was not inlined.");
  case LTS_EFFECT_SCALAR_COPY:
    return _("{callee} has vectorized loops, but in {function}, which inlines it, none is.");
  case LTS_EFFECT_FRAME_MOVED:
    return effect->is_inlined ? _("The stack frame of {function} grew from {before} to {after} "
                                  "bytes, as it now inlines {callee}.")
                              : _("The stack frame of {function} shrank from {before} to {after} "
                                  "bytes, as it no longer inlines {callee}.");
  case LTS_EFFECT_LOOP_MADE:
    return effect->is_inlined
               ? _("A loop in {function} is now vectorized, as {callee} is inlined.")
               : _("A loop of {function} or {callee} is now vectorized, as that call is no longer "
                   "inlined.");
  default:
    return effect->is_inlined
               ? _("A loop of {function} or {callee} is no longer vectorized, as that call is now "
                   "inlined.")
               : _("A loop in {function} is no longer vectorized, as {callee} is no longer "
                   "inlined.");
  }
}

static LtsDoc *add_effect(LtsDoc *list, const LtsEffect *effect, const LtsNames *names,
                          gboolean is_labelled) {
  static const char *const kinds[] = {"large_frame", "vectorized", "blocked_loop", "scalar_copy",
                                      "frame",       "loop_made",  "loop_broken"};
  gboolean is_frame =
      effect->kind == LTS_EFFECT_LARGE_FRAME || effect->kind == LTS_EFFECT_FRAME_MOVED;
  const char *label = is_frame ? _("Stack") : _("Loop");
  LtsDoc *sentence = lts_doc_say(
      list, is_labelled ? label : NULL, word_effect(effect), lts_kind(kinds[effect->kind]),
      lts_symbol_with_guid("function", names, effect->function, effect->guid),
      lts_symbol_named("callee", names, effect->callee),
      lts_measured("before", is_frame ? (gint64)effect->before : -1),
      lts_measured("after", is_frame ? (gint64)effect->after : -1));
  if (effect->file)
    lts_doc_append(sentence, _(" It is at {file}:{line}."), lts_text("file", effect->file),
                   lts_id("line", effect->line));
  if (effect->reason && effect->kind != LTS_EFFECT_LOOP_MADE)
    lts_doc_append(sentence, _(" LLVM says: {reason}."), lts_text("reason", effect->reason));
  return sentence;
}

void lts_report_effects(LtsDoc *parent, const char *heading, const GArray *effects,
                        const LtsNames *names, guint limit) {
  LtsDoc *list = lts_doc_list(parent, "effects", heading);
  guint n_left_out = 0;
  for (guint i = 0, n_alike = 0; i < effects->len; i++) {
    const LtsEffect *effect = &g_array_index(effects, LtsEffect, i);
    n_alike = i > 0 && effect[-1].kind == effect->kind ? n_alike + 1 : 0;
    LtsDoc *sentence = add_effect(list, effect, names, !heading);
    if (n_alike >= limit)
      lts_doc_only(sentence, LTS_IN_JSON);
    n_left_out += n_alike >= limit;
  }
  if (n_left_out > 0)
    lts_doc_only(
        lts_doc_say(list, heading ? NULL : "", _("And {} more."), lts_count(NULL, n_left_out)),
        LTS_IN_WORDS);
}
