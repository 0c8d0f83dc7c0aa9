/* What the session's files share. */
#pragma once

#include "ui/session/job.h"
#include "ui/session/session.h"

struct _LtsSession {
  GObject parent;
  LtsWorkspace *workspace;
  LtsActivity *activity;
  LtsScene *baseline;
  gboolean baseline_is_pinned;
  LtsTrail trail;
  LtsSettings *settings;
  LtsForecast *what_if;
  GArray *inline_tallies; /* Of the run on show; NULL until a prediction needs them. */
  char *profile;
  LtsProfileHealth *health;
  LtsJob checking;
  LtsJob loading;
  LtsJob loading_baseline;
  LtsJob forecasting;
};

void lts_session_emit(LtsSession *self, LtsChange changes);
/* Brings the what-if up to date with the settings. */
void lts_session_forecast(LtsSession *self);
/* Brings the profile's health up to date with the run. */
void lts_session_check_profile(LtsSession *self);
