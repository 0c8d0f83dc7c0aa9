/* A GtkSourceView whose scroll bars keep still while it draws. Its parent has to be a scrolled
 * window. */
#pragma once

#include <gtksourceview/gtksource.h>

#define LTS_TYPE_SOURCE_VIEW (lts_source_view_get_type())
G_DECLARE_DERIVABLE_TYPE(LtsSourceView, lts_source_view, LTS, SOURCE_VIEW, GtkSourceView)

struct _LtsSourceViewClass {
  GtkSourceViewClass parent_class;
};

gboolean lts_source_view_is_drawing(LtsSourceView *self);
