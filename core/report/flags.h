/* The flags that reproduce a run, in words. */
#pragma once

#include "core/export/link-flags.h"
#include "core/report/document.h"

/* Where to paste them. */
const char *lts_link_flags_get_advice(const LtsLinkFlags *flags);
/* What has to be taken off the recorded link first, or NULL. */
char *lts_link_flags_dup_obstacle(const LtsLinkFlags *flags);

/* A section with those for clang, or with the reason why no flags will do. */
LtsDoc *lts_report_link_flags(LtsDoc *parent, const LtsRecipe *recipe, const LtsSettings *settings);

/* What the build's own linker asks of the user besides, or NULL. */
const char *lts_link_flags_get_caveat(const LtsLinkFlags *flags);
