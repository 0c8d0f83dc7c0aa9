#include "core/capture/snapshot/link-failure.h"

#include "core/base/i18n.h"
#include "core/capture/snapshot/survey.h"

#include <string.h>

#define ERROR_MARK "ld.lld: error: "
#define PRODUCER_MARK "Producer: 'LLVM"

typedef struct {
  const char *sign;
  LtsError code; /* LTS_ERROR_TOOL where lld has named the cause itself. */
  const char *remedy;
} Advice;

static const Advice advice[] = {
    {" is incompatible with ", LTS_ERROR_UNSUPPORTED,
     N_("That file is for another architecture, and ltoscope builds only for x86-64. Compile it "
        "for x86_64-linux-gnu.")},
    {"duplicate symbol: ", LTS_ERROR_TOOL,
     N_("Define the symbol in one of these files only, or make it static.")},
    {"undefined symbol: ", LTS_ERROR_TOOL,
     N_("Define the symbol, or add the file or library that does to the link and record it "
        "again.")},
    {"unable to find library ", LTS_ERROR_TOOL,
     N_("Build or install the library, or add its folder to the link with -L and record it "
        "again.")},
    {"unknown argument ", LTS_ERROR_UNSUPPORTED,
     N_("ltoscope links with lld, which lacks this option. Take it out of the link and record "
        "again.")},
};

static void append(GError **error, LtsError code, const char *sentences) {
  g_autoptr(GError) terse = g_steal_pointer(error);
  lts_fail(error, code, "%s\n%s", terse->message, sentences);
}

static gboolean is_from_newer_llvm(const char *message) {
  const char *producer = strstr(message, PRODUCER_MARK);
  return producer && g_ascii_strtoull(producer + strlen(PRODUCER_MARK), NULL, 10) >
                         g_ascii_strtoull(LTS_LLVM_VERSION, NULL, 10);
}

/* lld begins so when it cannot read a file: `a.o: …`, `lib.a(a.o): …` or `a.o:1: …`. A complaint
 * about a place in the code has a parenthesis after the colon. */
static const LtsInput *find_unreadable(const char *message, GPtrArray *inputs) {
  const char *subject = strstr(message, ERROR_MARK);
  if (!subject || strstr(subject, ":("))
    return NULL;
  subject += strlen(ERROR_MARK);
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    gsize length = strlen(input->path);
    if (strncmp(subject, input->path, length) == 0 &&
        (subject[length] == ':' || subject[length] == '('))
      return input;
  }
  return NULL;
}

static void add_remedy(GPtrArray *inputs, const LtsSurvey *survey, GError **error) {
  const char *message = (*error)->message;
  const LtsInput *unreadable = find_unreadable(message, inputs);
  if (is_from_newer_llvm(message)) {
    append(error, LTS_ERROR_UNSUPPORTED,
           _("That bitcode is from a newer LLVM than ltoscope’s. Compile it with clang-22 or an "
             "older clang."));
  } else if (survey->merged_object && strstr(message, survey->merged_object)) {
    append(error, LTS_ERROR_UNSUPPORTED,
           _("That file holds several bitcode files end to end, as when GNU ld merges fat objects "
             "with -r, and lld reads only one. Link the objects that it was made from, or put them "
             "in an archive."));
  } else if (unreadable) {
    append(error, LTS_ERROR_INPUT,
           unreadable->kind == LTS_INPUT_OTHER
               ? _("That file is not an object, a library or a valid linker script. If it is "
                   "truncated or damaged, build it again.")
               : _("That file is truncated or damaged. Compile it again."));
  } else {
    for (gsize i = 0; i < G_N_ELEMENTS(advice); i++) {
      if (strstr(message, advice[i].sign)) {
        append(error, advice[i].code, _(advice[i].remedy));
        return;
      }
    }
  }
}

void lts_link_failure_explain(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                              GError **error) {
  if (!error || !g_error_matches(*error, LTS_ERROR, LTS_ERROR_TOOL))
    return;
  g_auto(LtsSurvey) survey = {0};
  for (guint i = 0; i < inputs->len; i++)
    lts_survey_add_input(&survey, inputs->pdata[i], cache);
  g_autoptr(GError) cause = NULL;
  if (lts_survey_check(&survey, recipe, &cause))
    add_remedy(inputs, &survey, error);
  else
    append(error, cause->code, cause->message);
}
