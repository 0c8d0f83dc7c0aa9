#include "core/report/why/answer.h"

#include "core/base/shell.h"
#include "core/report/show/mismatches.h"
#include "core/report/sizes/sizes.h"
#include "core/report/why/words.h"
#include "core/settings/link-options.h"

/* The window has said how large the symbol is. */
static gboolean is_told_already(const LtsAnswer *answer, const LtsWhyFact *fact) {
  const LtsInlinedCode *code = answer->why->code;
  return answer->medium == LTS_IN_WINDOW && fact->kind == LTS_WHY_EMITTED && code && code->has_rows;
}

/* Adds a list of the facts about the topics from `first` to `last`. People read those of one topic
 * as a paragraph. */
static void add_facts(const LtsAnswer *answer, LtsDoc *parent, const char *key,
                      const LtsChain *chain, LtsTopic first, LtsTopic last) {
  const GArray *facts = chain ? chain->facts : answer->why->facts;
  LtsDoc *list = lts_doc_list(parent, key, NULL);
  LtsDoc *node = NULL;
  LtsTopic topic = LTS_TOPIC_DETAIL;
  LtsTopic latest = LTS_TOPIC_DETAIL;
  for (guint i = 0; i < facts->len; i++) {
    const LtsWhyFact *fact = &g_array_index(facts, LtsWhyFact, i);
    if (lts_why_kind_get_topic(fact->kind) != LTS_TOPIC_DETAIL)
      topic = lts_why_kind_get_topic(fact->kind);
    if (topic < first || topic > last || is_told_already(answer, fact))
      continue;
    if (node && topic == latest && answer->medium != LTS_IN_JSON)
      lts_doc_append(node, " ");
    else
      node = lts_doc_say(list, lts_topic_get_label(topic), NULL, lts_why_kind_name("stage", topic),
                         lts_text("cause", lts_why_kinds[fact->kind].cause));
    lts_why_fact_word(fact, answer, chain ? &chain->flip : NULL, node);
    latest = topic;
  }
}

static void add_gains(const LtsAnswer *answer, LtsDoc *parent) {
  const LtsWhy *why = answer->why;
  LtsDoc *list = lts_doc_list(parent, "gains", NULL);
  for (guint i = 0; i < why->gains->len; i++) {
    const LtsWhyFact *gain = &g_array_index(why->gains, LtsWhyFact, i);
    LtsTopic topic = lts_why_kind_get_topic(gain->kind);
    LtsDoc *node = lts_doc_say(list, gain->boundary ? _("Not gained") : _("Gained"), NULL);
    lts_why_fact_word(gain, answer, NULL, node);
    lts_doc_data(node, lts_why_kind_name("fact", gain->kind), lts_why_kind_name("kind", topic),
                 lts_flag("gained", !gain->boundary), lts_text("boundary", gain->boundary));
    lts_doc_toned(node, gain->boundary ? LTS_TONE_PLAIN : LTS_TONE_GOOD);
    /* The steps have told people of these. */
    if (topic <= LTS_TOPIC_PROGRAM)
      lts_doc_data(lts_doc_only(node, LTS_IN_JSON),
                   lts_kind(topic == LTS_TOPIC_SCOPE ? "internalized" : "removed"));
  }
  if (why->gains->len > 0 && !why->before && answer->medium == LTS_IN_TEXT)
    lts_doc_say(parent, _("More"),
                _("--assembly shows what whole-program knowledge did to the code."));
}

static void add_symbol(const LtsAnswer *answer, LtsDoc *parent) {
  const LtsWhy *why = answer->why;
  add_facts(answer, parent, "steps", NULL, LTS_TOPIC_RESOLUTION, LTS_TOPIC_PROGRAM);
  LtsDoc *mismatches = lts_doc_list(parent, "mismatches", NULL);
  for (guint i = 0; why->mismatches && i < why->mismatches->items->len; i++) {
    const LtsMismatch *mismatch = &g_array_index(why->mismatches->items, LtsMismatch, i);
    if (mismatch->symbol == answer->request->symbol)
      lts_report_mismatch(mismatches, _("Mismatch"), mismatch, answer->names);
  }
  add_facts(answer, parent, "remedies", NULL, LTS_TOPIC_REMEDY, LTS_TOPIC_REMEDY);
  add_gains(answer, parent);
  add_facts(answer, parent, "notes", NULL, LTS_TOPIC_NOTE, LTS_TOPIC_NOTE);
  if (!why->before || answer->medium == LTS_IN_WINDOW)
    return;
  LtsDoc *assembly = lts_doc_section(parent, "assembly", NULL);
  const char *const listings[][3] = {
      {"before", _("{function}, with its module optimized alone"), why->before},
      {"after", _("{function}, in this run"), why->after}};
  for (int i = 0; i < 2; i++) {
    LtsDoc *section = lts_doc_section(assembly, NULL, listings[i][1],
                                      lts_symbol("function", answer->names, why->shown));
    gboolean is_empty = !*listings[i][2] && answer->medium != LTS_IN_JSON;
    lts_doc_listing(section, listings[i][0], is_empty ? _("(no code of its own)") : listings[i][2]);
  }
}

static gboolean have_same_cause(gconstpointer first, gconstpointer second) {
  const LtsChain *a = first, *b = second;
  return a->inlined == b->inlined &&
         g_strcmp0(lts_why_kinds[a->cause].cause, lts_why_kinds[b->cause].cause) == 0;
}

static void add_totals(const LtsAnswer *answer, LtsDoc *parent) {
  const LtsWhy *why = answer->why;
  g_autoptr(GPtrArray) examples = g_ptr_array_new();
  guint counts[2 * LTS_N_WHY_KINDS] = {0};
  for (guint i = 0; i < why->blocks->len; i++) {
    const LtsChain *chain = why->blocks->pdata[i];
    guint position = examples->len;
    if (!g_ptr_array_find_with_equal_func(examples, chain, have_same_cause, &position))
      g_ptr_array_add(examples, (gpointer)chain);
    counts[position] += chain->n_alike;
  }
  LtsDoc *section = lts_doc_section(parent, NULL, _("Calls of it, over all backends"));
  LtsDoc *table = lts_doc_table(section, "totals", "", "", "");
  for (guint i = 0; i < examples->len; i++) {
    const LtsChain *chain = examples->pdata[i];
    const char *cause = lts_why_kinds[chain->cause].cause;
    const char *label =
        chain->cause == LTS_WHY_INLINED_BEFORE_LINK ? _("before the link") : _(cause);
    lts_doc_row(table, lts_count("calls", counts[i]),
                lts_text(NULL, chain->inlined ? _("inlined") : _("not inlined")),
                lts_word("cause", cause, chain->cause == LTS_WHY_INLINED ? "" : label),
                lts_flag("inlined", chain->inlined));
  }
  if (why->blocks->len < 2)
    lts_doc_only(section, LTS_IN_JSON);
}

static void add_option(GPtrArray *words, const char *option, char *value) {
  g_ptr_array_add(words, g_strdup(option));
  g_ptr_array_add(words, value);
}

/* People get the name that they read, if it means this function alone. */
static char *dup_what_if(const LtsAnswer *answer, const LtsChain *chain) {
  LtsSymbolId symbol = answer->request->symbol;
  g_autofree char *unique = lts_names_dup_unique(answer->names, symbol);
  const char *brief = lts_names_get_short(answer->names, symbol);
  gboolean is_clear = answer->medium == LTS_IN_TEXT &&
                      lts_names_find_symbol(answer->names, brief, NULL) == symbol &&
                      strstr(brief, "::");
  LtsOverrideKind kind = chain->inlined ? LTS_OVERRIDE_FORBID_INLINE : LTS_OVERRIDE_FORCE_INLINE;
  return lts_override_format(&(LtsOverride){kind, is_clear ? (char *)brief : unique});
}

/* The command that builds this run again, with one what-if more. */
static char *dup_command(const LtsAnswer *answer, const char *what_if) {
  const LtsSettings *settings = answer->run->info->settings;
  const LtsSettings *recorded = answer->run->line->settings;
  g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(8, g_free, TRUE);
  add_option(words, "ltoscope", g_strdup("build"));
  if (answer->workspace)
    add_option(words, "-w", g_strdup(answer->workspace));
  if (answer->target)
    add_option(words, "--target", g_strdup(answer->target));
  if (settings->mode != LTS_MODE_THIN)
    add_option(words, "--mode", g_strdup(lts_mode_get_name(settings->mode)));
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (recorded->is_set[knob] && !settings->is_set[knob])
      add_option(words, "--set", g_strconcat(lts_knob_get_info(knob)->name, "=unset", NULL));
    else if (settings->is_set[knob] &&
             (!recorded->is_set[knob] || recorded->values[knob] != settings->values[knob]))
      add_option(words, "--set", lts_knob_dup_assignment(knob, settings->values[knob]));
  for (GStrv option = settings->options; option && *option; option++)
    add_option(words, "--set", lts_link_option_format(*option));
  for (guint i = 0; i < settings->overrides->len; i++)
    add_option(words, "--set",
               lts_override_format(&g_array_index(settings->overrides, LtsOverride, i)));
  add_option(words, "--set", g_strdup(what_if));
  return lts_shell_join((const char *const *)words->pdata);
}

static void add_flip(const LtsAnswer *answer, LtsDoc *item, const LtsChain *chain,
                     const char *what_if) {
  const LtsFlip *flip = &chain->flip;
  LtsDoc *section =
      lts_doc_section(item, "flip", NULL, lts_texts("set", flip->set),
                      lts_why_kind_name("stage", flip->set[0] ? flip->topic : LTS_WHY_NONE),
                      lts_flag("exact", flip->exact), lts_text("what_if", what_if),
                      lts_missing("text_change_bytes"), lts_missing("confirmed"));
  for (guint i = 0; i < chain->facts->len; i++) {
    const LtsWhyFact *fact = &g_array_index(chain->facts, LtsWhyFact, i);
    if (fact->kind == LTS_WHY_PRICE_TEXT || fact->kind == LTS_WHY_PRICE_TEXT_ESTIMATE)
      lts_doc_data(section, lts_change("text_change_bytes", fact->after - fact->before));
    else if (lts_why_kind_get_topic(fact->kind) == LTS_TOPIC_PROOF)
      lts_doc_data(section, lts_flag("confirmed", fact->kind != LTS_WHY_NOT_PROVEN));
  }
  add_facts(answer, section, "steps", chain, LTS_TOPIC_FLIP, LTS_TOPIC_PROOF);
}

static LtsField name_caller(const LtsNames *names, const LtsChain *chain) {
  return chain->caller == LTS_NONE ? lts_symbol_named("caller", names, chain->caller_name)
                                   : lts_symbol("caller", names, chain->caller);
}

static LtsField name_place(const LtsChain *chain) {
  g_autofree char *place =
      chain->file ? g_strdup_printf("%s:%u:%u", chain->file, chain->line, chain->column) : NULL;
  return lts_text("_place", place);
}

static LtsField name_backend(const LtsAnswer *answer, const LtsChain *chain) {
  const LtsThinLink *link = answer->run->link;
  if (!link->partition_of)
    return lts_module("_backend", link->index, chain->module);
  LtsModuleId leader = answer->run->backends[chain->module].leader;
  g_autofree char *partition =
      g_strdup_printf(_("the partition of %s"), link->index->modules[leader].module->name);
  return lts_text("_backend",
                  link->settings->mode == LTS_MODE_FULL ? _("the merged module") : partition);
}

static LtsDoc *add_call(const LtsAnswer *answer, LtsDoc *list, const LtsChain *chain) {
  LtsDoc *item = lts_doc_item(
      list,
      chain->file ? _("From {caller} at {_place}, in {_backend}")
                  : _("From {caller}, in {_backend}"),
      name_caller(answer->names, chain), name_place(chain), name_backend(answer, chain),
      lts_module("module", answer->run->link->index, chain->module), lts_text("file", chain->file),
      lts_id("line", chain->line), lts_id("column", chain->column),
      lts_count("decisions", chain->n_decisions), lts_flag("inlined", chain->inlined),
      lts_text("cause", lts_why_kinds[chain->cause].cause));
  lts_doc_linked(item, answer->request->symbol, chain->caller, chain->module);
  return lts_doc_toned(item, chain->inlined ? LTS_TONE_GOOD : LTS_TONE_BAD);
}

/* From the function whose source has the call, outwards. */
static void add_frames(const LtsAnswer *answer, LtsDoc *item, const LtsChain *chain) {
  lts_doc_data(item, lts_flag("through_is_whole", chain->knows_chain));
  LtsDoc *list = lts_doc_list(item, "through", NULL);
  LtsDoc *node = NULL;
  for (guint32 number = chain->through; number;) {
    const LtsFrame *frame = &g_array_index(answer->why->frames, LtsFrame, number - 1);
    if (!node || answer->medium == LTS_IN_JSON)
      node = lts_doc_say(list, _("Came with"), NULL);
    else
      lts_doc_append(node, " → ");
    lts_doc_append(node, frame->file ? _("{function}, inlined at {file}:{line}") : "{function}",
                   lts_symbol_named("function", answer->names, frame->function),
                   lts_text("file", frame->file), lts_id("line", frame->line),
                   lts_id("column", frame->column));
    number = frame->outer;
  }
  if (node && !chain->knows_chain && answer->medium != LTS_IN_JSON)
    lts_doc_append(node, _(" (without debug info, earlier steps are not known)"));
}

static void add_chain(const LtsAnswer *answer, LtsDoc *item, const LtsChain *chain) {
  g_autofree char *what_if =
      chain->is_detailed && chain->may_what_if ? dup_what_if(answer, chain) : NULL;
  if (chain->flip.set[0])
    lts_doc_offer_all(item, NULL, chain->flip.set);
  add_frames(answer, item, chain);
  add_facts(answer, item, "steps", chain, LTS_TOPIC_RESOLUTION, LTS_TOPIC_PROGRAM);
  if (chain->is_detailed)
    add_flip(answer, item, chain, what_if);
  else
    lts_doc_data(item, lts_missing("flip"));
  add_facts(answer, item, "remedies", chain, LTS_TOPIC_REMEDY, LTS_TOPIC_REMEDY);
  if (what_if) {
    g_autofree char *command = dup_command(answer, what_if);
    lts_doc_only(lts_doc_say(item, _("To try that"), "{}", lts_code(NULL, command)), LTS_IN_TEXT);
    lts_doc_offer(item, _("Try It for This Function Alone"), what_if, NULL);
  }
  if (answer->request->cost_table)
    add_facts(answer, item, "costs", chain, LTS_TOPIC_COST, LTS_TOPIC_COST);
  if (chain->cost_listing)
    lts_doc_listing(item, "cost_table", chain->cost_listing);
}

static void add_others(const LtsAnswer *answer, LtsDoc *item, const LtsChain *first) {
  LtsDoc *section = lts_doc_only(lts_doc_section(item, NULL, _("Also from")), LTS_IN_TEXT);
  LtsDoc *table = lts_doc_table(section, NULL, "", "", "", "");
  guint n_more = first->n_alike - MAX(first->n_decisions, 1);
  for (const LtsChain *chain = first->next_alike; chain && table->children->len < answer->n_listed;
       chain = chain->next_alike) {
    n_more -= MAX(chain->n_decisions, 1);
    lts_doc_row(table, lts_count(NULL, MAX(chain->n_decisions, 1)),
                name_caller(answer->names, chain), name_backend(answer, chain), name_place(chain));
  }
  if (n_more > 0)
    lts_doc_say(section, NULL, lts_plural("and {} more call", "and {} more calls", n_more),
                lts_count(NULL, n_more));
}

/* People read one call of each block that has its details. */
static void add_blocks(const LtsAnswer *answer, LtsDoc *list) {
  const LtsWhy *why = answer->why;
  guint n_left_out = 0;
  for (guint i = 0; i < why->blocks->len; i++) {
    const LtsChain *first = why->blocks->pdata[i];
    if (!first->is_detailed) {
      n_left_out += first->n_alike;
      continue;
    }
    LtsDoc *item = add_call(answer, list, first);
    if (first->n_alike > 1)
      lts_doc_append(item,
                     lts_plural(", and {} more call that fared alike",
                                ", and {} more calls that fared alike", first->n_alike - 1),
                     lts_count(NULL, first->n_alike - 1));
    add_chain(answer, item, first);
    add_others(answer, item, first);
  }
  const char *rest = lts_plural(
      "{} more call is left out; choose with --caller, --module or --at, or raise --limit.",
      "{} more calls are left out; choose with --caller, --module or --at, or raise --limit.",
      n_left_out);
  if (n_left_out > 0 && answer->medium == LTS_IN_TEXT)
    lts_doc_say(list, NULL, rest, lts_count(NULL, n_left_out));
}

/* JSON has every chain. The window names the first few, each as a link to itself. */
static void add_calls(const LtsAnswer *answer, LtsDoc *list) {
  const GPtrArray *chains = answer->why->chains;
  if (answer->medium != LTS_IN_JSON)
    add_blocks(answer, list);
  for (guint i = 0; i < chains->len; i++) {
    const LtsChain *chain = chains->pdata[i];
    if (answer->medium == LTS_IN_JSON)
      add_chain(answer, lts_doc_data(add_call(answer, list, chain), lts_id("block", chain->block)),
                chain);
    else if (answer->medium == LTS_IN_WINDOW && i < answer->n_listed && !chain->is_detailed)
      add_call(answer, list, chain);
  }
}

/* People read one of those that fared alike. */
static void add_own_calls(const LtsAnswer *answer, LtsDoc *parent) {
  const GPtrArray *chains = answer->why->own_calls;
  LtsDoc *list = lts_doc_list(parent, "calls_through_pointers", NULL);
  gboolean is_json = answer->medium == LTS_IN_JSON;
  guint n_left_out = 0;
  for (guint i = 0; i < chains->len; i++) {
    const LtsChain *chain = chains->pdata[i];
    if (!is_json && (!chain->n_alike || list->children->len >= answer->n_listed)) {
      n_left_out += chain->n_alike;
      continue;
    }
    LtsDoc *item = lts_doc_item(
        list, chain->file ? _("Its own call at {_place}") : _("Its own call"), name_place(chain),
        lts_text("file", chain->file), lts_id("line", chain->line), lts_id("column", chain->column),
        lts_text("cause", lts_why_kinds[chain->cause].cause));
    if (chain->n_alike > 1 && !is_json)
      lts_doc_append(item,
                     lts_plural(", and {} more call that fared alike",
                                ", and {} more calls that fared alike", chain->n_alike - 1),
                     lts_count(NULL, chain->n_alike - 1));
    add_facts(answer, item, "steps", chain, LTS_TOPIC_RESOLUTION, LTS_TOPIC_PROGRAM);
    add_facts(answer, item, "remedies", chain, LTS_TOPIC_REMEDY, LTS_TOPIC_REMEDY);
  }
  if (n_left_out > 0 && answer->medium == LTS_IN_TEXT)
    lts_doc_say(
        list, NULL,
        lts_plural("{} more of its own calls is left out; choose with --at, or raise --limit.",
                   "{} more of its own calls are left out; choose with --at, or raise --limit.",
                   n_left_out),
        lts_count(NULL, n_left_out));
}

static void add_all_calls(const LtsAnswer *answer, LtsDoc *document) {
  add_totals(answer, document);
  /* In the window they would follow the copies without a word. */
  gboolean needs_heading =
      answer->medium == LTS_IN_WINDOW && answer->why->code && answer->why->blocks->len < 2;
  add_calls(answer, lts_doc_list(document, "calls", needs_heading ? _("Calls of it") : NULL));
  add_own_calls(answer, document);
}

/* The window has the name and the totals above the document, and little room below them. So what
 * costs bytes comes first, and then the calls. */
static void add_for_window(const LtsAnswer *answer, const LtsSizeReport *sizes, LtsDoc *document) {
  if (sizes->code)
    lts_report_symbol_tables(document, sizes);
  add_all_calls(answer, document);
  LtsDoc *section = lts_doc_section(document, NULL, _("The Symbol Itself"));
  if (sizes->code)
    lts_report_symbol_totals(section, sizes);
  add_symbol(answer, section);
  if (sizes->code)
    lts_report_symbol_loops(document, sizes);
}

LtsDoc *lts_report_why(const LtsAnswer *given, LtsMedia medium) {
  LtsAnswer *answer = (LtsAnswer[]){*given};
  answer->medium = medium;
  LtsSymbolId symbol = answer->request->symbol;
  gboolean in_window = answer->medium == LTS_IN_WINDOW;
  LtsDoc *document = lts_doc_section(
      NULL, NULL, in_window ? NULL : _("{name}, in run {run}"),
      lts_id("run", answer->run->info->id), lts_symbol("symbol", answer->names, symbol),
      lts_text("name", symbol == LTS_NONE ? answer->request->gone
                                          : lts_names_get_full(answer->names, symbol)));
  LtsSizeReport sizes = {answer->why->code, answer->names, answer->n_listed, medium};
  if (in_window) {
    add_for_window(answer, &sizes, document);
    return document;
  }
  if (sizes.code)
    lts_report_symbol_totals(document, &sizes);
  add_symbol(answer, document);
  if (sizes.code) {
    lts_report_symbol_tables(document, &sizes);
    lts_report_symbol_loops(document, &sizes);
  }
  add_all_calls(answer, document);
  return document;
}
