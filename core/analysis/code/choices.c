#include "core/analysis/code/choices.h"

#include "core/analysis/call-list.h"
#include "core/analysis/lab.h"

typedef struct {
  const LtsCodeQuery *query;
  const GArray *decisions; /* LtsInline, with sites. */
  GArray *items;
} Search;

static gboolean has_own_list(const LtsRun *run) {
  for (GStrv option = run->line->backend.llvm_options; option && *option; option++)
    if (g_str_has_prefix(*option + strspn(*option, "-"), LTS_REPLAY_OPTION))
      return !run->info->settings->calls;
  return FALSE;
}

static void weigh(LtsCallChoice *choice, const LtsInline *decision) {
  /* With a profile, LLVM weighs a hot call's benefit, after the same checks. */
  if (lts_call_is_by_cost(decision) || g_str_equal(decision->reason, "benefit over cost") ||
      g_str_equal(decision->reason, "cost over benefit")) {
    choice->may_keep |= lts_inline_is_done(decision);
    choice->may_inline |= !lts_inline_is_done(decision) && !decision->is_partial;
  }
}

/* `site_length` is how much of the decision's site a rule has. */
static void add_choice(const Search *search, LtsCallChoice choice, const LtsInline *decision,
                       gsize site_length) {
  const LtsScene *scene = search->query->scene;
  choice.call = lts_line_call_make(scene, decision);
  choice.name = lts_names_dup_short(scene->names, decision->callee);
  weigh(&choice, decision);
  gboolean is_listable = decision->line > 0 && lts_call_is_listable(scene->run, decision);
  choice.bar = !choice.may_inline && !choice.may_keep ? LTS_CHOICE_BY_VERDICT
               : decision->line == 0                  ? LTS_CHOICE_NO_LINE
               : !is_listable                         ? LTS_CHOICE_UNNAMED
               : has_own_list(scene->run)             ? LTS_CHOICE_OWN_LIST
                                                      : LTS_CHOICE_OPEN;
  if (choice.bar != LTS_CHOICE_OPEN)
    choice.may_inline = choice.may_keep = FALSE;
  if (is_listable) {
    choice.site = g_strdup(decision->site);
    choice.scope = g_strdup_printf("%s@%.*s*", decision->callee, (int)site_length, decision->site);
  }
  g_array_prepend_val(search->items, choice);
}

/* A call of the source has a decision in its own function, and may have one in each copy of that.
 */
static void add_source_call(const Search *search, const LtsInline *stored) {
  LtsCallChoice choice = {0};
  const LtsInline *chosen = stored;
  for (guint i = 0; i < search->decisions->len; i++) {
    const LtsInline *other = &g_array_index(search->decisions, LtsInline, i);
    if (other->callee_guid != stored->callee_guid || other->line != stored->line ||
        other->column != stored->column || !g_str_equal(other->file, stored->file))
      continue;
    weigh(&choice, other);
    if (chosen == stored || other->verdict < chosen->verdict)
      chosen = other;
  }
  const char *end = strstr(chosen->site, LTS_SITE_SEPARATOR);
  add_choice(search, choice, chosen, end ? (gsize)(end - chosen->site) : strlen(chosen->site));
}

typedef struct {
  const LtsCodePlace *place;
  guint64 function; /* That has the place; 0 if the compiler inlined it. */
} Frame;

/* Not every decision has a site: that on an always_inline function has none. */
static gboolean is_at(const LtsInline *decision, const char *site, const LtsCodePlace *call) {
  return *decision->site
             ? g_str_equal(decision->site, site)
             : decision->line == call->listed->line && decision->column == call->listed->column &&
                   g_str_equal(decision->file, call->file->listed->name);
}

/* The decision on the call at the last of the frames. It was made in one of their functions, and
 * the outermost of those had the last word. Without `callee` it is one that inlined the call. */
static const LtsInline *find_decision(const Search *search, const GArray *frames, guint64 callee,
                                      const char *inlined) {
  g_autoptr(GString) site = g_string_new(NULL);
  const LtsInline *found = NULL;
  for (guint at = frames->len; at-- > 0;) {
    const Frame *frame = &g_array_index(frames, Frame, at);
    const LtsCodePlace *call = g_array_index(frames, Frame, frames->len - 1).place;
    const LtsListedPlace *step = frame->place->listed;
    g_string_append_printf(site, "%s%s:%u:%u", site->len ? LTS_SITE_SEPARATOR : "", step->function,
                           step->line - step->first_line, step->column);
    for (guint i = 0; frame->function && i < search->decisions->len; i++) {
      const LtsInline *other = &g_array_index(search->decisions, LtsInline, i);
      /* The calls of one macro share their place. */
      if (other->caller_guid == frame->function && is_at(other, site->str, call) &&
          (callee ? other->callee_guid == callee
                  : lts_inline_is_done(other) && (!found || strstr(other->callee, inlined))))
        found = other;
    }
  }
  return found;
}

/* A call without a site has decisions that cannot be told apart, or none. */
static void add_unplaced_call(const Search *search, const LtsCodeLine *line, guint64 callee) {
  const LtsScene *scene = search->query->scene;
  gboolean has_line = line->place && line->place->listed->line > 0;
  for (guint i = 0; i < search->decisions->len; i++) {
    const LtsInline *other = &g_array_index(search->decisions, LtsInline, i);
    if (other->callee_guid == callee && other->verdict == LTS_INLINE_NO_DEFINITION) {
      add_choice(search, (LtsCallChoice){0}, other, 0);
      g_array_index(search->items, LtsCallChoice, 0).call.caller = search->query->symbol;
      return;
    }
  }
  LtsCallChoice choice = {g_strdup(lts_names_get_short(scene->names, line->callee)),
                          {NULL, line->callee, search->query->symbol},
                          has_line ? LTS_CHOICE_UNWEIGHED : LTS_CHOICE_NO_LINE};
  g_array_prepend_val(search->items, choice);
}

static void add_listed_calls(const Search *search, const LtsCodeLine *line) {
  const LtsSymbol *symbols = search->query->scene->index->symbols;
  g_autoptr(GPtrArray) outwards = g_ptr_array_new();
  for (const LtsCodePlace *place = line->place; place; place = place->outer)
    g_ptr_array_add(outwards, (gpointer)place);
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame));
  guint64 function = symbols[search->query->symbol].guid;
  for (guint i = outwards->len; i-- > 0;) {
    g_array_append_val(frames, ((Frame){outwards->pdata[i], function}));
    if (i == 0)
      break;
    const LtsCodePlace *inner = outwards->pdata[i - 1];
    const LtsInline *decision = find_decision(search, frames, 0, inner->listed->function);
    function = decision ? decision->callee_guid : 0;
    if (decision)
      add_choice(search, (LtsCallChoice){0}, decision, strlen(decision->site));
    else
      g_array_prepend_val(search->items,
                          ((LtsCallChoice){g_strdup(inner->function),
                                           {NULL, LTS_NONE, LTS_NONE},
                                           inner->outer->listed->line ? LTS_CHOICE_BEFORE_LINK
                                                                      : LTS_CHOICE_NO_LINE}));
  }
  if (line->callee == LTS_NONE)
    return;
  const LtsInline *decision = find_decision(search, frames, symbols[line->callee].guid, NULL);
  if (decision)
    add_choice(search, (LtsCallChoice){0}, decision, strlen(decision->site));
  else
    add_unplaced_call(search, line, symbols[line->callee].guid);
}

static void clear_choice(gpointer data) {
  LtsCallChoice *choice = data;
  g_free(choice->name);
  g_free(choice->site);
  g_free(choice->scope);
}

LtsCallChoices *lts_call_choices_find(const LtsCodeQuery *query, const LtsCode *code, guint line,
                                      GError **error) {
  const LtsCodeLine *shown = &code->lines[line];
  const LtsRun *run = query->scene->run;
  g_autoptr(LtsCallChoices) choices = g_new0(LtsCallChoices, 1);
  choices->items = g_array_new(FALSE, FALSE, sizeof(LtsCallChoice));
  g_array_set_clear_func(choices->items, clear_choice);
  if ((!shown->n_calls && shown->callee == LTS_NONE && !(shown->place && shown->place->outer)) ||
      !lts_run_has_outcome(run, code->backend))
    return g_steal_pointer(&choices);
  LtsCodeQuery settled = *query;
  settled.symbol = code->symbol;
  g_autoptr(LtsLab) lab = lts_lab_new(run, settled.consent, settled.cancellable);
  LtsThresholds thresholds = lts_thresholds_from_settings(run->info->settings);
  choices->listing =
      lts_lab_make_listing(lab, code->backend, LTS_POINT_ASSEMBLY, code->symbol, error);
  if (!choices->listing ||
      !(choices->outcome = lts_outcome_unpack(choices->listing->outcome, &thresholds, error)))
    return NULL;
  Search search = {&settled, choices->outcome->inlines, choices->items};
  for (guint i = shown->n_calls; i-- > 0;)
    add_source_call(&search, shown->calls[i].decision);
  add_listed_calls(&search, shown);
  return g_steal_pointer(&choices);
}

void lts_call_choices_free(LtsCallChoices *choices) {
  g_array_unref(choices->items);
  g_clear_pointer(&choices->outcome, lts_outcome_free);
  g_clear_pointer(&choices->listing, lts_decoded_free);
  g_free(choices);
}

static GHashTable *index_rules(const LtsSettings *settings) {
  return lts_rules_index((const char *const *)settings->calls);
}

const char *lts_call_choice_find_rule(const LtsCallChoice *choice, const LtsSettings *settings) {
  g_autoptr(GHashTable) rules = index_rules(settings);
  return choice->site ? lts_rules_find(rules, choice->call.decision->callee, choice->site) : NULL;
}

GPtrArray *lts_rules_list_pending(const LtsSettings *next, const LtsSettings *built,
                                  guint *n_added) {
  g_autoptr(GHashTable) new = index_rules(next);
  g_autoptr(GHashTable) old = index_rules(built);
  GPtrArray *pending = g_ptr_array_new();
  for (GStrv rule = next->calls; rule && *rule; rule++)
    if (g_strcmp0(g_hash_table_lookup(old, lts_rule_get_call(*rule)), *rule) != 0)
      g_ptr_array_add(pending, *rule);
  *n_added = pending->len;
  for (GStrv rule = built->calls; rule && *rule; rule++)
    if (!g_hash_table_contains(new, lts_rule_get_call(*rule)))
      g_ptr_array_add(pending, *rule);
  return pending;
}

void lts_rules_drop(LtsSettings *next, const char *call) {
  guint n_left = 0;
  for (GStrv rule = next->calls; rule && *rule; rule++)
    if (g_str_equal(lts_rule_get_call(*rule), call))
      g_free(*rule);
    else
      next->calls[n_left++] = *rule;
  if (next->calls)
    next->calls[n_left] = NULL;
  if (n_left == 0 && !next->wants_sites)
    g_clear_pointer(&next->calls, g_strfreev);
}

void lts_rules_restore(LtsSettings *next, const LtsSettings *built, const char *call) {
  g_autoptr(GHashTable) old = index_rules(built);
  if (g_hash_table_contains(old, call))
    lts_settings_assign_calls(next, g_hash_table_lookup(old, call), NULL);
  else
    lts_rules_drop(next, call);
  guint n_added;
  g_autoptr(GPtrArray) pending = lts_rules_list_pending(next, built, &n_added);
  /* Settings that differ only in their order would still ask for a rebuild. */
  if (pending->len == 0) {
    g_strfreev(next->calls);
    next->calls = g_strdupv(built->calls);
  }
}

gboolean lts_code_find_copy(const LtsCodeQuery *query, LtsSymbolId *caller, LtsModuleId *module) {
  const LtsIndex *index = query->scene->index;
  LtsDecisionFilter filter = {(const LtsSymbol *[]){&index->symbols[query->symbol], NULL},
                              LTS_NONE};
  g_autoptr(LtsDecisions) decisions =
      lts_store_load_decisions(query->store, query->scene->run, filter, NULL);
  *caller = LTS_NONE;
  for (guint i = 0; decisions && i < decisions->items->len; i++) {
    const LtsDecision *decision = &g_array_index(decisions->items, LtsDecision, i);
    LtsSymbolId symbol = lts_index_find_symbol(index, decision->call.caller_guid);
    if (!lts_inline_is_done(&decision->call) || symbol == LTS_NONE || symbol == query->symbol)
      continue;
    *caller = symbol;
    *module = decision->module;
    if (decision->call.end != LTS_END_NO_CALLER)
      break;
  }
  return *caller != LTS_NONE;
}
