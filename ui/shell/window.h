/* The main window: the start page, or the workbench of one workspace. */
#pragma once

#include <adwaita.h>

#define LTS_TYPE_WINDOW (lts_window_get_type())
G_DECLARE_FINAL_TYPE(LtsWindow, lts_window, LTS, WINDOW, AdwApplicationWindow)

LtsWindow *lts_window_new(GtkApplication *application, GSettings *preferences);
/* Returns at once. What is open stays until the workspace has been read. */
void lts_window_open(LtsWindow *self, const char *path);
