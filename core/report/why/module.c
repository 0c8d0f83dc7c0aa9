/* What became of one module, for the window's inspector. */
#include "core/report/why/answer.h"

#include "core/base/order.h"
#include "core/report/build/rebuilds.h"

#define LARGEST_SHOWN 12

static int by_bytes(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsEmitted *)b)->bytes, ((const LtsEmitted *)a)->bytes);
}

static void add_largest(LtsDoc *document, const LtsScene *scene, const LtsOutcome *outcome) {
  g_autoptr(GArray) emitted = g_array_copy(outcome->emitted);
  g_array_sort(emitted, by_bytes);
  LtsDoc *table =
      lts_doc_table(lts_doc_section(document, NULL, _("Largest Functions")), NULL, "", "");
  for (guint i = 0; i < emitted->len && table->children->len < LARGEST_SHOWN; i++) {
    const LtsEmitted *function = &g_array_index(emitted, LtsEmitted, i);
    LtsSymbolId symbol = lts_index_find_symbol(scene->index, function->guid);
    if (function->is_function && symbol != LTS_NONE)
      lts_doc_row(table, lts_bytes(NULL, (gint64)function->bytes),
                  lts_symbol(NULL, scene->names, symbol));
  }
}

LtsDoc *lts_report_module(const LtsScene *scene, LtsModuleId module, const LtsOutcome *outcome) {
  const LtsSummary *summary = &scene->index->modules[module].summary;
  const LtsBackendResult *backend = &scene->run->backends[module];
  LtsDoc *document = lts_doc_section(NULL, NULL, NULL);
  lts_doc_say(document, _("Source"), "{}", lts_text(NULL, summary->source_file));
  lts_doc_say(document, _("Definitions"), "{}", lts_count(NULL, summary->n_defs));
  lts_doc_say(document, _("Imports"), "{}",
              lts_count(NULL, scene->run->link->imports[module].n_imported));
  if (backend->leader != module) {
    lts_doc_say(document, _("Merged into"), "{}", lts_module(NULL, scene->index, backend->leader));
    return document;
  }
  lts_doc_say(document, _("Code"), "{}", lts_bytes(NULL, (gint64)outcome->text_bytes));
  g_autofree char *reason = lts_report_dup_reason(scene->run, scene->names, module);
  lts_doc_say(document, backend->reused ? _("Reused") : _("Compiled"), "{}",
              lts_text(NULL, reason));
  add_largest(document, scene, outcome);
  return document;
}
