/* The bitcode that a job names, mapped into memory. */
#pragma once

#include "app/worker/backend/recorder.h"

typedef struct {
  GArray *files;      /* LtsLlvmFile */
  GArray *identities; /* guint64, one for each. */
} LtsJobFiles;

/* Also tells `recorder` of their identities. */
gboolean lts_job_files_map(LtsJobFiles *files, GVariant *job, LtsRecorder *recorder,
                           GError **error);

/* The position of the file that plans call `path`. */
guint lts_job_files_find(const LtsJobFiles *files, const char *path);
