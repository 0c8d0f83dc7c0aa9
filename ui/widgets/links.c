#include "ui/widgets/links.h"

#include "ui/widgets/widgets.h"

GtkWidget *lts_link_to(GtkWidget *actionable, LtsSelection selection) {
  gtk_actionable_set_action_target(GTK_ACTIONABLE(actionable), "(uuu)", selection.symbol,
                                   selection.caller, selection.module);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(actionable), "session.select");
  return actionable;
}

static GtkWidget *new_button(GtkWidget *label, const char *classes) {
  return lts_widget_style(g_object_new(GTK_TYPE_BUTTON, "child", label, "halign", GTK_ALIGN_START,
                                       "valign", GTK_ALIGN_CENTER, NULL),
                          classes);
}

GtkWidget *lts_link_new(const char *text, LtsSelection selection) {
  GtkWidget *button = new_button(lts_label_new(text, NULL), "flat name-link");
  return lts_link_to(button, selection);
}

GtkWidget *lts_assign_button_new(const char *label, const char *const *assignments) {
  g_autofree char *assignment = g_strjoinv(", ", (GStrv)assignments);
  GtkWidget *text = lts_label_new(label, NULL);
  if (!label)
    lts_label_printf(text, _("Flip it: %s"), assignment);
  GtkWidget *button = new_button(text, label ? "small" : "small assign");
  lts_tooltip_set(button, assignment);
  gtk_actionable_set_action_target_value(GTK_ACTIONABLE(button),
                                         g_variant_new_bytestring_array(assignments, -1));
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "session.assign");
  return button;
}
