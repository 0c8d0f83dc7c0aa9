/* The passes of the thin link, in their order. Each fills in more of the result. A `trace`
 * is optional, and gets an LtsLinkStep for each step. */
#pragma once

#include "core/thinlink/trace.h"

void lts_mark_live(LtsThinLink *link, GArray *trace);
void lts_analyse_variables(LtsThinLink *link);
void lts_settle_dso_local(LtsThinLink *link);
void lts_form_partitions(LtsThinLink *link);
void lts_choose_imports(LtsThinLink *link, gboolean keep_entries, guint n_threads);
void lts_find_exports(LtsThinLink *link, GArray *trace);
void lts_promote_and_internalize(LtsThinLink *link, GArray *trace);
void lts_resolve_copies(LtsThinLink *link, GArray *trace);
void lts_propagate_attributes(LtsThinLink *link);
void lts_internalize_in_partitions(LtsThinLink *link, GArray *trace);

/* In the mode `none`, this takes the place of them all. */
void lts_keep_modules_separate(LtsThinLink *link);
