/* Times what-ifs on the latest run of a workspace, whose index is loaded first and not timed.
 * Prints the median in seconds. */
#include "core/engine/engine.h"

#include <stdio.h>
#include <stdlib.h>

#define N_TRIALS 15

static int compare_times(const void *a, const void *b) {
  return (int)(*(const gint64 *)a - *(const gint64 *)b);
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsStore) store =
      argc == 2 ? lts_store_open(argv[1], LTS_STORE_EXISTING, &error) : NULL;
  g_autoptr(LtsRun) run = store ? lts_store_load_run(store, LTS_LATEST_RUN, &error) : NULL;
  if (!run) {
    g_printerr("%s\n", error ? error->message : "usage: bench-what-if WORKSPACE");
    return EXIT_FAILURE;
  }
  gint64 times[N_TRIALS];
  g_autoptr(LtsSettings) settings = lts_settings_copy(run->link->settings);
  for (int trial = 0; trial < N_TRIALS; trial++) {
    lts_settings_set(settings, LTS_KNOB_IMPORT_INSTR_LIMIT, 83 + trial);
    gint64 start = g_get_monotonic_time();
    lts_forecast_free(lts_forecast_what_if(run, settings));
    times[trial] = g_get_monotonic_time() - start;
  }
  qsort(times, N_TRIALS, sizeof *times, compare_times);
  gint64 median = times[N_TRIALS / 2];
  printf("%.4f\n", (double)median / G_USEC_PER_SEC);
  return EXIT_SUCCESS;
}
