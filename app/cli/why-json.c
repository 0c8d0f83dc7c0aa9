#include "app/cli/why-print.h"

#include "app/cli/workspace.h"

static void add_steps(JsonBuilder *json, const LtsNames *names, const GPtrArray *steps) {
  lts_json_begin_array(json, "steps");
  for (guint i = 0; i < steps->len; i++) {
    const LtsWhyStep *step = steps->pdata[i];
    lts_json_begin_object(json, NULL);
    lts_json_add_text(json, "stage", lts_why_stage_get_name(step->stage));
    lts_json_add_text(json, "cause", step->cause);
    lts_json_add_text(json, "sentence", step->sentence);
    lts_cli_add_symbol_json(json, "symbol", names, step->symbol);
    g_autoptr(GList) members = json_object_get_members(step->facts);
    for (const GList *member = members; member; member = member->next)
      json_builder_add_value(json_builder_set_member_name(json, member->data),
                             json_object_dup_member(step->facts, member->data));
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static void add_flip(JsonBuilder *json, const LtsFlip *flip) {
  if (!flip->sentence) {
    lts_json_add_null(json, "flip");
    return;
  }
  lts_json_begin_object(json, "flip");
  lts_json_add_text(json, "sentence", flip->sentence);
  lts_json_begin_array(json, "set");
  if (flip->assignment)
    lts_json_add_text(json, NULL, flip->assignment);
  if (flip->also)
    lts_json_add_text(json, NULL, flip->also);
  json_builder_end_array(json);
  lts_json_add_text(json, "stage", flip->assignment ? lts_why_stage_get_name(flip->stage) : NULL);
  lts_json_add_bool(json, "exact", flip->exact);
  lts_json_add_text(json, "price", flip->price);
  lts_json_add_double(json, "text_change_bytes", flip->text_change);
  if (flip->proof == LTS_PROOF_NONE)
    lts_json_add_null(json, "confirmed");
  else
    lts_json_add_bool(json, "confirmed", flip->proof == LTS_PROOF_FLIPPED);
  lts_json_add_text(json, "confirmation", flip->confirmation);
  lts_json_add_text(json, "in_source", flip->alone);
  lts_json_add_text(json, "what_if", flip->override);
  json_builder_end_object(json);
}

static void add_chain(JsonBuilder *json, const LtsAnswer *answer, const LtsChain *chain) {
  lts_json_begin_object(json, NULL);
  if (chain->caller == LTS_NONE)
    lts_json_add_text(json, "caller", chain->caller_name);
  else
    lts_cli_add_symbol_json(json, "caller", answer->names, chain->caller);
  lts_json_add_text(json, "module", answer->run->link->index->modules[chain->module].module->name);
  lts_json_add_text(json, "file", chain->file);
  lts_json_add_int(json, "line", chain->line);
  lts_json_add_int(json, "column", chain->column);
  lts_json_add_int(json, "decisions", chain->n_decisions);
  lts_json_add_bool(json, "inlined", chain->inlined);
  lts_json_add_text(json, "cause", chain->cause);
  add_steps(json, answer->names, chain->steps);
  add_flip(json, &chain->flip);
  lts_json_add_text(json, "cost_table", chain->cost_table);
  json_builder_end_object(json);
}

static void add_gains(JsonBuilder *json, const LtsNames *names, const LtsGains *gains) {
  lts_json_begin_array(json, "gains");
  for (guint i = 0; gains && i < gains->gains->len; i++) {
    const LtsGain *gain = gains->gains->pdata[i];
    lts_json_begin_object(json, NULL);
    lts_json_add_text(json, "kind", lts_gain_kind_get_name(gain->kind));
    lts_json_add_bool(json, "gained", !gain->boundary);
    lts_json_add_text(json, "boundary", gain->boundary);
    lts_json_add_text(json, "sentence", gain->sentence);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  if (!gains || !gains->before)
    return;
  lts_json_begin_object(json, "assembly");
  lts_cli_add_symbol_json(json, "function", names, gains->shown);
  lts_json_add_text(json, "before", gains->before);
  lts_json_add_text(json, "after", gains->after);
  json_builder_end_object(json);
}

void lts_answer_print_json(const LtsAnswer *answer) {
  LtsSymbolId symbol = answer->request->symbol;
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_add_int(json, "run", answer->run->info->id);
  lts_cli_add_symbol_json(json, "symbol", answer->names, symbol);
  lts_json_add_text(json, "name",
                    symbol == LTS_NONE ? answer->request->gone
                                       : lts_names_get_full(answer->names, symbol));
  add_steps(json, answer->names, answer->why->steps);
  add_gains(json, answer->names, answer->gains);
  lts_json_begin_array(json, "calls");
  for (guint i = 0; i < answer->why->chains->len; i++)
    add_chain(json, answer, answer->why->chains->pdata[i]);
  json_builder_end_array(json);
  lts_json_add_texts(json, "notes", (GStrv)answer->why->notes->pdata, answer->why->notes->len);
  json_builder_end_object(json);
  lts_cli_print_json(json);
}
