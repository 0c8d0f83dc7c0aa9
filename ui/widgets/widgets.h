/* Short ways to make the small widgets that every view has. Text is never markup, and may be any
 * bytes. */
#pragma once

#include "core/base/i18n.h"

#include <adwaita.h>

#define LTS_RESOURCES "/org/ltoscope/Ltoscope/"

/* Sets the name by which tests find it, which is never translated. Returns the widget. */
GtkWidget *lts_named(const char *name, GtkWidget *widget);
/* Sets what a screen reader calls it, and returns the widget. */
GtkWidget *lts_widget_label(GtkWidget *widget, const char *label);
/* Tells screen readers what is under the pointer or the keyboard. `text` is optional. */
void lts_widget_describe(GtkWidget *widget, const char *text);
/* `classes` are CSS classes, parted by spaces, or NULL. Returns the widget. */
GtkWidget *lts_widget_style(GtkWidget *widget, const char *classes);
/* Gives a class a signal with one argument, or with none for G_TYPE_NONE. */
void lts_signal_new(gpointer class, const char *name, GType argument);
/* Connects `handler`, if there is one, with `owner` as its first argument. Returns `object`. */
gpointer lts_connect(gpointer object, const char *signal, GCallback handler, gpointer owner);
/* Adds an event controller, and connects `handler` to it with the widget as first argument.
 * Returns the controller. */
gpointer lts_widget_listen(GtkWidget *widget, gpointer controller, const char *signal,
                           GCallback handler);

/* It works while the widget is on screen, wherever the focus is. `action` is a detailed name. */
void lts_widget_add_shortcut(gpointer widget, const char *trigger, const char *action);

/* One line. If that has to be shortened, a tooltip has all of it. */
GtkWidget *lts_label_new(const char *text, const char *classes);
GtkWidget *lts_paragraph_new(const char *text, const char *classes);
/* A longer text keeps its beginning and its end, and a tooltip has all of it. */
void lts_paragraph_limit(GtkWidget *paragraph, int n_lines);
void lts_label_set(GtkWidget *label, const char *text);
void lts_label_printf(GtkWidget *label, const char *format, ...) G_GNUC_PRINTF(2, 3);
void lts_tooltip_set(GtkWidget *widget, const char *text);

GtkWidget *lts_hbox_new(int spacing, const char *classes);
GtkWidget *lts_vbox_new(int spacing, const char *classes);
/* Appends to a box, and returns the child. */
GtkWidget *lts_add(GtkWidget *box, GtkWidget *child);
/* The same for a child that takes the room that is left. */
GtkWidget *lts_add_filling(GtkWidget *box, GtkWidget *child);
/* Empties a box, a grid or a list box. */
void lts_remove_all(GtkWidget *container);

/* `action` is a detailed name, such as "win.view::code". */
GtkWidget *lts_button_new(const char *label, const char *action);
GtkWidget *lts_icon_button_new(const char *icon, const char *tooltip, const char *action);
/* Appends an icon button to a box, with a shortcut for it. */
GtkWidget *lts_add_tool(GtkWidget *box, const char *icon, const char *tooltip, const char *action,
                        const char *trigger);
/* Without the spaces around it. */
char *lts_entry_dup_text(GtkWidget *editable);
/* Appends to a flow box, and returns the child. */
GtkWidget *lts_flow_add(GtkWidget *flow, GtkWidget *child);

/* The objects of a .ui file, by its path below ui/, and one of them. Its labels behave as those
 * above. */
GtkBuilder *lts_layout_load(const char *path);
gpointer lts_layout_get(GtkBuilder *layout, const char *id);
/* A top widget of it, with a floating reference as if it were new. */
GtkWidget *lts_layout_dup_floating(GtkBuilder *layout, const char *id);
