/* The window in which the inspector shows what the link did to a function's assembly. */
#include "core/analysis/code/listing-text.h"
#include "ui/views/code/pane.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widgets.h"

typedef struct {
  const char *subject;
  const char *titles[2];
  const char *texts[2];
  const char *const *lines[2];
} Pair;

static GStrv make_lines(const char *text, GCancellable *cancellable, GError **error) {
  g_auto(GStrv) raw = lts_text_split_lines(text);
  g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (GStrv line = raw; *line; line++) {
    char *clean = lts_listing_line_clean(*line, TRUE);
    if (clean)
      g_ptr_array_add(lines, clean);
  }
  if (lines->len == 0)
    g_ptr_array_add(lines, g_strconcat("# ", _("No code is left."), NULL));
  return lts_texts_demangle(lines, TRUE, NULL, cancellable, error) ? g_strdupv((GStrv)lines->pdata)
                                                                   : NULL;
}

static gpointer align(LtsJob *job, GError **error) {
  Pair *pair = job->input;
  for (int i = 0; i < 2; i++) {
    pair->lines[i] =
        lts_job_keep(job, make_lines(pair->texts[i], job->cancellable, error), g_strfreev);
    if (!pair->lines[i])
      return NULL;
  }
  return lts_diff_align(pair->lines[0], pair->lines[1], TRUE, job->cancellable, error);
}

static void present(gpointer widget, LtsJob *job) {
  const Pair *pair = job->input;
  if (job->error) {
    lts_dialog_show_error(widget, job->error);
    return;
  }
  GtkWidget *content = lts_vbox_new(0, NULL);
  lts_add(content, adw_header_bar_new());
  lts_add_filling(content,
                  lts_diff_view_new(pair->titles, LTS_LANGUAGE_ASSEMBLY, pair->lines, job->result));
  GtkWidget *window =
      g_object_new(ADW_TYPE_WINDOW, "transient-for", gtk_widget_get_root(widget),
                   "destroy-with-parent", TRUE, "title", pair->subject, "default-width", 1000,
                   "default-height", 600, "content", content, NULL);
  lts_widget_add_shortcut(content, "Escape", "window.close");
  gtk_window_present(GTK_WINDOW(window));
}

void lts_code_panes_present(gpointer widget, const char *subject, const char *const titles[2],
                            const char *const texts[2]) {
  static const LtsJobKind kind = {align, present, LTS_JOB_PLAIN, (GDestroyNotify)g_array_unref};
  Pair *pair = g_new0(Pair, 1);
  LtsJob *job = lts_job_new(widget, &kind, pair);
  pair->subject = lts_job_keep(job, g_utf8_make_valid(subject, -1), g_free);
  for (int i = 0; i < 2; i++) {
    pair->titles[i] = lts_job_keep(job, g_strdup(titles[i]), g_free);
    pair->texts[i] = lts_job_keep(job, g_strdup(texts[i]), g_free);
  }
  lts_job_start(job);
}
