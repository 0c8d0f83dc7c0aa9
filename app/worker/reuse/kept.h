/* What backends keep in the cache for one another, under the rules of a request's LtsReuseRules. */
#pragma once

#include "core/backend/workers/requests.h"

typedef struct LtsKept LtsKept;

/* NULL if the job is to reuse nothing, or there is no cache. */
LtsKept *lts_kept_open(const LtsCompileRequest *job, const LtsCompileAnswer *answer);
/* Saves what was added; a cache that takes nothing more only makes later builds slower. Fails if a
 * wrong hit was reported. */
gboolean lts_kept_close(LtsKept *kept, GError **error);

const LtsReuseRules *lts_kept_get_rules(const LtsKept *kept);

/* A struct of that schema, or NULL. `is_earlier` says whether an earlier build made it. */
gpointer lts_kept_load(LtsKept *kept, LtsHash key, const LtsSchema *schema, gboolean *is_earlier);
void lts_kept_add(LtsKept *kept, LtsHash key, const LtsSchema *schema, gconstpointer value);

/* Grows with all that a backend does outside its module: messages, files that it reads, and names
 * that it orders by their numbers. A step that is skipped would not do those again. */
guint64 lts_kept_count_side_effects(const LtsKept *kept);

void lts_kept_report_wrong(LtsKept *kept, const char *name);
