#include "core/export/decision-csv.h"

#include <string.h>

#define ROWS_AT_ONCE 4096

static const char *const headings[] = {
    [LTS_DECISIONS_IMPORTS] =
        "symbol,caller,module,reason,source_module,imported,size,threshold\r\n",
    [LTS_DECISIONS_INLINES] =
        "callee,caller,module,reason,file,inlined,cost,threshold,cost_is_partial,line\r\n",
};

typedef struct {
  GString *text;
  LtsDecisionKind kind;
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
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    add_text(csv, texts[i]);
  g_string_append_printf(csv, "%d,", decision->taken);
  if (decision->has_amount)
    g_string_append_printf(csv, "%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT, decision->amount,
                           decision->threshold);
  else
    g_string_append_c(csv, ',');
  if (writer->kind == LTS_DECISIONS_INLINES)
    g_string_append_printf(csv, ",%d,", decision->is_partial);
  if (decision->line)
    g_string_append_printf(csv, "%u", decision->line);
  g_string_append(csv, "\r\n");
}

static gboolean write_rows(LtsDecisionList *list, LtsDecisionKind kind, GOutputStream *stream,
                           GCancellable *cancellable, GError **error) {
  g_autoptr(GString) text = g_string_new(headings[kind]);
  guint length = lts_decision_list_get_length(list);
  for (guint first = 0; first == 0 || first < length; first += ROWS_AT_ONCE) {
    if (!lts_decision_list_read(list, first, MIN(ROWS_AT_ONCE, length - first), add_row,
                                &(Writer){text, kind}, error) ||
        !g_output_stream_write_all(stream, text->str, text->len, NULL, cancellable, error))
      return FALSE;
    g_string_truncate(text, 0);
  }
  return TRUE;
}

gboolean lts_decisions_save_csv(const char *workspace, const LtsDecisionQuery *query,
                                const char *path, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsDecisionList) list = lts_decision_list_open(workspace, query, cancellable, error);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileOutputStream) stream =
      list ? g_file_replace(file, NULL, FALSE, G_FILE_CREATE_NONE, cancellable, error) : NULL;
  if (!stream)
    return FALSE;
  if (write_rows(list, query->kind, G_OUTPUT_STREAM(stream), cancellable, error))
    return g_output_stream_close(G_OUTPUT_STREAM(stream), cancellable, error);
  /* A close that is cancelled leaves the old file as it was. */
  g_autoptr(GCancellable) abandon = g_cancellable_new();
  g_cancellable_cancel(abandon);
  g_output_stream_close(G_OUTPUT_STREAM(stream), abandon, NULL);
  return FALSE;
}
