#include "core/settings/knobs.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/nearest.h"

#include <math.h>
#include <string.h>

static const char *const icf_choices[] = {"none", "safe", "all", NULL};
static const char *const strategy_choices[] = {"balanced", "per-module", "one", NULL};
/* Off and on, in turn. */
static const char *const switch_words[] = {"false", "true", "off", "on", "no",
                                           "yes",   "0",    "1",   NULL};

#define INTEGER(usual, minimum, maximum, slider) \
  LTS_KNOB_TYPE_INTEGER, usual, minimum, maximum, slider
#define THRESHOLD(usual, slider) INTEGER(usual, G_MININT32, G_MAXINT32, slider)
#define FACTOR(usual, slider) LTS_KNOB_TYPE_REAL, usual, 0, 1e9, slider
#define SWITCH(usual) LTS_KNOB_TYPE_SWITCH, usual, 0, 1, 1
#define CHOICE(words) \
  LTS_KNOB_TYPE_CHOICE, 0, 0, G_N_ELEMENTS(words) - 2, G_N_ELEMENTS(words) - 2, words

/* In the order of LtsKnob. */
static const LtsKnobInfo knobs[] = {
    {"import-instr-limit",
     N_("A function of at most this many instructions is imported into a module that calls it."),
     LTS_KNOB_GROUP_IMPORT, INTEGER(100, 0, G_MAXUINT32, 500)},
    {"import-instr-evolution-factor",
     N_("Multiplies the import limit at each further step along a chain of calls."),
     LTS_KNOB_GROUP_IMPORT, FACTOR(0.7, 1)},
    {"import-hot-evolution-factor",
     N_("Multiplies the import limit at each further step along a chain of hot calls."),
     LTS_KNOB_GROUP_IMPORT, FACTOR(1, 1)},
    {"import-hot-multiplier",
     N_("Multiplies the import limit for a call that a profile shows hot."), LTS_KNOB_GROUP_IMPORT,
     FACTOR(10, 100)},
    {"import-critical-multiplier",
     N_("Multiplies the import limit for a call that was inlined in a sampled program."),
     LTS_KNOB_GROUP_IMPORT, FACTOR(100, 500)},
    {"import-cold-multiplier",
     N_("Multiplies the import limit for a call that a profile shows cold."), LTS_KNOB_GROUP_IMPORT,
     FACTOR(0, 1)},
    {"disable-thinlto-funcattrs",
     N_("Stops the thin link from inferring nounwind and norecurse across modules."),
     LTS_KNOB_GROUP_IMPORT, SWITCH(1)},
    {"inline-threshold", N_("A call is inlined if its cost is below this, plus bonuses."),
     LTS_KNOB_GROUP_INLINE, THRESHOLD(225, 1000)},
    {"inlinehint-threshold", N_("The inline threshold for a function that is declared inline."),
     LTS_KNOB_GROUP_INLINE, THRESHOLD(325, 1500)},
    {"inlinecold-threshold", N_("The inline threshold for a function that is cold."),
     LTS_KNOB_GROUP_INLINE, THRESHOLD(45, 500)},
    {"hot-callsite-threshold", N_("The inline threshold for a call that a profile shows hot."),
     LTS_KNOB_GROUP_INLINE, THRESHOLD(3000, 10000)},
    {"inline-cold-callsite-threshold",
     N_("The inline threshold for a call that is rarely reached."), LTS_KNOB_GROUP_INLINE,
     THRESHOLD(45, 500)},
    {"enable-ipra", N_("Lets a caller keep values in the registers that its callee leaves alone."),
     LTS_KNOB_GROUP_CODEGEN, SWITCH(0)},
    {"lto-O", N_("The optimization level at link time."), LTS_KNOB_GROUP_LINK, INTEGER(2, 0, 3, 3)},
    {"gc-sections", N_("Drops the functions and data that nothing in the program refers to."),
     LTS_KNOB_GROUP_LINK, SWITCH(0)},
    {"icf", N_("Folds identical functions; “safe” spares those whose address may be compared."),
     LTS_KNOB_GROUP_LINK, CHOICE(icf_choices)},
    {"partitions", N_("How many parts the partitioned mode divides the program into."),
     LTS_KNOB_GROUP_PARTITION, INTEGER(8, 1, 4096, 64)},
    {"partition-strategy", N_("How the partitioned mode assigns code to parts."),
     LTS_KNOB_GROUP_PARTITION, CHOICE(strategy_choices)},
};
G_STATIC_ASSERT(G_N_ELEMENTS(knobs) == LTS_N_KNOBS);

const LtsKnobInfo *lts_knob_get_info(LtsKnob knob) {
  g_assert(knob < LTS_N_KNOBS);
  return &knobs[knob];
}

gboolean lts_knob_find(const char *name, LtsKnob *knob) {
  for (LtsKnob candidate = 0; candidate < LTS_N_KNOBS; candidate++)
    if (g_ascii_strcasecmp(knobs[candidate].name, name) == 0) {
      *knob = candidate;
      return TRUE;
    }
  return FALSE;
}

/* The number that `text` was meant to be: "0,7" is 0.7, "1,000" is 1000, "50k" starts with 50. */
static double guess_number(const LtsKnobInfo *info, const char *text) {
  g_autoptr(GString) repaired = g_string_new(text);
  const char *comma = strrchr(text, ',');
  gboolean groups_digits = info->type == LTS_KNOB_TYPE_INTEGER && comma && strlen(comma) == 4;
  g_string_replace(repaired, ",", groups_digits ? "" : ".", 0);
  g_string_replace(repaired, "_", "", 0);
  char *end = NULL;
  double value = g_ascii_strtod(repaired->str, &end);
  if (end == repaired->str || isnan(value))
    return info->usual;
  if (info->type == LTS_KNOB_TYPE_INTEGER)
    value = round(value);
  return CLAMP(value, info->minimum, info->maximum);
}

static gboolean parse_number(LtsKnob knob, const char *text, double *value, GError **error) {
  const LtsKnobInfo *info = &knobs[knob];
  gboolean whole = info->type == LTS_KNOB_TYPE_INTEGER;
  const char *number = text;
  if (knob == LTS_KNOB_LTO_O) {
    number += g_str_has_prefix(number, "-O");
    number += g_ascii_toupper(*number) == 'O';
  }
  char *end = NULL;
  *value = g_ascii_strtod(number, &end) + 0.0; /* The sum turns -0 into 0. */
  gboolean is_number =
      end != number && *end == '\0' && isfinite(*value) && (!whole || *value == floor(*value));
  if (is_number && *value >= info->minimum && *value <= info->maximum)
    return TRUE;

  g_autofree char *guess = lts_knob_format_value(knob, guess_number(info, number));
  if (is_number)
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("%s takes %.0f to %.0f, not “%s”; did you mean “%s”?"), info->name,
                    info->minimum, info->maximum, text, guess);
  return lts_fail(error, LTS_ERROR_USAGE,
                  whole ? _("%s takes a whole number, not “%s”; did you mean “%s”?")
                        : _("%s takes a number with a decimal point, not “%s”; did you mean “%s”?"),
                  info->name, text, guess);
}

gboolean lts_knob_parse_value(LtsKnob knob, const char *text, double *value, GError **error) {
  const LtsKnobInfo *info = lts_knob_get_info(knob);
  g_autofree char *trimmed = g_strstrip(g_strdup(text));
  gboolean is_switch = info->type == LTS_KNOB_TYPE_SWITCH;
  if (!is_switch && info->type != LTS_KNOB_TYPE_CHOICE)
    return parse_number(knob, trimmed, value, error);
  guint position;
  if (!lts_choose_word(trimmed, is_switch ? switch_words : info->choices, &position, error)) {
    g_prefix_error(error, "%s: ", info->name);
    return FALSE;
  }
  *value = is_switch ? position % 2 : position;
  return TRUE;
}

/* The base that LLVM sees in a whole number, or 10. Moves `digits` past its mark. */
static guint take_base(const char **digits) {
  static const struct {
    const char *mark;
    guint base;
  } marks[] = {{"0x", 16}, {"0X", 16}, {"0b", 2}, {"0B", 2}, {"0o", 8}, {"0", 8}};
  for (gsize i = 0; i < G_N_ELEMENTS(marks); i++)
    if (g_str_has_prefix(*digits, marks[i].mark) && (*digits)[strlen(marks[i].mark)]) {
      *digits += strlen(marks[i].mark);
      return marks[i].base;
    }
  return 10;
}

gboolean lts_knob_parse_option(LtsKnob knob, const char *text, double *value, GError **error) {
  const LtsKnobInfo *info = lts_knob_get_info(knob);
  if (info->type == LTS_KNOB_TYPE_SWITCH && *text == '\0')
    text = "true";
  /* lld reads its own options in base 10. */
  if (info->type != LTS_KNOB_TYPE_INTEGER || info->group == LTS_KNOB_GROUP_LINK)
    return lts_knob_parse_value(knob, text, value, error);
  gboolean is_negative = *text == '-';
  const char *digits = text + is_negative;
  guint base = take_base(&digits);
  guint64 size;
  if (!g_ascii_string_to_unsigned(digits, base, 0, G_MAXUINT64, &size, NULL))
    return lts_fail(error, LTS_ERROR_USAGE, _("%s takes a whole number, not “%s”"), info->name,
                    text);
  g_autofree char *decimal = g_strdup_printf("%s%" G_GUINT64_FORMAT, is_negative ? "-" : "", size);
  return lts_knob_parse_value(knob, decimal, value, error);
}

char *lts_knob_format_value(LtsKnob knob, double value) {
  const LtsKnobInfo *info = lts_knob_get_info(knob);
  if (info->type == LTS_KNOB_TYPE_SWITCH)
    return g_strdup(switch_words[value != 0]);
  if (info->type == LTS_KNOB_TYPE_CHOICE)
    return g_strdup(info->choices[(int)value]);
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  return g_strdup(g_ascii_formatd(text, sizeof text, "%.15g", value));
}

char *lts_knob_dup_assignment(LtsKnob knob, double value) {
  g_autofree char *text = lts_knob_format_value(knob, value);
  return g_strconcat(lts_knob_get_info(knob)->name, "=", text, NULL);
}
