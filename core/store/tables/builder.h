/* Tells a run that is being built from one whose process has died. */
#pragma once

#include "core/store/tables/sql.h"

typedef enum {
  LTS_BUILDER_ALIVE,
  LTS_BUILDER_DEAD,
  LTS_BUILDER_ELSEWHERE, /* On another machine, so nothing here can tell. */
} LtsBuilderState;

/* Returns an identity that is alive until the store is closed, or this is called again. */
char *lts_builder_announce(LtsStore *store);
LtsBuilderState lts_builder_get_state(LtsStore *store, const char *identity);

/* Why a run failed, if its process died. */
const char *lts_builder_describe_death(void);
