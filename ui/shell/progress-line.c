#include "ui/shell/progress-line.h"

#include "ui/widgets/widgets.h"

struct _LtsProgressLine {
  GtkBox parent;
  LtsActivity *activity;
  GtkWidget *spinner;
  GtkWidget *label;
  GtkWidget *bar;
};

G_DEFINE_FINAL_TYPE(LtsProgressLine, lts_progress_line, GTK_TYPE_BOX)

static void update(LtsProgressLine *self) {
  gtk_widget_set_visible(GTK_WIDGET(self), lts_activity_is_busy(self->activity));
  if (!lts_activity_is_busy(self->activity))
    return;
  double fraction;
  g_autofree char *text = lts_activity_describe(self->activity, &fraction);
  lts_label_set(self->label, text);
  gtk_widget_set_visible(self->spinner, fraction < 0);
  gtk_widget_set_visible(self->bar, fraction >= 0);
  gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->bar), CLAMP(fraction, 0, 1));
}

static void cancel(GtkWidget *widget, const char *action, GVariant *parameter) {
  lts_activity_cancel(LTS_PROGRESS_LINE(widget)->activity);
}

static void finalize(GObject *object) {
  g_object_unref(LTS_PROGRESS_LINE(object)->activity);
  G_OBJECT_CLASS(lts_progress_line_parent_class)->finalize(object);
}

static void lts_progress_line_class_init(LtsProgressLineClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "progress.cancel", NULL, cancel);
}

static void lts_progress_line_init(LtsProgressLine *self) {
  GtkWidget *line = GTK_WIDGET(self);
  gtk_box_set_spacing(GTK_BOX(self), 12);
  self->label = lts_add_filling(line, lts_label_new(NULL, "numeric"));
  self->spinner = lts_add(line, g_object_new(GTK_TYPE_SPINNER, "spinning", TRUE, NULL));
  self->bar = lts_add(line, g_object_new(GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER,
                                         "width-request", 220, NULL));
  lts_widget_label(self->bar, _("Progress"));
  lts_add(line, lts_button_new(_("Cancel"), "progress.cancel"));
  lts_widget_add_shortcut(line, "<Shift>Escape", "progress.cancel");
}

GtkWidget *lts_progress_line_new(LtsActivity *activity) {
  LtsProgressLine *self = g_object_new(LTS_TYPE_PROGRESS_LINE, NULL);
  self->activity = g_object_ref(activity);
  g_signal_connect_object(activity, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  update(self);
  return GTK_WIDGET(self);
}
