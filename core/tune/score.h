/* The score that a benchmark prints. */
#pragma once

#include "core/base/error.h"

typedef enum {
  LTS_SCORE_TIME,    /* The command's wall time. */
  LTS_SCORE_PRINTED, /* The number on the last line that it prints; lower is better. */
  LTS_SCORE_RATE,    /* The same; higher is better. */
} LtsScoreKind;

/* "time", "printed", "rate" and NULL. */
extern const char *const lts_score_kind_names[];

typedef struct {
  double value; /* A duration is in seconds, however it was printed. */
  char *line;
  /* The words on either side of the number, such as "#MB/s" or "time(ms):#". Only scores with equal
   * units can be compared. */
  char *unit;
  gboolean is_duration;
} LtsPrintedScore;

/* LTS_ERROR_TOOL if the last line has no one clear score, and LTS_ERROR_USAGE if its unit
 * contradicts `kind`. */
gboolean lts_printed_score_read(LtsPrintedScore *score, const GString *output, LtsScoreKind kind,
                                GError **error);
void lts_printed_score_clear(LtsPrintedScore *score);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsPrintedScore, lts_printed_score_clear)
