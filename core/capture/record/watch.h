/* Runs a command once, and collects the links that it makes. */
#pragma once

#include "core/capture/record/record.h"

/* The search for a build's links, which can take several commands. */
typedef struct {
  const LtsRecordRequest *request; /* The user's. */
  LtsCache *cache;
  GCancellable *cancellable;
  GPtrArray *links; /* LtsRecipe: those with LTO. */
  GError *why_not;  /* The first reason why a link is not among them. */
} LtsHunt;

void lts_hunt_clear(LtsHunt *hunt);

/* `request` is the user's own, or one that shows some of the same links. */
gboolean lts_watch_command(LtsHunt *hunt, const LtsRecordRequest *request, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsHunt, lts_hunt_clear)
