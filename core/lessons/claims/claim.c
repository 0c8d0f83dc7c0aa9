#include "core/lessons/claims/claim.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/nearest.h"

#include <string.h>

#define SPACES " \t"

/* In the order of LtsVerb. The form is for people, and is what the parser follows. */
static const struct {
  const char *name;
  const char *form;
} verbs[] = {
    {"imported", "NAME [MODULE]"},
    {"inlined", "NAME [CALLER]"},
    {"emitted", "NAME"},
    {"live", "NAME"},
    {"internalized", "NAME"},
    {"hot", "NAME"},
    {"ir", "NAME TEXT"},
    {"assembly", "NAME TEXT"},
    {"size", "NAME NUMBER"},
    {"threshold", "NAME MODULE NUMBER"},
    {"cost", "NAME CALLER NUMBER"},
    {"bytes", "NAME NUMBER"},
    {"copies", "NAME NUMBER"},
    {"copy-bytes", "NAME NUMBER"},
    {"stale", "NAME"},
    {"rebuilt", "MODULE"},
    {"smallest", "KNOB NUMBER CLAIM"},
    {"prints", "TEXT"},
    {"culprit", "NAME"},
};
G_STATIC_ASSERT(G_N_ELEMENTS(verbs) == LTS_VERB_CULPRIT + 1);

void lts_claim_free(LtsClaim *claim) {
  g_free(claim->symbol);
  g_free(claim->caller);
  g_free(claim->module);
  g_free(claim->text);
  g_free(claim->number);
  g_clear_pointer(&claim->inner, lts_claim_free);
  g_free(claim);
}

/* Moves past what it returns: a word, or all that is left. */
static char *take(const char **text, gboolean all) {
  gsize length = all ? strlen(*text) : strcspn(*text, SPACES);
  char *word = g_strndup(*text, length);
  *text += length + strspn(*text + length, SPACES);
  return word;
}

static gboolean is_number(const char *word) {
  return g_regex_match_simple("^[<>]?-?[0-9]{1,10}$", word, 0, 0);
}

static gboolean read_operand(LtsClaim *claim, const char *kind, const char **text) {
  g_autofree char *word = take(text, strstr(kind, "TEXT") != NULL);
  if (!*word)
    return *kind == '[';
  if (strstr(kind, "KNOB"))
    return lts_knob_find(word, &claim->knob) &&
           lts_knob_get_info(claim->knob)->type == LTS_KNOB_TYPE_INTEGER;
  char **operand = strstr(kind, "NAME")     ? &claim->symbol
                   : strstr(kind, "CALLER") ? &claim->caller
                   : strstr(kind, "MODULE") ? &claim->module
                   : strstr(kind, "TEXT")   ? &claim->text
                                            : &claim->number;
  *operand = g_steal_pointer(&word);
  /* A listing contains many texts, so none of them is the answer. */
  if (g_str_equal(*operand, "?") && (operand != &claim->text || claim->verb == LTS_VERB_PRINTS))
    claim->blank = operand;
  return operand != &claim->number || claim->blank == operand || is_number(*operand);
}

static LtsClaim *parse(const char *whole, gboolean is_inner, GError **error) {
  g_autoptr(LtsClaim) claim = g_new0(LtsClaim, 1);
  const char *text = whole;
  g_autofree char *verb = take(&text, FALSE);
  claim->is_denied = g_ascii_strcasecmp(verb, "not") == 0;
  g_autofree char *denied = claim->is_denied ? take(&text, FALSE) : NULL;
  const char *names[G_N_ELEMENTS(verbs) + 1] = {0};
  for (guint i = 0; i < (is_inner ? LTS_VERB_COPIES : G_N_ELEMENTS(verbs)); i++)
    names[i] = verbs[i].name;
  if (!lts_choose_word(denied ? denied : verb, names, &claim->verb, error))
    return NULL;
  g_auto(GStrv) kinds = g_strsplit(verbs[claim->verb].form, " ", -1);
  gboolean fits = TRUE;
  for (GStrv kind = kinds; fits && *kind; kind++) {
    if (!g_str_equal(*kind, "CLAIM"))
      fits = read_operand(claim, *kind, &text);
    else if ((claim->inner = parse(text, TRUE, error)))
      text = "";
    else
      return NULL;
  }
  if (fits && !*text && !(claim->inner && (claim->inner->blank || strchr("<>", *claim->number))))
    return g_steal_pointer(&claim);
  lts_fail(error, LTS_ERROR_INPUT, _("“%s” is no claim: write “%s %s”"), whole,
           verbs[claim->verb].name, verbs[claim->verb].form);
  return NULL;
}

LtsClaim *lts_claim_parse(const char *text, GError **error) {
  return parse(text, FALSE, error);
}

/* "1,024 bytes" is 1024. NULL if it is no whole number. */
static char *dup_number(const char *answer) {
  g_autoptr(GString) plain = g_string_new(answer);
  g_string_replace(plain, "−", "-", 0);
  g_auto(GStrv) parts = g_regex_split_simple(
      "^\\+?(-?(?:[0-9]{1,3}(?:[,.][0-9]{3}){1,2}|[0-9]{1,10}))\\s*(?:[Bb]|\\pL{3,})?\\.?$",
      plain->str, 0, 0);
  if (g_strv_length(parts) != 3)
    return NULL;
  g_auto(GStrv) groups = g_strsplit_set(parts[1], ",.", -1);
  return g_strjoinv("", groups);
}

gboolean lts_claim_fill(LtsClaim *claim, const char *answer, GError **error) {
  if (!claim->blank)
    return TRUE;
  g_autofree char *typed = g_strstrip(g_strdelimit(g_utf8_make_valid(answer, -1), "`", ' '));
  if (!*typed)
    return lts_fail(error, LTS_ERROR_USAGE, _("Type an answer first."));
  if (claim->blank != &claim->text && g_str_has_suffix(typed, "()"))
    typed[strlen(typed) - 2] = '\0';
  char *operand = claim->blank == &claim->number ? dup_number(typed) : g_strdup(typed);
  if (!operand)
    return lts_fail(error, LTS_ERROR_USAGE, _("The answer is a whole number."));
  g_free(*claim->blank);
  *claim->blank = operand;
  return TRUE;
}

gboolean lts_claim_admits(const LtsClaim *claim, gint64 value) {
  char relation = *claim->number;
  gint64 number = g_ascii_strtoll(claim->number + (relation == '<' || relation == '>'), NULL, 10);
  return relation == '<' ? value < number : relation == '>' ? value > number : value == number;
}
