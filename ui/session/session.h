/* An open workspace, as all views see it: the run on show, the baseline, the selection and the
 * knobs. Whatever changes, it emits "changed" with LtsChange flags; "failed" carries a GError. */
#pragma once

#include "core/analysis/look.h"
#include "core/analysis/profile/profile.h"
#include "core/engine/forecast.h"
#include "core/store/decision-table.h"
#include "ui/session/activity.h"
#include "ui/session/trail.h"
#include "ui/session/workspace.h"

#define LTS_TYPE_SESSION (lts_session_get_type())
G_DECLARE_FINAL_TYPE(LtsSession, lts_session, LTS, SESSION, GObject)

typedef enum {
  LTS_CHANGED_NOTHING = 0,
  LTS_CHANGED_HISTORY = 1 << 0,
  LTS_CHANGED_RUN = 1 << 1,
  LTS_CHANGED_BASELINE = 1 << 2,
  LTS_CHANGED_SELECTION = 1 << 3,
  LTS_CHANGED_SETTINGS = 1 << 4,
  LTS_CHANGED_WHAT_IF = 1 << 5,
  LTS_CHANGED_TRUST = 1 << 6,
  LTS_CHANGED_PROFILE = 1 << 7,
  LTS_CHANGED_INPUTS = 1 << 8,
  LTS_CHANGED_ALL = (1 << 9) - 1,
  /* What a view gets instead of LTS_CHANGED_SELECTION after its own lts_view_select(). */
  LTS_CHANGED_OWN_SELECTION = 1 << 9,
  LTS_CHANGED_LOOK = 1 << 10,
  LTS_CHANGED_TURNS = 1 << 11,
  LTS_CHANGED_COMPILED = 1 << 12,
  LTS_CHANGED_TREES = 1 << 13, /* Inlined bytes have been measured: see totals.h. */
} LtsChange;

/* A module that the rebuild under way has finished: its bytes of code in the run on show, and now.
 */
typedef struct {
  LtsModuleId module;
  guint64 before;
  guint64 after;
} LtsCompiled;

/* Only the files of this folder write to it. */
struct _LtsSession {
  GObject parent;
  LtsWorkspace *workspace;
  LtsActivity *activity;
  LtsScene *baseline; /* NULL if there is none, or while it is being loaded. */
  gboolean baseline_is_pinned;
  LtsTrail trail;
  LtsLook *look;               /* The latest that was asked for, or NULL. */
  LtsSettings *settings;       /* Those that the next build gets. */
  LtsForecast *what_if;        /* NULL unless it is tweaked. It follows with a short delay. */
  LtsTurns *turns;             /* Of the run on show; NULL while they are being read. */
  guint64 *text_sizes;         /* Of its modules; the same. */
  LtsDecisionTable *decisions; /* Of the run on show. It is filled in the background. */
  GArray *compiled;            /* LtsCompiled */
  char *profile;
  LtsProfileHealth *health; /* NULL without a profile, and while it is being read. */
  gboolean inputs_changed;  /* Since the run on show, if that is the latest. */
  guint timer;
};

/* Takes the workspace. */
LtsSession *lts_session_new(LtsWorkspace *workspace);
/* Cancels all that it has under way. */
void lts_session_close(LtsSession *self);
/* A job that knows the session as it is now. */
LtsJob *lts_session_new_job(LtsSession *self, gpointer owner, const LtsJobKind *kind,
                            gpointer input);
LtsScene *lts_session_get_scene(LtsSession *self);

/* Reads the history again, and shows a run. What was on show becomes the baseline, unless one is
 * pinned. With `adopt`, the knobs go to the run's settings. */
void lts_session_show_run(LtsSession *self, gint64 run, gboolean adopt);
/* The same, but the baseline stays what it is. */
void lts_session_replace_run(LtsSession *self, gint64 run, gboolean adopt);
/* Reads the history and the trust again, and stays with the run on show. */
void lts_session_reload(LtsSession *self);
/* With `pin`, it stays the baseline when another run is shown. */
void lts_session_choose_baseline(LtsSession *self, gint64 run, gboolean pin);

LtsSelection lts_session_get_selection(LtsSession *self);
/* The module in which the selection is best looked at, or LTS_NONE. */
LtsModuleId lts_session_get_module(LtsSession *self);
void lts_session_select(LtsSession *self, LtsSelection selection);
/* Shows a view, and has it arrange itself. */
void lts_session_look(LtsSession *self, const LtsLook *look);
/* One step back for -1, or forward for 1. */
void lts_session_travel(LtsSession *self, int step);

void lts_session_set_settings(LtsSession *self, const LtsSettings *settings);
void lts_session_set_mode(LtsSession *self, LtsMode mode);
/* Applies one assignment, as lts_settings_assign() takes it. */
void lts_session_assign(LtsSession *self, const char *assignment);
/* Those of the run on show or, before the first run, of the link line. */
const LtsSettings *lts_session_get_run_settings(LtsSession *self);
/* Whether the settings differ from the run's. */
gboolean lts_session_is_tweaked(LtsSession *self);
/* The what-if's thin link if there is one, and otherwise the run's. */
LtsThinLink *lts_session_get_link(LtsSession *self);

/* The profile to hold runs against, in place of the one that the link line names. */
void lts_session_set_profile(LtsSession *self, const char *path);
gboolean lts_session_is_stale(LtsSession *self, LtsSymbolId symbol);

void lts_session_fail(LtsSession *self, const GError *error);
/* Emits "message" with a short sentence for the user. */
void lts_session_tell(LtsSession *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For the files of this folder. */
void lts_session_emit(LtsSession *self, LtsChange changes);
/* Brings the what-if up to date with the settings, in a job of this kind. */
extern const LtsJobKind lts_forecasting;
void lts_session_forecast(LtsSession *self);
/* For a new run on show. */
void lts_session_read_turns(LtsSession *self);
/* Brings `compiled` up to date with the activity. */
void lts_session_follow_build(LtsSession *self);
/* Brings the profile's health up to date with the run. */
void lts_session_check_profile(LtsSession *self);
