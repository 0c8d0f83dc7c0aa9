/* Holds the window's estimate of a what-if's size against real builds: from each run of a workspace
 * to each other, or only from the run FROM. The runs must be of the same inputs. */
#include "core/analysis/whatif/estimate.h"
#include "core/engine/forecast.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  guint n_pairs;
  guint n_held;
  double errors; /* These three are sums of bytes. */
  double margins;
  double changes;
} Score;

static void hold(const LtsRun *run, const LtsCallTable *table, const LtsRunInfo *other,
                 Score *score) {
  g_autoptr(LtsForecast) forecast = lts_forecast_what_if(run, other->settings);
  g_autoptr(LtsPreview) preview = lts_preview_new(run, forecast->link);
  lts_preview_estimate(preview, table);
  if (preview->state != LTS_ESTIMATE_MADE)
    return;
  double change = (double)other->text_bytes - (double)run->info->text_bytes;
  gboolean holds = fabs(change - preview->bytes) <= preview->margin;
  printf("%d to %d: built %+.0f, estimated %+.0f ± %.0f%s\n", (int)run->info->id, (int)other->id,
         change, preview->bytes, preview->margin, holds ? "" : ", missed");
  *score = (Score){score->n_pairs + 1, score->n_held + holds,
                   score->errors + fabs(change - preview->bytes), score->margins + preview->margin,
                   score->changes + fabs(change)};
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsStore) store = argc > 1 ? lts_store_open(argv[1], LTS_STORE_EXISTING, &error) : NULL;
  g_autoptr(GPtrArray) runs = store ? lts_store_list_runs(store, &error) : NULL;
  Score score = {0};
  for (guint i = 0; runs && !error && i < runs->len; i++) {
    const LtsRunInfo *info = runs->pdata[i];
    if (info->status != LTS_RUN_DONE ||
        (argc > 2 && info->id != g_ascii_strtoll(argv[2], NULL, 10)))
      continue;
    g_autoptr(LtsRun) run = lts_store_load_run(store, info->id, &error);
    g_autoptr(LtsCallTable) table = run ? lts_call_table_load(store, run, NULL, &error) : NULL;
    for (guint j = 0; table && j < runs->len; j++) {
      const LtsRunInfo *other = runs->pdata[j];
      if (j != i && other->status == LTS_RUN_DONE && other->settings->mode == info->settings->mode)
        hold(run, table, other, &score);
    }
  }
  if (!runs || error) {
    g_printerr("%s\n", error ? error->message : "usage: bench-estimate WORKSPACE [FROM]");
    return EXIT_FAILURE;
  }
  printf("The range held in %u of %u. Errors are %.0f%% of the changes, and margins %.0f%%.\n",
         score.n_held, score.n_pairs, 100 * score.errors / score.changes,
         100 * score.margins / score.changes);
  return EXIT_SUCCESS;
}
