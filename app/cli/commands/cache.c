/* `ltoscope cache`: shows, clears and caps the cache. */
#include "app/cli/commands.h"
#include "app/cli/quantity.h"
#include "core/base/format.h"
#include "core/cache/upkeep.h"

static void print_survey(LtsCli *cli, LtsCacheSurvey survey) {
  if (!cli->json) {
    lts_cli_print("%s\n", survey.path);
    lts_cli_print(lts_plural("%s entry takes %s; the cap is %s.\n",
                             "%s entries take %s; the cap is %s.\n", survey.n_entries),
                  lts_format_count((gint64)survey.n_entries).text,
                  lts_format_bytes(survey.bytes).text, lts_format_bytes(survey.cap_bytes).text);
    return;
  }
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_add_text(json, "path", survey.path);
  lts_json_add_int(json, "entries", (gint64)survey.n_entries);
  lts_json_add_int(json, "bytes", (gint64)survey.bytes);
  lts_json_add_int(json, "cap_bytes", (gint64)survey.cap_bytes);
  json_builder_end_object(json);
  lts_cli_print_json(json);
}

static gboolean run(LtsCli *cli, GError **error) {
  gboolean clear = FALSE;
  g_autofree char *cap = NULL;
  const GOptionEntry entries[] = {
      {"clear", 0, 0, G_OPTION_ARG_NONE, &clear, N_("Remove every entry"), NULL},
      {"cap", 0, 0, G_OPTION_ARG_STRING, &cap, N_("Keep the cache below a size, such as 2G"),
       N_("SIZE")},
      G_OPTION_ENTRY_NULL,
  };
  guint64 cap_bytes = 0;
  if (!lts_cli_parse(cli, entries, 0, 0, error) ||
      (cap && !lts_cli_parse_size(cap, &cap_bytes, error)))
    return FALSE;
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  if (!cache || (cap && !lts_cache_set_cap(cache, cap_bytes, error)) ||
      (clear && !lts_cache_clear(cache, error)))
    return FALSE;
  print_survey(cli, lts_cache_survey(cache));
  return TRUE;
}

const LtsCommand lts_command_cache = {"cache", "[--clear] [--cap SIZE]",
                                      N_("Show, clear or cap the cache"), run};
