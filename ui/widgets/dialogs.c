#include "ui/widgets/dialogs.h"

#include "core/base/error.h"
#include "ui/widgets/widgets.h"

static GtkWidget *new_details(const char *details) {
  g_autofree char *valid = g_utf8_make_valid(details, -1);
  GtkWidget *view = g_object_new(GTK_TYPE_TEXT_VIEW, "editable", FALSE, "monospace", TRUE,
                                 "wrap-mode", GTK_WRAP_WORD_CHAR, NULL);
  gtk_text_buffer_set_text(gtk_text_view_get_buffer(GTK_TEXT_VIEW(view)), g_strchomp(valid), -1);
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child",
                      lts_widget_label(lts_widget_style(view, "details"), _("Details")),
                      "has-frame", TRUE, "min-content-height", 200, "width-request", 480, NULL);
}

AdwMessageDialog *lts_dialog_new(gpointer widget, const char *title, const char *text,
                                 const char *details) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
      adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(widget)), title, valid));
  gtk_widget_set_name(GTK_WIDGET(dialog), "dialog");
  if (details && *details)
    adw_message_dialog_set_extra_child(dialog, new_details(details));
  return dialog;
}

void lts_dialog_tell(gpointer widget, const char *title, const char *message) {
  g_auto(GStrv) parts = g_strsplit(message, "\n", 2);
  AdwMessageDialog *dialog =
      lts_dialog_new(widget, title, parts[0] ? parts[0] : "", parts[0] ? parts[1] : NULL);
  adw_message_dialog_add_response(dialog, "close", _("_Close"));
  adw_message_dialog_set_default_response(dialog, "close");
  gtk_window_present(GTK_WINDOW(dialog));
}

void lts_dialog_show_error(gpointer widget, const GError *error) {
  static const char *const titles[] = {
      [LTS_ERROR_USAGE] = N_("That Does Not Work"),
      [LTS_ERROR_INPUT] = N_("A File Cannot Be Used"),
      [LTS_ERROR_UNSUPPORTED] = N_("That Is Not Supported"),
      [LTS_ERROR_TOOL] = N_("A Tool Failed"),
      [LTS_ERROR_WORKSPACE] = N_("The Workspace Cannot Be Used"),
      [LTS_ERROR_NOT_FOUND] = N_("Something Is Missing"),
  };
  gboolean has_title = error->domain == LTS_ERROR && (gsize)error->code < G_N_ELEMENTS(titles);
  lts_dialog_tell(widget, has_title ? _(titles[error->code]) : _("That Failed"), error->message);
}

GStrv lts_files_dup_paths(const GSList *files) {
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  for (; files; files = files->next)
    if (g_file_peek_path(files->data))
      g_strv_builder_add(paths, g_file_peek_path(files->data));
  return g_strv_builder_end(paths);
}

typedef struct {
  GtkWidget *widget;
  LtsChosenFunc func;
} Asking;

static void on_files_chosen(GtkFileChooser *chooser, int response, Asking *asking) {
  g_autoptr(GListModel) chosen = gtk_file_chooser_get_files(chooser);
  g_autoslist(GFile) files = NULL;
  for (guint i = g_list_model_get_n_items(chosen); i-- > 0;)
    files = g_slist_prepend(files, g_list_model_get_item(chosen, i));
  g_auto(GStrv) paths = lts_files_dup_paths(files);
  if (response == GTK_RESPONSE_ACCEPT && paths[0] && gtk_widget_get_root(asking->widget))
    asking->func(asking->widget, (const char *const *)paths);
  g_object_unref(asking->widget);
  g_free(asking);
  g_object_unref(chooser);
}

void lts_choose_files(gpointer widget, LtsChoosing what, const char *title, const char *suggestion,
                      LtsChosenFunc func) {
  GtkFileChooserAction action = what == LTS_CHOOSE_FOLDER ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                : what == LTS_CHOOSE_NEW_FILE ? GTK_FILE_CHOOSER_ACTION_SAVE
                                                              : GTK_FILE_CHOOSER_ACTION_OPEN;
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(gtk_file_chooser_native_new(
      title, GTK_WINDOW(gtk_widget_get_root(widget)), action, NULL, NULL));
  gtk_file_chooser_set_select_multiple(chooser, what == LTS_CHOOSE_FILES);
  if (what == LTS_CHOOSE_NEW_FILE) {
    gtk_file_chooser_set_current_name(chooser, suggestion);
  } else if (suggestion) {
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_add_pattern(filter, suggestion);
    gtk_file_chooser_set_filter(chooser, filter);
  }
  Asking *asking = g_new(Asking, 1);
  *asking = (Asking){g_object_ref(widget), func};
  g_signal_connect(chooser, "response", G_CALLBACK(on_files_chosen), asking);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}
