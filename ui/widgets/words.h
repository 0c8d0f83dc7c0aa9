/* What several views call a mode or a run. All of it is translated. */
#pragma once

#include "core/store/run.h"

#include <gtk/gtk.h>

const char *lts_mode_get_title(LtsMode mode);
const char *lts_mode_get_explanation(LtsMode mode);

/* Its label, mode and settings, in one line. */
char *lts_run_info_describe(const LtsRunInfo *info);

/* Where a symbol's name loses least if it has to be cut. */
PangoEllipsizeMode lts_name_choose_ellipsis(const char *name);
GtkInscriptionOverflow lts_name_choose_overflow(const char *name);
