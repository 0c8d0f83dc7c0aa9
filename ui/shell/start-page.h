/* The start page: the demo, ways to record, recent workspaces and the lessons. */
#pragma once

#include "ui/session/activity.h"

#include <gtk/gtk.h>

#define LTS_TYPE_START_PAGE (lts_start_page_get_type())
G_DECLARE_FINAL_TYPE(LtsStartPage, lts_start_page, LTS, START_PAGE, GtkBox)

/* It shows the progress of `activity`. */
GtkWidget *lts_start_page_new(LtsActivity *activity, GSettings *preferences, GMenuModel *menu);

/* Puts a workspace first among the recent ones. */
void lts_start_page_remember(GSettings *preferences, const char *path);
