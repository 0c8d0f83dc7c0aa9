/* Short ways to make the small widgets that every view has. Text is never markup, and may be any
 * bytes. */
#pragma once

#include "core/base/i18n.h"

#include <adwaita.h>

/* Sets the name by which tests find it, which is never translated. Returns the widget. */
GtkWidget *lts_named(const char *name, GtkWidget *widget);
/* Sets what a screen reader calls it, and returns the widget. */
GtkWidget *lts_widget_label(GtkWidget *widget, const char *label);
/* Says what is under the pointer or the keyboard, in a tooltip and to screen readers. Optional. */
void lts_widget_describe(GtkWidget *widget, const char *text);
/* `classes` are CSS classes, parted by spaces, or NULL. Returns the widget. */
GtkWidget *lts_widget_style(GtkWidget *widget, const char *classes);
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
/* `choices` ends with NULL, and is passed through _(). */
GtkWidget *lts_choice_new(const char *name, const char *const *choices);
guint lts_choice_get(GtkWidget *choice);
/* Scrolls up and down only. */
GtkWidget *lts_scroller_new(GtkWidget *child);
/* Its children flow into as many lines as they need. */
GtkWidget *lts_flow_new(guint most_per_line, int spacing);
GtkWidget *lts_flow_add(GtkWidget *flow, GtkWidget *child);

/* An entry of a legend. `colour` is a name of the palette, such as "blue". */
GtkWidget *lts_swatch_new(const char *colour, const char *label);
