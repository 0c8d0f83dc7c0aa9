/* An open workspace, as all views see it: the run on show, the baseline, the selection and the
 * knobs. Whatever changes, it emits "changed" with LtsChange flags; "failed" carries a GError. */
#pragma once

#include "core/analysis/forecast/predict.h"
#include "core/analysis/profile/profile.h"
#include "ui/session/activity.h"
#include "ui/session/trail.h"
#include "ui/session/workspace.h"

#define LTS_TYPE_SESSION (lts_session_get_type())
G_DECLARE_FINAL_TYPE(LtsSession, lts_session, LTS, SESSION, GObject)

typedef enum {
  LTS_CHANGED_HISTORY = 1 << 0,
  LTS_CHANGED_RUN = 1 << 1,
  LTS_CHANGED_BASELINE = 1 << 2,
  LTS_CHANGED_SELECTION = 1 << 3,
  LTS_CHANGED_SETTINGS = 1 << 4,
  LTS_CHANGED_WHAT_IF = 1 << 5,
  LTS_CHANGED_TRUST = 1 << 6,
  LTS_CHANGED_PROFILE = 1 << 7,
  LTS_CHANGED_ALL = (1 << 8) - 1,
  /* What a view gets instead of LTS_CHANGED_SELECTION after its own lts_view_select(). */
  LTS_CHANGED_OWN_SELECTION = 1 << 8,
} LtsChange;

/* Takes the workspace. */
LtsSession *lts_session_new(LtsWorkspace *workspace);
/* Cancels all that it has under way. */
void lts_session_close(LtsSession *self);
LtsActivity *lts_session_get_activity(LtsSession *self);
/* Starts that activity, to build with the knobs as they are. */
void lts_session_start_build(LtsSession *self, const char *title, gpointer owner,
                             const LtsActivityKind *kind, gpointer state);
const LtsWorkspace *lts_session_get_workspace(LtsSession *self);
LtsScene *lts_session_get_scene(LtsSession *self);
/* NULL if there is none, or while it is being loaded. */
LtsScene *lts_session_get_baseline(LtsSession *self);

/* Reads the history again, and shows a run. What was on show becomes the baseline, unless one is
 * pinned. With `adopt`, the knobs go to the run's settings. */
void lts_session_show_run(LtsSession *self, gint64 run, gboolean adopt);
/* Reads the history and the trust again, and stays with the run on show. */
void lts_session_reload(LtsSession *self);
/* With `pin`, it stays the baseline when another run is shown. */
void lts_session_choose_baseline(LtsSession *self, gint64 run, gboolean pin);

LtsSelection lts_session_get_selection(LtsSession *self);
/* The module in which the selection is best looked at, or LTS_NONE. */
LtsModuleId lts_session_get_module(LtsSession *self);
void lts_session_select(LtsSession *self, LtsSelection selection);
const LtsTrail *lts_session_get_trail(LtsSession *self);
/* One step back for -1, or forward for 1. */
void lts_session_travel(LtsSession *self, int step);

/* The settings that the next build gets. */
const LtsSettings *lts_session_get_settings(LtsSession *self);
void lts_session_set_settings(LtsSession *self, const LtsSettings *settings);
void lts_session_set_mode(LtsSession *self, LtsMode mode);
/* Applies one assignment, as lts_settings_assign() takes it. */
void lts_session_assign(LtsSession *self, const char *assignment);
/* Those of the run on show or, before the first run, of the link line. */
const LtsSettings *lts_session_get_run_settings(LtsSession *self);
/* Whether the settings differ from the run's. */
gboolean lts_session_is_tweaked(LtsSession *self);
/* NULL unless the session is tweaked. It follows the settings with a short delay. */
const LtsForecast *lts_session_get_what_if(LtsSession *self);
/* The what-if's thin link if there is one, and otherwise the run's. */
LtsThinLink *lts_session_get_link(LtsSession *self);

/* The profile to hold runs against, in place of the one that the link line names. */
void lts_session_set_profile(LtsSession *self, const char *path);
/* NULL without a profile, and while it is being read. */
const LtsProfileHealth *lts_session_get_health(LtsSession *self);
gboolean lts_session_is_stale(LtsSession *self, LtsSymbolId symbol);

void lts_session_fail(LtsSession *self, const GError *error);
/* Says that a file was saved, or why not. */
void lts_session_report_saving(LtsSession *self, const char *path, const GError *error);
/* Emits "message" with a short sentence for the user. */
void lts_session_tell(LtsSession *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
