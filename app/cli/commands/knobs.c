/* ltoscope knobs: what --set can set. The man page and the completion read it too. */
#include "core/settings/knobs.h"
#include "app/cli/cli.h"

static gboolean run(LtsCli *cli, GError **error) {
  LtsDoc *table = lts_doc_table(NULL, "knobs", "", "", "");
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    const LtsKnobInfo *info = lts_knob_get_info(knob);
    g_autofree char *usual = lts_knob_format_value(knob, info->usual);
    lts_doc_row(table, lts_code("name", info->name), lts_code("usual", usual),
                lts_text("explanation", _(info->explanation)));
  }
  return lts_cli_print(cli, table);
}

const LtsCommand lts_command_knobs = {"knobs", "", N_("List the knobs, with their usual values"),
                                      run};
