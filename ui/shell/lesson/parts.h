/* The widgets of a lesson that only show something. */
#pragma once

#include "core/playground/source-set.h"
#include "ui/session/session.h"

#include <gtk/gtk.h>

/* A paragraph whose code is set as such. With a session, code that names a symbol or a module of
 * the run on show selects it. */
GtkWidget *lts_prose_new(const char *prose, LtsSession *session);
/* Lines as core/lessons/edit.h has them. `format` makes a heading of a file's name. */
GtkWidget *lts_diff_new(GStrv lines, const char *format);
/* The files, to read. */
GtkWidget *lts_sources_view_new(const LtsSourceSet *sources);
