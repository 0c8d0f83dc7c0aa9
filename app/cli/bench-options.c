#include "app/cli/bench-options.h"

#include "core/base/i18n.h"
#include "core/base/nearest.h"

gboolean lts_bench_options_read(const LtsBenchOptions *options, LtsBenchSpec *spec,
                                GError **error) {
  guint kind = LTS_SCORE_TIME;
  if (options->score && !lts_choose_word(options->score, lts_score_kind_names, &kind, error))
    return FALSE;
  if (options->score && !options->command)
    return lts_fail(error, LTS_ERROR_USAGE, _("--score needs a --bench"));
  if (options->rounds < 0)
    return lts_fail(error, LTS_ERROR_USAGE, _("--rounds cannot be negative"));
  *spec = (LtsBenchSpec){options->command, .score = kind, .rounds = (guint)options->rounds};
  return TRUE;
}

void lts_bench_options_clear(LtsBenchOptions *options) {
  g_free(options->command);
  g_free(options->score);
}
