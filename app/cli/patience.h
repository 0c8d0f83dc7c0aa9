/* A line for the terminal about work that is usually quick, shown only if it is not. */
#pragma once

#include <glib.h>

typedef struct LtsPatience LtsPatience;

/* Prints `message`, which it borrows, unless it is freed within a second. */
LtsPatience *lts_patience_new(const char *message);
void lts_patience_free(LtsPatience *patience);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsPatience, lts_patience_free)
