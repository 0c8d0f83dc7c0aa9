/* `ltoscope cache`: shows, clears and caps the cache. */
#include "app/cli/cli.h"

static gboolean clear;
static const char *cap;

static const GOptionEntry options[] = {
    {"clear", 0, 0, G_OPTION_ARG_NONE, &clear, N_("Remove every entry")},
    {"cap", 0, 0, G_OPTION_ARG_STRING, &cap, N_("Keep the cache below a size, such as 2G"),
     N_("SIZE")},
    G_OPTION_ENTRY_NULL,
};

static gboolean run(LtsCli *cli, GError **error) {
  guint64 cap_bytes = 0;
  if (cap && !lts_cli_parse_size(cap, &cap_bytes, error))
    return FALSE;
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  if (!cache || (cap && !lts_cache_set_cap(cache, cap_bytes, error)) ||
      (clear && !lts_cache_clear(cache, error)))
    return FALSE;
  LtsCacheSurvey survey = lts_cache_survey(cache);
  LtsDoc *doc = lts_doc_section(NULL, NULL, "{path}", lts_code("path", survey.path));
  lts_doc_say(
      doc, NULL,
      lts_plural("{entries} entry takes {bytes}; the cap is {cap_bytes}.",
                 "{entries} entries take {bytes}; the cap is {cap_bytes}.", survey.n_entries),
      lts_count("entries", (gint64)survey.n_entries), lts_bytes("bytes", (gint64)survey.bytes),
      lts_bytes("cap_bytes", (gint64)survey.cap_bytes));
  return lts_cli_print(cli, doc);
}

const LtsCommand lts_command_cache = {"cache", "[--clear] [--cap SIZE]",
                                      N_("Show, clear or cap the cache"), run, options};
