/* A module of a link: its summary, bound to the linker's resolution of its symbols. The modules of
 * a run are all that its thin link needs, so a workspace can replay it without any input. */
#pragma once

#include "core/capture/snapshot/snapshot.h"
#include "core/summary/summary.h"

typedef struct {
  char *name;   /* As in LtsLinkedFile. */
  guint32 rank; /* Its place when modules are sorted by lld's names: the order of importing. */
  LtsBitcode bitcode;
  GBytes *summary; /* For lts_summary_view(). Equal for equal `bitcode.content`. */
  GBytes *binding; /* See binding.h. */
} LtsModule;

/* An empty array that frees its LtsModule elements. */
GPtrArray *lts_module_array_new(void);

/* Returns the summary that was read earlier from bitcode of this content, or NULL. */
typedef GBytes *(*LtsSummaryLookup)(LtsHash content, gpointer data);

/* The snapshot's modules, in its order. `lookup` is optional, and is called on this thread. */
GPtrArray *lts_modules_read(const LtsSnapshot *snapshot, LtsCache *cache, LtsSummaryLookup lookup,
                            gpointer lookup_data, guint n_threads, GError **error);

/* Reads the bitcode from the snapshot at `path`. LTS_ERROR_NOT_FOUND if it is gone or damaged. */
GBytes *lts_bitcode_load(const char *path, const LtsBitcode *bitcode, GError **error);
/* The same from the cache, with an error that names the module. */
GBytes *lts_module_load_bitcode(const LtsModule *module, LtsCache *cache, GError **error);
