/* Writes down a backend's outcome as it happens, under the names and GUIDs of the index. */
#pragma once

#include "app/worker/llvm/helpers.h"
#include "core/backend/workers/outcome.h"

typedef struct LtsRecorder LtsRecorder;

/* A global as the index knows it. */
typedef struct {
  guint64 guid;
  const char *name;
} LtsOriginal;

LtsRecorder *lts_recorder_new(void);
LtsOutcome *lts_recorder_get_outcome(const LtsRecorder *recorder);
/* The outcome's one copy of that text. */
const char *lts_recorder_keep(LtsRecorder *recorder, const char *text);

/* Statics that end in `.llvm.DIGITS` are of this source file. */
void lts_recorder_add_source(LtsRecorder *recorder, guint64 digits, const char *source_file);

/* Learns a module's statics, as they are before the plan changes any linkage. */
void lts_recorder_add_statics(LtsRecorder *recorder, const char *const *names, guint64 digits,
                              const char *source_file);

/* For a static that is being renamed. FALSE if the name is not one of those. */
gboolean lts_recorder_forget_static(LtsRecorder *recorder, const char *name);
const LtsOriginal *lts_recorder_identify(LtsRecorder *recorder, const char *name);

/* A record of a call between two names in LLVM, with nothing else known. `callee` is optional. */
LtsInline lts_recorder_name_call(LtsRecorder *recorder, const char *caller, const char *callee);

gboolean lts_recorder_add_object(LtsRecorder *recorder, GBytes *object, GError **error);
