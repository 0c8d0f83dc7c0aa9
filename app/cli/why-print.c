#include "app/cli/why-print.h"

#include "app/cli/table.h"
#include "core/base/format.h"
#include "core/base/shell.h"

#include <string.h>

static void add_line(LtsTable *table, const char *label, const char *text) {
  if (text)
    lts_table_add_row(table, label, text);
}

static void add_steps(LtsTable *table, const GPtrArray *steps) {
  for (guint i = 0; i < steps->len; i++) {
    const LtsWhyStep *step = steps->pdata[i];
    add_line(table, lts_why_stage_get_label(step->stage), step->sentence);
  }
}

static void print_indented(const char *text) {
  for (const char *end; *text; text = end + (*end != '\0')) {
    end = strchrnul(text, '\n');
    lts_cli_print("    %.*s\n", (int)(end - text), text);
  }
}

static void print_chain(const LtsChain *chain) {
  lts_cli_print("\n%s", chain->title);
  if (chain->n_decisions > 1)
    lts_cli_print(lts_plural(" (%u call)", " (%u calls that fared alike)", chain->n_decisions),
                  chain->n_decisions);
  lts_cli_print("\n");
  g_autoptr(LtsTable) table = lts_table_new("lw");
  add_steps(table, chain->steps);
  const LtsFlip *flip = &chain->flip;
  add_line(table, _("To flip it"), flip->sentence);
  add_line(table, _("Price"), flip->price);
  add_line(table, _("Proof"), flip->confirmation);
  add_line(table, _("In the source"), flip->alone);
  g_autofree char *what_if =
      flip->override
          ? lts_shell_join((const char *[]){"ltoscope", "build", "--set", flip->override, NULL})
          : NULL;
  add_line(table, _("To try that"), what_if);
  lts_table_print(table, "  ");
  if (chain->cost_table) {
    lts_cli_print("\n");
    print_indented(chain->cost_table);
  }
}

static gboolean is_alike(const LtsChain *a, const LtsChain *b) {
  return a->inlined == b->inlined && g_str_equal(a->cause, b->cause);
}

static void print_tally(const GPtrArray *chains) {
  g_autoptr(LtsTable) table = lts_table_new("rll");
  g_autofree gboolean *counted = g_new0(gboolean, chains->len);
  for (guint first = 0; first < chains->len; first++) {
    const LtsChain *chain = chains->pdata[first];
    gint64 count = 0;
    for (guint i = first; !(counted[first] && i == first) && i < chains->len; i++)
      if (is_alike(chain, chains->pdata[i])) {
        counted[i] = TRUE;
        count += MAX(((const LtsChain *)chains->pdata[i])->n_decisions, 1);
      }
    if (count > 0)
      lts_table_add_row(table, lts_format_count(count).text,
                        chain->inlined ? _("inlined") : _("not inlined"),
                        g_str_equal(chain->cause, "inlined") ? "" : chain->cause);
  }
  lts_cli_print("\n%s\n", _("Its calls, over all backends"));
  lts_table_print(table, "  ");
}

static void print_chains(const LtsAnswer *answer) {
  const GPtrArray *chains = answer->why->chains;
  guint n_shown = MIN(chains->len, answer->request->n_detailed);
  if (chains->len > 2)
    print_tally(chains);
  for (guint i = 0; i < n_shown; i++)
    print_chain(chains->pdata[i]);
  if (n_shown < chains->len) {
    lts_cli_print("\n");
    lts_cli_print(lts_plural("%u more is left out; choose with --caller, --module or --at, or "
                             "raise --limit.\n",
                             "%u more are left out; choose with --caller, --module or --at, or "
                             "raise --limit.\n",
                             chains->len - n_shown),
                  chains->len - n_shown);
  }
}

static void print_assembly(const char *heading, const char *name, const char *assembly) {
  lts_cli_print("\n");
  lts_cli_print(heading, name);
  lts_cli_print("\n");
  print_indented(*assembly ? assembly : _("(no code of its own)"));
}

static void add_gains(LtsTable *table, const LtsGains *gains) {
  for (guint i = 0; gains && i < gains->gains->len; i++) {
    const LtsGain *gain = gains->gains->pdata[i];
    /* The steps have told of these. */
    if (gain->kind != LTS_GAIN_REMOVED && gain->kind != LTS_GAIN_INTERNALIZED)
      add_line(table, gain->boundary ? _("Not gained") : _("Gained"), gain->sentence);
  }
}

void lts_answer_print(const LtsAnswer *answer) {
  const LtsWhyRequest *request = answer->request;
  const LtsGains *gains = answer->gains;
  lts_cli_print(_("%s, in run %d\n"),
                request->symbol == LTS_NONE ? request->gone
                                            : lts_names_get_full(answer->names, request->symbol),
                (int)answer->run->info->id);
  g_autoptr(LtsTable) table = lts_table_new("lw");
  add_steps(table, answer->why->steps);
  add_gains(table, gains);
  if (gains && gains->gains->len > 0 && !gains->before)
    add_line(table, _("More"), _("--assembly shows what whole-program knowledge did to the code."));
  for (guint i = 0; i < answer->why->notes->len; i++)
    add_line(table, _("Note"), answer->why->notes->pdata[i]);
  lts_table_print(table, "  ");
  if (gains && gains->before) {
    const char *name = lts_names_get_short(answer->names, gains->shown);
    print_assembly(_("%s, with its module optimized alone"), name, gains->before);
    print_assembly(_("%s, in this run"), name, gains->after);
  }
  print_chains(answer);
}
