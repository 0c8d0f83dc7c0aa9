/* A call's cost, instruction by instruction, from LLVM's cost printer. */
#include "core/analysis/why/inquiry.h"

#include "core/backend/workers/channel.h"
#include "core/backend/workers/workers.h"
#include "core/base/format.h"
#include "core/settings/settings.h"

#include <string.h>

/* What the printer takes off the cost of a local function's last call, without saying so. */
#define LAST_CALL_BONUS 15000

/* The number after `label` in the text; 0 if there is none. */
static int read_figure(const char *text, const char *label) {
  const char *found = strstr(text, label);
  return found ? (int)g_ascii_strtoll(found + strlen(label), NULL, 10) : 0;
}

/* Of the printer's reports on the calls of `callee`, the one at `position`. */
static char *cut_report(const char *messages, const char *callee, guint position) {
  static const char heading[] = "      Analyzing call of ";
  for (const char *at = strstr(messages, heading); at; at = strstr(at, heading)) {
    at += strlen(heading);
    if (!g_str_has_prefix(at, callee) || !g_str_has_prefix(at + strlen(callee), "... (") ||
        position-- > 0)
      continue;
    const char *end = strstr(at, heading);
    return end ? g_strndup(at, (gsize)(end - at)) : g_strdup(at);
  }
  return NULL;
}

static void add_instruction(GString *table, const char *comment, char *instruction) {
  /* Metadata is noise here. */
  if (strstr(instruction, ", !"))
    *strstr(instruction, ", !") = '\0';
  const char *simplified = strstr(comment, "simplified to ");
  LtsFigure delta = lts_format_count(read_figure(comment, "cost delta = "));
  g_string_append_printf(table, "%7s %s%s%s\n", strstr(comment, "cost delta = ") ? delta.text : "-",
                         instruction, simplified ? "  ; = " : "",
                         simplified ? simplified + strlen("simplified to ") : "");
}

static char *list_instructions(const char *report) {
  GString *table = g_string_new(NULL);
  g_auto(GStrv) lines = g_strsplit(report, "\n", 0);
  for (GStrv line = lines; *line && !g_str_equal(*line, "}"); line++) {
    if ((g_str_has_prefix(*line, "; cost ") || g_str_has_prefix(*line, "; No analysis")) && line[1])
      add_instruction(table, line[0], line[1]);
    else if (line > lines && **line != ' ' && **line != ';' && strchr(*line, ':') &&
             !g_str_has_prefix(*line, "define "))
      g_string_append_printf(table, "%7s %.*s:\n", "", (int)strcspn(*line, ":"), *line);
  }
  return g_string_free(table, FALSE);
}

static void tabulate(const char *report, const LtsDecision *real, LtsChain *chain) {
  chain->cost_listing = list_instructions(report);
  int start = read_figure(report, "cost before = ");
  gboolean is_last = start <= -LAST_CALL_BONUS;
  lts_chain_add(chain, LTS_WHY_PRINTED_COST, .cost = read_figure(report, " Cost: "),
                .bonus = -start - (is_last ? LAST_CALL_BONUS : 0));
  if (is_last)
    lts_chain_add(chain, LTS_WHY_LAST_CALL_BONUS, .bonus = LAST_CALL_BONUS);
  lts_chain_add(chain, LTS_WHY_CONSTANT_ARGUMENTS,
                .count = read_figure(report, "NumConstantArgs: "));
  lts_chain_add(chain, LTS_WHY_FREE_INSTRUCTIONS,
                .count = read_figure(report, "NumInstructionsSimplified: "));
  if (read_figure(report, "NumAllocaArgs: ") > 0)
    lts_chain_add(chain, LTS_WHY_LOCAL_ARGUMENTS, .count = read_figure(report, "NumAllocaArgs: "),
                  .bonus = read_figure(report, "SROACostSavings: "));
  lts_chain_add(chain, LTS_WHY_PRINTER_DIFFERS);
  if (real->call.has_cost && !real->call.is_partial)
    lts_chain_add(chain, LTS_WHY_REAL_COST, .cost = real->call.cost);
}

static GStrv dup_inline_options(const LtsSettings *settings) {
  g_autoptr(GStrvBuilder) options = g_strv_builder_new();
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (settings->is_set[knob] && lts_knob_get_info(knob)->group == LTS_KNOB_GROUP_INLINE) {
      g_autofree char *option = lts_knob_dup_llvm_option(knob, settings->values[knob]);
      g_strv_builder_add(options, option);
    }
  return g_strv_builder_end(options);
}

/* What the function may be called in the backend, the likeliest first. */
static GStrv list_names(const LtsIndex *index, LtsSymbolId symbol, const char *name) {
  LtsDefId home = symbol == LTS_NONE ? LTS_NONE : lts_symbol_get_home(index, symbol);
  g_autofree char *promoted = home == LTS_NONE ? NULL : lts_def_dup_promoted_name(index, home);
  return g_strdupv((GStrv)(const char *[]){promoted ? promoted : name, name, NULL});
}

gboolean lts_why_tabulate_cost(const LtsInquiry *inquiry, const LtsCall *call, GError **error) {
  const LtsInline *decision = call->decision ? &call->decision->call : NULL;
  if (!lts_inquiry_may_compile(inquiry, call->module))
    return TRUE;
  if (!decision || call->decision->is_unweighed || decision->verdict == LTS_INLINE_NO_DEFINITION) {
    lts_call_add(call, LTS_WHY_NOT_WEIGHED);
    return TRUE;
  }
  g_autoptr(GBytes) bitcode = lts_lab_make(inquiry->lab, LTS_LAB_IMPORTED,
                                           inquiry->run->info->settings, call->module, error);
  if (!bitcode)
    return FALSE;
  g_auto(GStrv) options = dup_inline_options(inquiry->link->settings);
  g_auto(GStrv) callers = list_names(inquiry->index, call->caller, decision->caller);
  g_auto(GStrv) callees = list_names(inquiry->index, call->callee, decision->callee);
  guint32 level = (guint32)lts_settings_get(inquiry->link->settings, LTS_KNOB_LTO_O);
  LtsCostsRequest request = {bitcode,
                             (const char *const *)callers,
                             (const char *const *)callees,
                             decision->line,
                             decision->column,
                             call->ordinal,
                             level,
                             (const char *const *)options};
  g_autoptr(LtsReply) reply =
      lts_worker_call(&(LtsWorkerCall){&lts_request_costs, &request, "print<inline-cost>"},
                      inquiry->cancellable, error);
  if (!reply)
    return FALSE;
  const LtsCostsAnswer *site = reply->answer;
  g_autofree char *report = cut_report(reply->messages, site->callee, site->position);
  if (report)
    tabulate(report, call->decision, call->chain);
  else
    lts_call_add(call, LTS_WHY_NOT_PRINTED);
  return TRUE;
}
