/* A module of a link: its summary, bound to the linker's resolution of its symbols. The modules of
 * a run are all that its thin link needs, so a workspace can replay it without any input. */
#pragma once

#include "core/capture/snapshot.h"
#include "core/summary/summary.h"

/* What the linker said of one of a module's symbols. */
typedef enum {
  LTS_BOUND_LISTED = 1 << 0, /* The linker sees it: it is not local, and not LLVM's own. */
  LTS_BOUND_PREVAILING = 1 << 1,
  LTS_BOUND_FINAL = 1 << 2,     /* The definition is in this program and cannot be preempted. */
  LTS_BOUND_VISIBLE = 1 << 3,   /* To native code, or exported. */
  LTS_BOUND_REDEFINED = 1 << 4, /* By --wrap, --defsym or a script. */
  LTS_BOUND_USED = 1 << 5,      /* __attribute__((used)). */
  LTS_BOUND_LIBCALL = 1 << 6,   /* The code generator may call it. */
} LtsBoundFlags;

typedef struct {
  char *name;   /* As in LtsLinkedFile. */
  guint32 rank; /* Its place when modules are sorted by lld's names: the order of importing. */
  LtsBitcode bitcode;
  GBytes *summary; /* For lts_summary_view(). Equal for equal `bitcode.content`. */
  GBytes *binding; /* LtsBoundFlags, a byte a value; then the GUIDs that its assembly names. */
} LtsModule;

/* An empty array that frees its LtsModule elements. */
GPtrArray *lts_module_array_new(void);

/* Returns the summary that was read earlier from bitcode of this content, or NULL. */
typedef GBytes *(*LtsSummaryLookup)(LtsHash content, gpointer data);

/* The snapshot's modules, in its order. `lookup` is optional, and is called on this thread. */
GPtrArray *lts_modules_read(const LtsSnapshot *snapshot, LtsCache *cache, LtsSummaryLookup lookup,
                            gpointer lookup_data, guint n_threads, GError **error);
