#include "core/report/compare/causes.h"

#include "core/analysis/compare/reach.h"
#include "core/analysis/whole-costs.h"

enum {
  MOST_IN_SUMMARY = 4
};

LtsField lts_flip_describe_cause(const LtsFlippedCall *flip) {
  static const char *const causes[][2] = {
      [LTS_FLIP_IMPORT] = {"import", N_("only one run imports it")},
      [LTS_FLIP_THRESHOLD] = {"threshold", N_("the threshold moved")},
      [LTS_FLIP_COST] = {"cost", N_("the cost moved")},
      [LTS_FLIP_RULE] = {"rule", N_("a rule decided")},
      [LTS_FLIP_CALLS] = {"calls", N_("the number of calls changed")},
  };
  return lts_word("cause", causes[flip->cause][0], _(causes[flip->cause][1]));
}

/* The thresholds are negative where the import was not decided by size. */
static const char *word_import(gboolean gained, gint64 old_threshold, gint64 new_threshold) {
  if (old_threshold < 0 || new_threshold < 0)
    return gained ? _("its body is now in the module.") : _("its body is no longer in the module.");
  return gained ? _("it is now imported (size {_amount}, threshold {_old} → {_new}).")
                : _("it is no longer imported (size {_amount}, threshold {_old} → {_new}).");
}

/* A refused call's cost is partial, so only that of the inlined one is given. */
static const char *word_flip(const LtsFlippedCall *flip, gboolean gained) {
  switch (flip->cause) {
  case LTS_FLIP_IMPORT:
    return word_import(gained, flip->refused_threshold, flip->taken_threshold);
  case LTS_FLIP_THRESHOLD:
    return _("the threshold moved (cost {_amount}, threshold {_old} → {_new}).");
  case LTS_FLIP_COST:
    if (lts_cost_shows_last_call(flip->taken_cost))
      return gained ? _("it is now the last call of a local function.")
                    : _("it is no longer the last call of a local function.");
    return gained ? _("its cost fell to {_amount}, below the threshold of {_new}.")
                  : _("its cost rose from {_amount} past the threshold of {_new}.");
  case LTS_FLIP_RULE:
    return _("an attribute or another rule decided, not the cost.");
  case LTS_FLIP_CALLS:
    return gained ? _("other inlining or an edit brought the calls.")
                  : _("other inlining or an edit took the calls away.");
  }
  g_assert_not_reached();
}

void lts_report_flip(LtsDoc *parent, const LtsFlippedCall *flip, const LtsNames *names) {
  gboolean gained = flip->n_after > flip->n_before;
  gboolean is_import = flip->cause == LTS_FLIP_IMPORT;
  LtsDoc *sentence = lts_doc_say(
      parent, NULL,
      _("Inlined calls from {caller} to {callee}: {inlined_before} → {inlined_after}, as "),
      lts_symbol_named("caller", names, flip->caller),
      lts_symbol_named("callee", names, flip->callee), lts_count("inlined_before", flip->n_before),
      lts_count("inlined_after", flip->n_after), lts_flip_describe_cause(flip));
  lts_doc_append(sentence, word_flip(flip, gained),
                 lts_id("_amount", is_import && !gained ? flip->refused_cost : flip->taken_cost),
                 lts_id("_old", gained ? flip->refused_threshold : flip->taken_threshold),
                 lts_id("_new", gained ? flip->taken_threshold : flip->refused_threshold));
  if (is_import ? flip->taken_cost >= 0 && flip->refused_cost >= 0 : flip->cause < LTS_FLIP_RULE)
    lts_doc_data(sentence, lts_id(is_import ? "size" : "cost", flip->taken_cost),
                 lts_id("threshold_when_inlined", flip->taken_threshold),
                 lts_id("threshold_when_refused", flip->refused_threshold));
}

static const char *word_influence(const LtsInfluence *influence) {
  gboolean gained = influence->gained;
  if (influence->kind == LTS_INFLUENCE_EDIT && influence->sizes[0] >= 0 && influence->sizes[1] >= 0)
    return _("{symbol} changed before the link, from {_old} to {_new} instructions.");
  if (influence->kind == LTS_INFLUENCE_EDIT)
    return gained ? _("{symbol} is new in the bitcode.") : _("{symbol} is gone from the bitcode.");
  if (influence->kind == LTS_INFLUENCE_LIVENESS)
    return gained ? _("{symbol} is no longer removed as dead.")
                  : _("{symbol} is now removed as dead.");
  if (influence->kind == LTS_INFLUENCE_SCOPE && !influence->user)
    return gained ? _("{symbol} is now local to its backend.")
                  : _("{symbol} is no longer local to its backend.");
  if (influence->kind == LTS_INFLUENCE_SCOPE)
    return gained
               ? _("{symbol} is now local to its backend, as no other one imports {user} any more.")
               : _("{symbol} is no longer local to its backend, as another one now imports "
                   "{user}.");
  if (!influence->user)
    return gained ? _("{symbol} is now in this backend.")
                  : _("{symbol} is no longer in this backend.");
  if (influence->kind == LTS_INFLUENCE_VALUE)
    return gained ? _("{user} uses {symbol}, whose definition is now in the module.")
                  : _("{user} uses {symbol}, whose definition is no longer in the module.");
  return _("{user} calls {symbol}; ");
}

static void add_pair(LtsDoc *parent, const char *key, const gint64 figures[2]) {
  if (figures[0] >= 0 && figures[1] >= 0)
    lts_doc_section(parent, key, NULL, lts_id("before", figures[0]), lts_id("after", figures[1]));
}

static void add_influence(LtsDoc *parent, const LtsInfluence *influence, const LtsNames *names) {
  static const char *const kinds[] = {"edit", "body", "value", "scope", "liveness"};
  const gint64 *thresholds = influence->thresholds;
  LtsDoc *sentence = lts_doc_say(
      parent, NULL, word_influence(influence), lts_kind(kinds[influence->kind]),
      lts_symbol_named("symbol", names, influence->symbol),
      lts_symbol_named("user", names, influence->user), lts_flag("gained", influence->gained),
      lts_id("_old", influence->sizes[0]), lts_id("_new", influence->sizes[1]));
  if (influence->kind == LTS_INFLUENCE_BODY && influence->user) {
    lts_doc_append(sentence, word_import(influence->gained, thresholds[0], thresholds[1]),
                   lts_id("_amount", influence->sizes[1]), lts_id("_old", thresholds[0]),
                   lts_id("_new", thresholds[1]));
    lts_doc_append(sentence,
                   _(" No inlining flipped, but the optimizer infers attributes from a body."));
  }
  add_pair(sentence, "size", influence->sizes);
  add_pair(sentence, "threshold", thresholds);
}

static const LtsFlippedCall *get_flip(const LtsComparison *comparison,
                                      const LtsSizeChange *function, guint i) {
  return &g_array_index(comparison->flips, LtsFlippedCall,
                        g_array_index(function->flips, guint, i));
}

void lts_report_causes(LtsDoc *parent, const LtsComparison *comparison,
                       const LtsSizeChange *function, const LtsNames *names, guint limit) {
  guint n_flips = function->flips->len;
  guint n_causes = n_flips + function->influences->len;
  LtsDoc *flips = lts_doc_list(parent, "flips", NULL);
  LtsDoc *influences = lts_doc_list(parent, "influences", NULL);
  for (guint i = 0; i < n_causes; i++) {
    LtsDoc *list = i < n_flips ? flips : influences;
    if (i < n_flips)
      lts_report_flip(list, get_flip(comparison, function, i), names);
    else
      add_influence(list, &g_array_index(function->influences, LtsInfluence, i - n_flips), names);
    if (i >= limit)
      lts_doc_only(list->children->pdata[list->children->len - 1], LTS_IN_JSON);
  }
  if (n_causes == 0)
    lts_doc_say(parent, NULL, _("No decision differs for it, or for what it uses."));
  else if (n_causes > limit)
    lts_doc_say(parent, NULL,
                n_causes < LTS_MOST_DISTANT_CAUSES ? _("And {} more.") : _("And at least {} more."),
                lts_count(NULL, n_causes - limit));
}

char *lts_causes_summarize(const LtsComparison *comparison, const LtsSizeChange *function,
                           const LtsNames *names) {
  const char *formats[] = {_("now inlined into %s"), _("inlined less into %s"), _("now inlines %s"),
                           _("inlines less of %s")};
  if (function->influences->len > 0 && function->flips->len == 0) {
    g_autoptr(LtsDoc) list = lts_doc_list(NULL, NULL, NULL);
    add_influence(list, &g_array_index(function->influences, LtsInfluence, 0), names);
    return lts_doc_dup_words(list->children->pdata[0], FALSE);
  }
  GString *text = g_string_new(NULL);
  for (gsize kind = 0; kind < G_N_ELEMENTS(formats); kind++) {
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 0; i < MIN(function->flips->len, MOST_IN_SUMMARY); i++) {
      const LtsFlippedCall *call = get_flip(comparison, function, i);
      gboolean is_callee = call->callee_guid == function->guid;
      if (kind != 2U * !is_callee + (call->n_after < call->n_before))
        continue;
      g_autofree char *other = lts_names_dup_short(names, is_callee ? call->caller : call->callee);
      g_string_append_printf(others, "%s%s", others->len ? ", " : "", other);
    }
    if (others->len)
      g_string_append_printf(g_string_append(text, text->len ? "; " : ""), formats[kind],
                             others->str);
  }
  return g_string_free(g_string_append(text, function->flips->len > MOST_IN_SUMMARY ? ", …" : ""),
                       FALSE);
}
