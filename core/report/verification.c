#include "core/report/verification.h"

#include "core/report/run.h"

LtsDoc *lts_report_verification(const LtsRun *run, const LtsVerification *result) {
  const char *own_linker = run->recipe->linker_version;
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL,
                                lts_flag("equal", !result->module && !result->program_difference),
                                lts_flag("without_debug_info", FALSE));
  LtsDoc *lld = lts_doc_section(doc, "lld", NULL);
  lts_doc_say(lld, NULL, _("Linked again with “{version}”."),
              lts_text("version", result->linker_version));
  lts_report_usage_data(lld, &result->linker);
  if (*own_linker && !g_str_equal(own_linker, result->linker_version))
    lts_doc_say(doc, NULL, _("Your build links with “{}”, which was not run."),
                lts_text(NULL, own_linker));
  lts_doc_say(doc, NULL,
              lts_plural("Run {run}: {equal_objects} of {objects} object equals lld's.",
                         "Run {run}: {equal_objects} of {objects} objects equal lld's.",
                         result->n_objects),
              lts_id("run", run->info->id), lts_count("objects", result->n_objects),
              lts_count("equal_objects", result->n_equal));
  lts_doc_say(doc, NULL,
              result->module ? _("The first difference is in {module}: {object_difference}.")
                             : NULL,
              lts_module_named("module", result->module),
              lts_text("object_difference", result->object_difference));
  lts_doc_say(doc, NULL,
              result->program_difference ? _("The programs differ: {program_difference}.")
                                         : _("The programs are equal."),
              lts_text("program_difference", result->program_difference));
  return doc;
}
