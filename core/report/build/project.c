#include "core/report/build/project.h"

#include "core/report/build/run.h"

static LtsRunInfo *load_part(LtsStore *store, gint64 run, const char *name, GError **error) {
  lts_store_narrow(store, name);
  LtsRunInfo *part = lts_store_load_run_info(store, run, error);
  lts_store_narrow(store, NULL);
  return part;
}

static LtsDoc *add_sizes(LtsDoc *table, LtsField name, const LtsRunInfo *info) {
  g_autofree char *reused = g_strdup_printf("%u/%u", info->n_reused, info->n_modules);
  return lts_doc_row(table, name, lts_count(NULL, (gint64)info->text_bytes),
                     lts_count(NULL, (gint64)info->data_bytes),
                     lts_count(NULL, lts_run_info_get_bss(info)),
                     lts_figure(NULL, info->n_reused, reused, NULL));
}

LtsDoc *lts_report_project_run(LtsStore *store, const LtsRunInfo *whole, GError **error) {
  g_autoptr(LtsDoc) doc = lts_doc_section(NULL, NULL, NULL);
  lts_report_run_data(doc, whole);
  lts_doc_say(doc, NULL,
              lts_plural("Run {}: {} link, in {}.", "Run {}: {} links, in {}.", whole->n_parts),
              lts_id(NULL, whole->id), lts_count(NULL, whole->n_parts),
              lts_seconds(NULL, whole->usage.wall_seconds));
  LtsDoc *table = lts_doc_table(doc, "targets", _("Link"), "text", "data", "bss", _("Reused"));
  g_auto(GStrv) names = lts_store_list_parts(store, whole->id);
  for (GStrv name = names; *name; name++) {
    g_autoptr(LtsRunInfo) part = load_part(store, whole->id, *name, error);
    if (!part)
      return NULL;
    lts_report_run_data(add_sizes(table, lts_code("target", *name), part), part);
  }
  lts_doc_only(add_sizes(table, lts_text(NULL, _("Total")), whole), LTS_IN_WORDS);
  return g_steal_pointer(&doc);
}

/* A link that a run lacks counts as empty. */
static LtsDoc *add_change(LtsDoc *table, LtsField name, const LtsRunInfo *before,
                          const LtsRunInfo *after) {
  static const LtsRunInfo nothing;
  const LtsRunInfo *from = before ? before : &nothing, *to = after ? after : &nothing;
  return lts_doc_row(
      table, name, lts_measured("text_before", before ? (gint64)from->text_bytes : -1),
      lts_measured("text_after", after ? (gint64)to->text_bytes : -1),
      lts_change("text_change", (gint64)(to->text_bytes - from->text_bytes)),
      before ? lts_growth("text_growth", (double)from->text_bytes, (double)to->text_bytes)
             : lts_missing("text_growth"),
      lts_change("data_change", (gint64)(to->data_bytes - from->data_bytes)),
      lts_change("bss_change", lts_run_info_get_bss(to) - lts_run_info_get_bss(from)));
}

static const char *const verdicts[][2] = {
    {"passed", N_("passed")}, {"unjudged", N_("not judged")}, {"failed", N_("failed")}};

static void add_verdict(LtsDoc *row, guint verdict) {
  lts_doc_append(row, NULL, lts_word("verdict", verdicts[verdict][0], _(verdicts[verdict][1])));
  lts_doc_toned(row, verdict ? LTS_TONE_BAD : LTS_TONE_PLAIN);
}

LtsDoc *lts_report_project_change(LtsStore *store, const LtsRunInfo *before,
                                  const LtsRunInfo *after, GStrv names, GPtrArray *failures) {
  g_autofree char *first = g_strdup_printf(_("Run %d"), (int)before->id);
  g_autofree char *second = g_strdup_printf(_("Run %d"), (int)after->id);
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL);
  lts_report_run_data(lts_doc_section(doc, "before", NULL), before);
  lts_report_run_data(lts_doc_section(doc, "after", NULL), after);
  LtsDoc *table = lts_doc_table(doc, "targets", _("Text of"), first, second, _("Change"), "",
                                "data", "bss", failures ? _("Gate") : NULL);
  guint worst = 0;
  for (guint i = 0; names[i]; i++) {
    g_autoptr(LtsRunInfo) from = load_part(store, before->id, names[i], NULL);
    g_autoptr(LtsRunInfo) to = load_part(store, after->id, names[i], NULL);
    LtsDoc *row = add_change(table, lts_code("target", names[i]), from, to);
    const GError *failure = failures ? failures->pdata[i] : NULL;
    guint verdict = (failure != NULL) + g_error_matches(failure, LTS_ERROR, LTS_ERROR_CHECK);
    worst = MAX(worst, verdict);
    if (failures)
      add_verdict(row, verdict);
  }
  LtsDoc *total = add_change(table, lts_text(NULL, _("Total")), before, after);
  lts_doc_only(total, LTS_IN_WORDS);
  LtsDoc *apart = lts_doc_only(lts_doc_table(doc, NULL, ""), LTS_IN_JSON);
  lts_doc_keyed(add_change(apart, lts_missing(NULL), before, after), "total");
  if (failures) {
    add_verdict(total, worst);
    lts_doc_section(doc, "gate", NULL, lts_text("verdict", verdicts[worst][0]));
  }
  return doc;
}
