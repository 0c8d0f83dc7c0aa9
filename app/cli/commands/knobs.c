/* ltoscope knobs: what --set can set. The man page and the completion read it too. */
#include "app/cli/commands.h"
#include "app/cli/table.h"
#include "core/settings/knobs.h"

static gboolean run(LtsCli *cli, GError **error) {
  if (!lts_cli_parse(cli, NULL, 0, 0, error))
    return FALSE;
  g_autoptr(LtsTable) table = lts_table_new("lrw");
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_begin_array(json, "knobs");
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    const LtsKnobInfo *info = lts_knob_get_info(knob);
    g_autofree char *usual = lts_knob_format_value(knob, info->usual);
    lts_table_add_row(table, info->name, usual, _(info->explanation));
    lts_json_begin_object(json, NULL);
    lts_json_add_text(json, "name", info->name);
    lts_json_add_text(json, "usual", usual);
    lts_json_add_text(json, "explanation", _(info->explanation));
    json_builder_end_object(json);
  }
  json_builder_end_object(json_builder_end_array(json));
  if (cli->json)
    lts_cli_print_json(json);
  else
    lts_table_print(table, "");
  return TRUE;
}

const LtsCommand lts_command_knobs = {"knobs", "", N_("List the knobs, with their usual values"),
                                      run};
