#include "ui/widgets/widgets.h"

/* A widget's data: the text of its tooltip. */
#define TOOLTIP "lts-tooltip"

GtkWidget *lts_named(const char *name, GtkWidget *widget) {
  gtk_widget_set_name(widget, name);
  return widget;
}

GtkWidget *lts_widget_label(GtkWidget *widget, const char *label) {
  g_autofree char *valid = g_utf8_make_valid(label, -1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, valid, -1);
  return widget;
}

void lts_widget_describe(GtkWidget *widget, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, valid,
                                 -1);
}

void lts_signal_new(gpointer class, const char *name, GType argument) {
  g_signal_new(name, G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               argument != G_TYPE_NONE, argument);
}

gpointer lts_connect(gpointer object, const char *signal, GCallback handler, gpointer owner) {
  if (handler)
    g_signal_connect_object(object, signal, handler, owner, G_CONNECT_SWAPPED);
  return object;
}

GtkWidget *lts_widget_style(GtkWidget *widget, const char *classes) {
  g_auto(GStrv) names = g_strsplit(classes ? classes : "", " ", 0);
  for (char **name = names; *name; name++)
    gtk_widget_add_css_class(widget, *name);
  return widget;
}

gpointer lts_widget_listen(GtkWidget *widget, gpointer controller, const char *signal,
                           GCallback handler) {
  g_signal_connect_swapped(controller, signal, handler, widget);
  gtk_widget_add_controller(widget, controller);
  return controller;
}

void lts_widget_add_shortcut(gpointer widget, const char *trigger, const char *action) {
  g_autofree char *name = NULL;
  g_autoptr(GVariant) target = NULL;
  g_action_parse_detailed_name(action, &name, &target, NULL);
  GtkShortcut *shortcut =
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string(trigger), gtk_named_action_new(name));
  gtk_shortcut_set_arguments(shortcut, target);
  GtkEventController *controller = gtk_shortcut_controller_new();
  gtk_shortcut_controller_set_scope(GTK_SHORTCUT_CONTROLLER(controller),
                                    GTK_SHORTCUT_SCOPE_MANAGED);
  gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(controller), shortcut);
  gtk_widget_add_controller(widget, controller);
}

static gboolean show_whole_text(GtkLabel *label, int x, int y, gboolean by_key,
                                GtkTooltip *tooltip) {
  if (!pango_layout_is_ellipsized(gtk_label_get_layout(label)))
    return FALSE;
  gtk_tooltip_set_text(tooltip, gtk_label_get_text(label));
  return TRUE;
}

static GtkWidget *prepare_label(GtkWidget *label) {
  /* A hyphen where a long symbol is broken would read as a part of its name. */
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
  if (gtk_label_get_wrap(GTK_LABEL(label)))
    gtk_label_set_attributes(GTK_LABEL(label), attributes);
  gtk_widget_set_has_tooltip(label, TRUE);
  g_signal_connect(label, "query-tooltip", G_CALLBACK(show_whole_text), NULL);
  return label;
}

GtkWidget *lts_label_new(const char *text, const char *classes) {
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  lts_label_set(label, text);
  return lts_widget_style(prepare_label(label), classes);
}

GtkWidget *lts_paragraph_new(const char *text, const char *classes) {
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                  PANGO_WRAP_WORD_CHAR, NULL);
  lts_label_set(label, text);
  return lts_widget_style(prepare_label(label), classes);
}

void lts_paragraph_limit(GtkWidget *paragraph, int n_lines) {
  g_object_set(paragraph, "lines", n_lines, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
}

void lts_label_set(GtkWidget *label, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
  gtk_label_set_text(GTK_LABEL(label), valid);
}

void lts_label_printf(GtkWidget *label, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  lts_label_set(label, text);
}

static gboolean show_tooltip(GtkWidget *widget, int x, int y, gboolean by_key,
                             GtkTooltip *tooltip) {
  gtk_tooltip_set_text(tooltip, g_object_get_data(G_OBJECT(widget), TOOLTIP));
  return TRUE;
}

/* GTK's own setter asks the X server where the pointer is, and waits for the answer. */
void lts_tooltip_set(GtkWidget *widget, const char *text) {
  if (!g_object_get_data(G_OBJECT(widget), TOOLTIP))
    g_signal_connect(widget, "query-tooltip", G_CALLBACK(show_tooltip), NULL);
  char *valid = g_utf8_make_valid(text ? text : "", -1);
  g_object_set_data_full(G_OBJECT(widget), TOOLTIP, valid, g_free);
  gtk_widget_set_has_tooltip(widget, *valid != '\0');
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, valid,
                                 -1);
}

GtkWidget *lts_hbox_new(int spacing, const char *classes) {
  return lts_widget_style(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, spacing), classes);
}

GtkWidget *lts_vbox_new(int spacing, const char *classes) {
  return lts_widget_style(gtk_box_new(GTK_ORIENTATION_VERTICAL, spacing), classes);
}

GtkWidget *lts_add(GtkWidget *box, GtkWidget *child) {
  gtk_box_append(GTK_BOX(box), child);
  return child;
}

GtkWidget *lts_add_filling(GtkWidget *box, GtkWidget *child) {
  if (gtk_orientable_get_orientation(GTK_ORIENTABLE(box)) == GTK_ORIENTATION_HORIZONTAL)
    gtk_widget_set_hexpand(child, TRUE);
  else
    gtk_widget_set_vexpand(child, TRUE);
  return lts_add(box, child);
}

void lts_remove_all(GtkWidget *container) {
  for (GtkWidget *child; (child = gtk_widget_get_first_child(container));)
    if (GTK_IS_LIST_BOX(container))
      gtk_list_box_remove(GTK_LIST_BOX(container), child);
    else
      gtk_widget_unparent(child);
}

static GtkWidget *bind_button(GtkWidget *button, const char *action) {
  gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
  if (action)
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
  return button;
}

GtkWidget *lts_button_new(const char *label, const char *action) {
  return bind_button(gtk_button_new_with_mnemonic(label), action);
}

GtkWidget *lts_icon_button_new(const char *icon, const char *tooltip, const char *action) {
  GtkWidget *button = gtk_button_new_from_icon_name(icon);
  lts_tooltip_set(button, tooltip);
  return bind_button(lts_widget_label(button, tooltip), action);
}

GtkWidget *lts_add_tool(GtkWidget *box, const char *icon, const char *tooltip, const char *action,
                        const char *trigger) {
  GtkWidget *button = lts_icon_button_new(icon, tooltip, action);
  lts_widget_add_shortcut(button, trigger, action);
  return lts_add(box, button);
}

char *lts_entry_dup_text(GtkWidget *editable) {
  return g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(editable))));
}

GtkWidget *lts_flow_add(GtkWidget *flow, GtkWidget *child) {
  gtk_flow_box_append(GTK_FLOW_BOX(flow), child);
  gtk_widget_set_focusable(gtk_widget_get_parent(child), FALSE);
  return child;
}

GtkBuilder *lts_layout_load(const char *path) {
  g_autofree char *resource = g_strconcat(LTS_RESOURCES, path, NULL);
  GtkBuilder *layout = gtk_builder_new_from_resource(resource);
  g_autoptr(GSList) objects = gtk_builder_get_objects(layout);
  for (const GSList *link = objects; link; link = link->next)
    if (GTK_IS_LABEL(link->data))
      prepare_label(link->data);
  return layout;
}

gpointer lts_layout_get(GtkBuilder *layout, const char *id) {
  return gtk_builder_get_object(layout, id);
}

GtkWidget *lts_layout_dup_floating(GtkBuilder *layout, const char *id) {
  GObject *widget = g_object_ref(gtk_builder_get_object(layout, id));
  g_object_force_floating(widget);
  return GTK_WIDGET(widget);
}
