/* Durations are converted, since tools change their unit with the value: 950ms, 1.2s, 1m2.5s. No
 * other unit is, because tools disagree on what kB and M mean; it has to stay the same instead. */
#include "core/tune/bench/bench.h"

#include "core/base/i18n.h"

#include <math.h>

#define NUMBER "\\.?\\d+(?:[.,]\\d+)*(?:[eE][-+]?\\d+)?"
#define TIME_UNIT                                                                         \
  "(?:(?<ns>ns|nsecs?|nanoseconds?)|(?<us>[uµμ]s|[uµμ]secs?|microseconds?)|"              \
  "(?<ms>ms|msecs?|milliseconds?)|(?<s>s|secs?|[sS]econds?)|(?<min>mins?|minutes?|m(?= ?" \
  "\\d))|(?<h>h|hrs?|hours?))(?!\\pL)"
#define DURATION_PART "(?<number>(?>" NUMBER ")) ?" TIME_UNIT
/* 1:02.5. Without its fraction it could be hours and minutes, or the time of day. */
#define CLOCK "(?:\\d+:)?\\d+:[0-5]\\d\\.\\d+"
/* Digits in a word, as in `x86`, and valgrind's `==PID==` are no numbers. */
#define QUANTITY                                                                     \
  "(?<![\\w.,])(?<sign>[-−])?(?>(?<clock>" CLOCK ")|(?<duration>(?: ?" DURATION_PART \
  ")+)|(?<plain>" NUMBER "))(?!==)"
#define PER "(?: ?/ ?| per )"

const char *const lts_score_kind_names[] = {"time", "printed", "rate", "instructions", NULL};

static char *dup_last_line(const GString *output) {
  gsize end = output->len;
  while (end > 0 && g_ascii_isspace(output->str[end - 1]))
    end--;
  const char *newline = memrchr(output->str, '\n', end);
  const char *start = newline ? newline + 1 : output->str;
  g_autofree char *line = g_utf8_make_valid(start, output->str + end - start);
  g_autoptr(GRegex) colours = g_regex_new("\\e\\[[\\d;]*m", 0, 0, NULL);
  g_autofree char *plain = g_regex_replace_literal(colours, line, -1, 0, "", 0, NULL);
  g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
  return g_strstrip(g_regex_replace_literal(spaces, plain, -1, 0, " ", 0, NULL));
}

static GMatchInfo *search(const char *pattern, const char *text) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
  GMatchInfo *match = NULL;
  g_regex_match(regex, text, 0, &match);
  return match;
}

/* NULL if the group took no part in the match. */
static char *fetch(const GMatchInfo *match, const char *group) {
  g_autofree char *text = g_match_info_fetch_named(match, group);
  return text && *text ? g_steal_pointer(&text) : NULL;
}

/* These three give NaN for what can be read in two ways, as 1,234 can. */
static double parse_number(const char *text) {
  g_autoptr(GString) number = g_string_new(text);
  if (g_regex_match_simple("^\\d{1,3}(,\\d{3})+(,\\d{3}|\\.\\d+)$", text, 0, 0))
    g_string_replace(number, ",", "", 0);
  char *end = NULL;
  double value = g_ascii_strtod(number->str, &end);
  return *end ? NAN : value;
}

static double parse_clock(const char *text) {
  g_auto(GStrv) parts = g_strsplit(text, ":", -1);
  double seconds = 0;
  for (GStrv part = parts; *part; part++)
    seconds = seconds * 60 + parse_number(*part);
  return seconds;
}

static double parse_duration(const char *text) {
  static const struct {
    const char *group;
    double seconds;
  } units[] = {{"h", 3600}, {"min", 60}, {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}};
  double seconds = 0;
  gsize unit = 0;
  g_autoptr(GMatchInfo) part = search(DURATION_PART, text);
  for (; g_match_info_matches(part); g_match_info_next(part, NULL), unit++) {
    /* The parts of one duration get smaller: “1s 2s” are two. */
    g_autofree char *name = NULL;
    while (unit < G_N_ELEMENTS(units) && !(name = fetch(part, units[unit].group)))
      unit++;
    g_autofree char *number = fetch(part, "number");
    seconds += name ? parse_number(number) * units[unit].seconds : NAN;
  }
  return seconds;
}

static char *dup_unit(const char *line, const GMatchInfo *quantity, gboolean is_duration) {
  int start = 0;
  int end = 0;
  g_match_info_fetch_pos(quantity, 0, &start, &end);
  g_autofree char *before = g_strchomp(g_strndup(line, (gsize)start));
  g_autoptr(GMatchInfo) after = search("^(?:" PER "| ?)(?<unit>\\S*(?:" PER "\\S+)?)", line + end);
  g_autofree char *tail = g_match_info_fetch(after, 0);
  const char *space = strrchr(before, ' ');
  const char *label = space ? space + 1 : before;
  return g_strconcat(g_str_has_prefix(label, "==") ? "" : label, is_duration ? "#s" : "#", tail,
                     NULL);
}

static gboolean check_form(LtsScoreForm form, LtsScoreKind kind, LtsScoreForm *first,
                           GError **error) {
  if (kind == LTS_SCORE_RATE && form.is_duration)
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("the benchmark printed “%s”, a time, of which less is better; use --score "
                      "printed, or “Prints a Cost” in the window"),
                    form.line);
  if (kind == LTS_SCORE_PRINTED && !form.is_duration &&
      g_regex_match_simple(PER TIME_UNIT, form.unit, 0, 0))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("the benchmark printed “%s”, a rate, of which more is better; use --score "
                      "rate, or “Prints a Rate” in the window"),
                    form.line);
  if (!first->unit)
    *first = (LtsScoreForm){g_strdup(form.line), g_strdup(form.unit), form.is_duration};
  return g_str_equal(form.unit, first->unit) ||
         lts_fail(error, LTS_ERROR_USAGE,
                  _("the benchmark printed “%s” and then “%s”; have it print every score in one "
                    "unit, with the same words next to it"),
                  first->line, form.line);
}

gboolean lts_score_read(const GString *output, LtsScoreKind kind, LtsScoreForm *first,
                        double *score, GError **error) {
  g_autofree char *line = dup_last_line(output);
  if (g_str_has_prefix(line, "sys ") && strstr(output->str, "real"))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("the last line of “time” is the kernel's time alone; print one time, as "
                      "TIMEFORMAT=%%R does, or use --score time, which is “Timed” in the window"));
  g_autoptr(GMatchInfo) match = search(QUANTITY, line);
  g_autoptr(GMatchInfo) second = search(QUANTITY, line);
  if (!g_match_info_matches(match) || g_match_info_next(second, NULL))
    return lts_fail(error, LTS_ERROR_TOOL,
                    _("the last line of the benchmark's standard output has to hold exactly one "
                      "number, but it is “%s” (2>&1 adds standard error)"),
                    line);
  g_autofree char *sign = fetch(match, "sign");
  g_autofree char *clock = fetch(match, "clock");
  g_autofree char *duration = fetch(match, "duration");
  g_autofree char *plain = fetch(match, "plain");
  *score = plain ? parse_number(plain) : clock ? parse_clock(clock) : parse_duration(duration);
  g_autofree char *unit = dup_unit(line, match, !plain);
  /* The digits of 1_000 or 0x1F go on in what looks like their unit. */
  if (isnan(*score) || g_regex_match_simple("#(?! )\\w*\\d", unit, 0, 0))
    return lts_fail(error, LTS_ERROR_TOOL,
                    _("the benchmark printed “%s”, which can be read in more than one way; print "
                      "one number, with a decimal point and without grouping"),
                    line);
  if (sign || !(*score > 0 && isfinite(*score)))
    return lts_fail(error, LTS_ERROR_TOOL, _("the benchmark printed “%s”; a score is above zero"),
                    line);
  return check_form((LtsScoreForm){line, unit, !plain}, kind, first, error);
}
