/* Watches which files LLVM and its plugins open, and hands them the run's own copies. */
#pragma once

#include "core/backend/workers/requests.h"

/* From now on, each file that is opened for reading is added to `reads`, an LtsJobFile array. */
void lts_reads_watch(const LtsCompileRequest *request, GArray *reads);

/* For the worker's own files. */
void lts_reads_set_paused(gboolean paused);
