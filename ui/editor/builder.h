/* Keeps the session's run up with a playground's folder. It emits "changed", with whether a
 * build that the user asked for has failed. */
#pragma once

#include "core/playground/diagnostics.h"
#include "ui/session/session.h"

#define LTS_TYPE_BUILDER (lts_builder_get_type())
G_DECLARE_FINAL_TYPE(LtsBuilder, lts_builder, LTS, BUILDER, GObject)

/* Each does all that those before it do. */
typedef enum {
  LTS_ERRAND_NONE,
  LTS_ERRAND_CHECK, /* Compile, and see whether the run on show is of these sources. */
  LTS_ERRAND_DRAFT, /* If it is not, build a run that the next one replaces. */
  LTS_ERRAND_BUILD,
  LTS_ERRAND_BUILD_AFRESH,
} LtsErrand;

typedef enum {
  LTS_FIT_UNKNOWN,
  LTS_FIT_CURRENT, /* The run on show is of the sources as they are. */
  LTS_FIT_OTHER,
  LTS_FIT_BROKEN, /* They do not compile, or do not link. */
} LtsFit;

/* Others only read it. */
struct _LtsBuilder {
  GObject parent;
  LtsSession *session;
  LtsFit fit;
  GPtrArray *diagnostics; /* LtsDiagnostic */
  GString *printed;       /* All that the tools said. */
  LtsErrand wanted;
  gint64 awaited; /* A run that has been built, and is not on show yet. */
  gboolean link_failed;
  guint idle;
};

LtsBuilder *lts_builder_new(LtsSession *session);
/* It waits for whatever else the session is building, and for consent. */
void lts_builder_ask(LtsBuilder *self, LtsErrand errand);
/* The sources have changed, so a link that failed says nothing of them. */
void lts_builder_note_edit(LtsBuilder *self);
/* Drops what it has been asked for, and what it is building. */
void lts_builder_stop(LtsBuilder *self);
/* For good. */
void lts_builder_close(LtsBuilder *self);
