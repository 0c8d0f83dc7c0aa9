/* The search field: finds symbols and modules as the user types, and selects the one chosen. */
#pragma once

#include "ui/session/session.h"

#include <gtk/gtk.h>

#define LTS_TYPE_SEARCH (lts_search_get_type())
G_DECLARE_FINAL_TYPE(LtsSearch, lts_search, LTS, SEARCH, GtkWidget)

/* When the user has chosen or given up, it activates "workbench.focus-view". */
GtkWidget *lts_search_new(LtsSession *session);
/* How many matches are on show. */
guint lts_search_count_matches(LtsSearch *self);
