/* The nearest marks from every node of a graph.
 *
 * Searching outwards from each node would walk a long chain once for each of its links. One search
 * backwards from all marks takes each edge once. */
#pragma once

#include <glib.h>

/* A node has all of its own marks. One without any has at most this many of the nearest. */
#define LTS_MOST_DISTANT_CAUSES 10

typedef struct {
  GHashTable *nodes;
  GPtrArray *reached; /* In the order of their distances. */
} LtsReach;

LtsReach lts_reach_new(void);
void lts_reach_clear(LtsReach *reach);

/* Any number names a node. */
void lts_reach_link(LtsReach *reach, guint64 from, guint64 to);
void lts_reach_mark(LtsReach *reach, guint64 node, gpointer mark);
/* Once, after all links and marks. */
void lts_reach_spread(LtsReach *reach);
/* Earlier marks first. */
const GPtrArray *lts_reach_get(LtsReach *reach, guint64 node);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsReach, lts_reach_clear)
