/* The engine: one run of a workspace's link, on the inputs as they are now. Its calls block.
 * subprocess.h runs a build in a process of its own. */
#pragma once

#include "core/engine/forecast.h"

typedef struct {
  const char *phase; /* As in LtsPhase. */
  guint n_done;      /* Backends finished, of those that are compiled. */
  guint n_total;
  double fraction;    /* Of the backends' estimated work. */
  const char *module; /* The one that has just finished, or NULL. */
  guint64 text_bytes; /* Of its object, with `tells_sizes`. */
} LtsProgress;

/* Called on the thread that runs the engine. */
typedef void (*LtsProgressFunc)(const LtsProgress *progress, gpointer data);
typedef void (*LtsWarningFunc)(const char *message, gpointer data);

typedef struct {
  const LtsRecipe *recipe;     /* From lts_engine_load_recipe(). */
  const LtsSettings *settings; /* Effective: the link line's, with the user's on top. */
  guint jobs;                  /* 0 for one for each processor. */
  const char *output;          /* Where to put the program. Optional. */
  const char *label;           /* Optional. */
  const char *first_module;    /* Compile this one first. Optional. */
  gboolean fresh;              /* Reuse no backend, in order to measure. */
  gboolean checks_reuse;       /* As in LtsCompilation. */
  gint64 repeat_of;            /* As in LtsRunInfo; LTS_REPEAT_FIRST for the first of a series. */
  GString *printed; /* Set to stand in for the linker: the link's own side outputs are written, and
                       this gets what lld prints. */
  LtsProgressFunc progress; /* Both are optional. */
  LtsWarningFunc warn;      /* What LLVM and lld warn of. */
  gpointer data;
  const char *hosts; /* Where to run the backends, as lts_hosts_parse() takes it. Optional. */
  gint64 whole;      /* The run of a project that this is a part of, or 0: see project.h. */
  gboolean tells_sizes;
  gboolean withdraws; /* If it is cancelled it leaves no run, rather than a failed one. */
} LtsBuild;

#define LTS_REPEAT_FIRST (-1)

/* The workspace's recipe, if it may be run. One from another user or machine is an
 * LTS_ERROR_UNTRUSTED until it has been loaded with `trust`, which is remembered. */
LtsRecipe *lts_engine_load_recipe(LtsStore *store, gboolean trust, GError **error);

/* Returns the run's number, or 0 with `error` set. A run that fails is stored as failed. */
gint64 lts_engine_build(LtsStore *store, const LtsBuild *build, GCancellable *cancellable,
                        GError **error);

/* What the build would do. Stores no run. Its link is as lts_thin_link_run_briefly() makes it. */
LtsForecast *lts_engine_plan(LtsStore *store, const LtsBuild *build, GCancellable *cancellable,
                             GError **error);
