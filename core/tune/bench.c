#include "core/tune/bench.h"

#include "core/base/format.h"
#include "core/base/i18n.h"
#include "core/base/process.h"
#include "core/base/shell.h"
#include "core/capture/command/link-line.h"
#include "core/tune/test-bed.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
  STEADY_ROUNDS = 3,
  NOISY_ROUNDS = 10,
  /* A program hangs if it takes this many times as long as the first one did, and a minute more. */
  HANG_FACTOR = 20,
};

struct LtsBench {
  const LtsBenchSpec *spec;
  LtsCache *cache;
  LtsTestBed *bed;
  GString *script;
  double deadline_seconds;
  gboolean needs_loader_check; /* The program is a library, and this is the first run. */
  LtsPrintedScore first_score;
};

LtsBench *lts_bench_new(const LtsBenchSpec *spec, const LtsRecipe *recipe, LtsCache *cache,
                        GError **error) {
  if (!strstr(spec->command, "{}")) {
    lts_fail(error, LTS_ERROR_USAGE,
             _("the benchmark “%s” has no {}, which stands for the program to measure"),
             spec->command);
    return NULL;
  }
  g_autoptr(LtsLinkLine) line = lts_link_line_parse((const char *const *)recipe->arguments, error);
  g_autofree char *original = line ? lts_recipe_dup_output(recipe) : NULL;
  LtsTestBed *bed = line ? lts_test_bed_new(original, cache, error) : NULL;
  if (!bed)
    return NULL;
  LtsBench *bench = g_new(LtsBench, 1);
  *bench = (LtsBench){spec, cache, bed, g_string_new(spec->command),
                      .needs_loader_check = line->output_kind == LTS_OUTPUT_SHARED};
  g_autofree char *word = lts_shell_join((const char *[]){lts_test_bed_get_path(bed), NULL});
  g_string_replace(bench->script, "'{}'", "{}", 0);
  g_string_replace(bench->script, "\"{}\"", "{}", 0);
  g_string_replace(bench->script, "{}", word, 0);
  return bench;
}

void lts_bench_free(LtsBench *bench) {
  lts_test_bed_free(bench->bed);
  lts_printed_score_clear(&bench->first_score);
  g_string_free(bench->script, TRUE);
  g_free(bench);
}

static gboolean run_script(LtsBench *bench, LtsHash program, GStrv environment,
                           LtsProcessResult *result, GCancellable *cancellable, GError **error) {
  g_autoptr(GBytes) bytes = lts_cache_load_file(bench->cache, program);
  if (!bytes)
    return lts_fail_uncached(error, strrchr(lts_test_bed_get_path(bench->bed), '/') + 1);
  if (!lts_test_bed_install(bench->bed, bytes, error))
    return FALSE;
  LtsProcessSpec spec = {
      .argv = (const char *[]){"bash", "-o", "pipefail", "-c", bench->script->str, NULL},
      .directory = bench->spec->directory,
      .environment = (const char *const *)environment,
      .deadline_seconds = bench->deadline_seconds};
  g_autoptr(GError) trouble = NULL;
  if (lts_process_run(&spec, result, cancellable, &trouble))
    return lts_process_check(result, _("the benchmark"), error);
  if (g_error_matches(trouble, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    return lts_fail(error, LTS_ERROR_TOOL, _("the benchmark was stopped after %s"),
                    lts_format_seconds(bench->deadline_seconds).text);
  g_propagate_error(error, g_steal_pointer(&trouble));
  return FALSE;
}

/* The loader's log slows a run down, so this one is not scored. */
static gboolean check_loader(LtsBench *bench, LtsHash program, GCancellable *cancellable,
                             GError **error) {
  g_auto(GStrv) environment = lts_test_bed_dup_logging_environment(bench->bed);
  g_auto(LtsProcessResult) result = {0};
  if (!run_script(bench, program, environment, &result, cancellable, error))
    return FALSE;
  bench->needs_loader_check = FALSE;
  const char *directory = bench->spec->directory;
  g_autofree char *other = lts_test_bed_find_substitute(bench->bed, directory ? directory : ".");
  return !other || lts_fail(error, LTS_ERROR_USAGE,
                            _("the benchmark loads %s instead of the library to measure; put "
                              "LD_PRELOAD={} before its program, which overrides an RPATH too"),
                            other);
}

static gboolean read_score(LtsBench *bench, const GString *output, double *value, GError **error) {
  g_auto(LtsPrintedScore) score = {0};
  LtsPrintedScore *first = &bench->first_score;
  if (!lts_printed_score_read(&score, output, bench->spec->score, error))
    return FALSE;
  *value = score.value;
  if (!first->unit)
    *first = (LtsPrintedScore){score.value, g_strdup(score.line), g_strdup(score.unit),
                               score.is_duration};
  return g_str_equal(score.unit, first->unit) ||
         lts_fail(error, LTS_ERROR_USAGE,
                  _("the benchmark printed “%s” and then “%s”; have it print every score in one "
                    "unit, with the same words next to it"),
                  first->line, score.line);
}

gboolean lts_bench_run(LtsBench *bench, LtsHash program, double *score, GCancellable *cancellable,
                       GError **error) {
  g_auto(LtsProcessResult) result = {0};
  if ((bench->needs_loader_check && !check_loader(bench, program, cancellable, error)) ||
      !run_script(bench, program, NULL, &result, cancellable, error))
    return FALSE;
  if (!lts_test_bed_was_opened(bench->bed))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("the benchmark “%s” never runs or reads the file that {} stands for, so its "
                      "score says nothing about it"),
                    bench->spec->command);
  if (bench->deadline_seconds == 0)
    bench->deadline_seconds = HANG_FACTOR * result.usage.wall_seconds + 60;
  *score = result.usage.wall_seconds;
  return bench->spec->score == LTS_SCORE_TIME || read_score(bench, result.output, score, error);
}

gboolean lts_bench_is_steady(LtsSample scores) {
  return scores.n >= STEADY_ROUNDS && lts_sample_get_deviation(scores) < 0.002 * scores.mean;
}

guint lts_bench_count_rounds(const LtsBenchSpec *spec, LtsSample trial) {
  if (spec->rounds)
    return spec->rounds;
  return spec->score != LTS_SCORE_TIME && lts_bench_is_steady(trial) ? STEADY_ROUNDS : NOISY_ROUNDS;
}

LtsHash lts_bench_fingerprint(const LtsBenchSpec *spec) {
  LtsHasher *hasher = lts_hasher_new("benchmark");
  g_auto(GStrv) words = NULL;
  if (spec->command)
    g_shell_parse_argv(spec->command, NULL, &words, NULL);
  for (GStrv word = words; word && *word; word++) {
    g_autofree char *folder =
        g_canonicalize_filename(spec->directory ? spec->directory : ".", NULL);
    g_autofree char *path = g_canonicalize_filename(*word + (**word == '<'), folder);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
      lts_hasher_add_data(hasher, &status.st_mtim, sizeof status.st_mtim);
  }
  return lts_hasher_finish(hasher);
}

LtsScoreKind lts_bench_get_kind(const LtsBench *bench) {
  return bench->first_score.is_duration ? LTS_SCORE_TIME : bench->spec->score;
}
