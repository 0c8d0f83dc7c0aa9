/* `ltoscope cache`: shows, clears and caps the cache. */
#include "app/cli/commands.h"
#include "core/base/cache-upkeep.h"
#include "core/base/format.h"

#include <math.h>
#include <string.h>

/* "500M", "2 GB" and "1.5GiB". A number alone could be bytes or gigabytes, so it is refused. */
static gboolean parse_size(const char *text, guint64 *bytes, GError **error) {
  static const char prefixes[] = "kmgt";
  char *end = NULL;
  double size = g_ascii_strtod(text, &end);
  g_autofree char *unit = g_strstrip(g_ascii_strdown(end, -1));
  gboolean has_unit = g_regex_match_simple("^(b|[kmgt]i?b?)$", unit, 0, 0);
  if (has_unit && *unit != 'b')
    size *= pow(unit[1] == 'i' ? 1024 : 1000, (double)(strchr(prefixes, *unit) - prefixes + 1));
  if (end == text || !(size >= 0 && size < 1e18) || !(has_unit || (size == 0 && *unit == '\0')))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("--cap takes a size with a unit, such as 500M or 2.5G, not “%s”"), text);
  *bytes = (guint64)size;
  return TRUE;
}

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
  if (!lts_cli_parse(cli, entries, 0, 0, error) || (cap && !parse_size(cap, &cap_bytes, error)))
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
