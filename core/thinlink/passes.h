/* The passes of the thin link, in their order. Each fills in more of the result. */
#pragma once

#include "core/thinlink/thinlink.h"

void lts_mark_live(LtsThinLink *link);
void lts_analyse_variables(LtsThinLink *link);
void lts_settle_dso_local(LtsThinLink *link);
void lts_form_partitions(LtsThinLink *link);
void lts_choose_imports(LtsThinLink *link, gboolean keep_entries, guint n_threads);
void lts_find_exports(LtsThinLink *link);
void lts_promote_and_internalize(LtsThinLink *link);
void lts_resolve_copies(LtsThinLink *link);
void lts_propagate_attributes(LtsThinLink *link);
void lts_internalize_in_partitions(LtsThinLink *link);

/* In the mode `none`, this takes the place of them all. */
void lts_keep_modules_separate(LtsThinLink *link);
