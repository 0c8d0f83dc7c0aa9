/* Child processes that are measured, can be cancelled, and never outlive ltoscope. */
#pragma once

#include "core/base/error.h"
#include "core/base/usage.h"

/* The descriptor under which a child finds its channel. */
#define LTS_CHANNEL_FD 3

typedef struct {
  const char *const *argv;        /* argv[0] is looked up on PATH. */
  const char *directory;          /* NULL for the current one. */
  const char *const *environment; /* NULL for ours. */
  GBytes *input;                  /* Standard input; NULL for none. */
  gboolean inherit_streams;       /* A user's build: our input, and all it prints to our stderr. */
  gboolean channel;               /* Connect a two-way socket to LTS_CHANNEL_FD. */
  double deadline_seconds;        /* 0 for none. Past it: G_IO_ERROR_TIMED_OUT. */
} LtsProcessSpec;

typedef struct {
  int wait_status;
  GString *output;
  GString *errors;
  LtsUsage usage;
} LtsProcessResult;

typedef struct LtsProcess LtsProcess;

/* The child dies with the thread that starts it, so that thread has to see it through. */
LtsProcess *lts_process_start(const LtsProcessSpec *spec, GError **error);
int lts_process_get_channel(const LtsProcess *process);
/* Closes the channel and waits. A child that fails is not an error here: see lts_process_check. */
gboolean lts_process_wait(LtsProcess *process, LtsProcessResult *result, GCancellable *cancellable,
                          GError **error);
/* Kills the child and all that it started, if it has not been waited for. */
void lts_process_free(LtsProcess *process);

/* Starts and waits. */
gboolean lts_process_run(const LtsProcessSpec *spec, LtsProcessResult *result,
                         GCancellable *cancellable, GError **error);

/* Turns a failed child into an LTS_ERROR_TOOL that has `what` and the child's own messages. */
gboolean lts_process_check(const LtsProcessResult *result, const char *what, GError **error);
void lts_process_result_clear(LtsProcessResult *result);

/* As poll(), for input on `fd` or a cancellation. `deadline` is a monotonic time, or 0. */
int lts_await_input(int fd, gint64 deadline, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsProcess, lts_process_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsProcessResult, lts_process_result_clear)
