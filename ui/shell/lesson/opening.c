#include "ui/shell/lesson/opening.h"

#include "core/lessons/consent.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widgets.h"

static void open_chosen(gpointer window, const char *const *paths) {
  gtk_widget_activate_action(window, "win.lesson", "^ay", paths[0]);
}

void lts_lesson_choose(GtkWidget *window, const char *action, GVariant *parameter) {
  lts_choose_files(window, LTS_CHOOSE_FILE, _("Open a Lesson"), LTS_LESSON_FILE, open_chosen);
}

static void on_consent(GtkWidget *window, const char *response, GObject *dialog) {
  const LtsLesson *lesson = g_object_get_data(dialog, "lesson");
  g_autoptr(GError) error = NULL;
  if (lts_lesson_trust(lesson, &error))
    open_chosen(window, (const char *[]){lesson->folder});
  else
    lts_dialog_show_error(window, error);
}

void lts_lesson_ask_consent(GtkWidget *window, const LtsLesson *lesson, LtsJob *job) {
  g_autofree char *risks = lts_lesson_dup_risks(lesson);
  g_autofree char *details = g_strjoin("\n", lesson->folder, risks, NULL);
  AdwMessageDialog *dialog = lts_dialog_new(
      window, _("Trust This Lesson?"),
      _("It did not come with ltoscope, and what it runs can do anything that you can."), details);
  g_object_set_data(G_OBJECT(dialog), "lesson", (gpointer)lesson);
  g_object_set_data_full(G_OBJECT(dialog), "job", lts_job_ref(job), (GDestroyNotify)lts_job_unref);
  adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "trust", _("_Trust"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "trust", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response(dialog, "close");
  lts_connect(dialog, "response::trust", G_CALLBACK(on_consent), window);
  gtk_window_present(GTK_WINDOW(dialog));
}
