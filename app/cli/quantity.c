#include "app/cli/cli.h"

typedef struct {
  const char *pattern;
  double factor;
} Unit;

/* A number from 0, then one of `units`, which end with a NULL pattern. */
static gboolean parse(const char *text, const Unit *units, double *amount) {
  char *end = NULL;
  double number = g_ascii_strtod(text, &end);
  if (end == text || !g_str_is_ascii(end))
    return FALSE;
  for (; units->pattern; units++) {
    g_autofree char *pattern = g_strdup_printf("^\\s*(%s)\\s*$", units->pattern);
    *amount = number * units->factor;
    if (g_regex_match_simple(pattern, end, G_REGEX_CASELESS, 0))
      return *amount >= 0 && *amount < 1e18;
  }
  return FALSE;
}

gboolean lts_cli_parse_percent(const char *text, double *share, GError **error) {
  static const Unit units[] = {{"%?", 0.01}, {NULL}};
  return parse(text, units, share) ||
         lts_fail(error, LTS_ERROR_USAGE, _("“%s” is not a percentage such as 1 or 0.5%%"), text);
}

gboolean lts_cli_parse_duration(const char *text, double *seconds, GError **error) {
  static const Unit units[] = {
      {"|s|secs?|seconds?", 1}, {"m|mins?|minutes?", 60}, {"h|hours?", 3600}, {NULL}};
  return parse(text, units, seconds) ||
         lts_fail(error, LTS_ERROR_USAGE, _("“%s” is not a time such as 90s, 10m or 1.5h"), text);
}

gboolean lts_cli_parse_size(const char *text, guint64 *bytes, GError **error) {
  static const Unit units[] = {
      {"b", 1},         {"kb?", 1e3},     {"mb?", 1e6},     {"gb?", 1e9},     {"tb?", 1e12},
      {"kib?", 0x1p10}, {"mib?", 0x1p20}, {"gib?", 0x1p30}, {"tib?", 0x1p40}, {NULL}};
  double amount = 0;
  if (!g_str_equal(text, "0") && !parse(text, units, &amount))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("“%s” is not a size with a unit, such as 500M or 2.5G"), text);
  *bytes = (guint64)amount;
  return TRUE;
}
