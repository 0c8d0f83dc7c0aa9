/* The bar that says how well a profile still fits the run, with links to the stalest functions. */
#pragma once

#include "ui/session/session.h"

#include <gtk/gtk.h>

GtkWidget *lts_profile_bar_new(LtsSession *session);
