/* The colours of source code. */
#pragma once

#include <gtksourceview/gtksource.h>

/* Gives the buffer the light or the dark scheme, now and whenever the style changes. */
void lts_buffer_follow_style(GtkSourceBuffer *buffer);
