/* A loop whose iterations run on several threads. */
#pragma once

#include <glib.h>

/* `thread` is below the thread count, for scratch space that a thread has to itself. */
typedef void (*LtsParallelFunc)(guint item, guint thread, gpointer data);

/* Calls `func` once for each item below `n_items`, and returns when all are done. An item writes
 * only its own results, so that they do not depend on scheduling. */
void lts_parallel_for(guint n_items, guint n_threads, LtsParallelFunc func, gpointer data);
