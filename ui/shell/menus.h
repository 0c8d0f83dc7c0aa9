/* The main menu, and the window that lists the shortcuts. */
#pragma once

#include <gtk/gtk.h>

GtkWidget *lts_menu_button_new(void);
void lts_shortcuts_present(GtkWindow *parent);
