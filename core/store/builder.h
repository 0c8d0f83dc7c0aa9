/* Tells a run that is being built from one whose process has died. */
#pragma once

#include "core/store/sql.h"

/* Names this process, and no other before or after it, on any machine. */
char *lts_builder_dup_identity(void);
gboolean lts_builder_is_alive(const char *identity);

/* Why a run failed, if its process died. */
const char *lts_builder_get_epitaph(void);

/* Marks the runs of dead processes as failed, if the workspace can be written right now. */
void lts_builder_bury_dead(LtsStore *store);
