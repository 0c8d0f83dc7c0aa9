#include "core/export/decision-csv.h"

#include "core/base/output.h"

#include <string.h>

#define ROWS_AT_ONCE 4096

static const char *const headings[] = {
    [LTS_DECISIONS_IMPORTS] =
        "symbol,caller,module,reason,source_module,imported,size,threshold\r\n",
    [LTS_DECISIONS_INLINES] =
        "callee,caller,module,reason,file,inlined,cost,threshold,cost_is_partial,line\r\n",
};

static const char *const parts[] = {"callee", "caller", "module", "reason", "place"};

typedef struct {
  GString *text;
  const LtsDecisionQuery *query;
} Writer;

static void add_text(GString *csv, const char *text) {
  /* A spreadsheet would run a cell that starts like a formula. */
  g_string_append(csv, *text && strchr("=+-@\t\r", *text) ? "\"'" : "\"");
  for (; *text; text++)
    g_string_append_len(csv, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
  g_string_append(csv, "\",");
}

static void add_row(const LtsListedDecision *decision, gpointer data) {
  const Writer *writer = data;
  GString *csv = writer->text;
  const char *texts[] = {decision->callee, decision->caller, decision->module, decision->reason,
                         decision->place};
  if (lts_decision_query_lists_groups(writer->query)) {
    add_text(csv, texts[writer->query->grouping]);
    g_string_append_printf(csv,
                           "%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT "\r\n",
                           decision->n_taken, decision->n_refused, decision->n_external);
    return;
  }
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    add_text(csv, texts[i]);
  g_string_append_printf(csv, "%d,", decision->taken);
  if (decision->has_amount)
    g_string_append_printf(csv, "%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT, decision->amount,
                           decision->threshold);
  else
    g_string_append_c(csv, ',');
  if (writer->query->kind == LTS_DECISIONS_INLINES)
    g_string_append_printf(csv, ",%d,", decision->is_partial);
  if (decision->line)
    g_string_append_printf(csv, "%u", decision->line);
  g_string_append(csv, "\r\n");
}

gboolean lts_decisions_save_csv(const char *workspace, const LtsDecisionQuery *query,
                                const char *path, GStrv inputs, GCancellable *cancellable,
                                GError **error) {
  g_autoptr(LtsDecisionList) list = lts_decision_list_open(workspace, query, cancellable, error);
  g_autoptr(LtsOutputFile) file = list ? lts_output_file_open(path, 0666, inputs, error) : NULL;
  if (!file)
    return FALSE;
  g_autoptr(GString) text = g_string_new(headings[query->kind]);
  if (lts_decision_query_lists_groups(query))
    g_string_printf(text, "%s,done,refused,external\r\n", parts[query->grouping]);
  guint length = lts_decision_list_get_length(list);
  for (guint first = 0; first == 0 || first < length; first += ROWS_AT_ONCE) {
    if (!lts_decision_list_read(list, first, MIN(ROWS_AT_ONCE, length - first), add_row,
                                &(Writer){text, query}, error) ||
        g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !lts_output_file_write(file, text->str, text->len, error))
      return FALSE;
    g_string_truncate(text, 0);
  }
  return lts_output_file_commit(file, error);
}
