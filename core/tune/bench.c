/* Every program is put at the same path for its turn, since even the length of that path shifts the
 * stack, and with it the time. */
#include "core/tune/bench.h"

#include "core/base/i18n.h"
#include "core/base/process.h"
#include "core/base/shell.h"
#include "core/capture/command/link-line.h"

#include <glib/gstdio.h>
#include <math.h>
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
  LtsScratch *scratch;
  char *program;
  GString *script;
  double deadline_seconds;
};

const char *const lts_score_kind_names[] = {"time", "printed", "rate", NULL};

LtsBench *lts_bench_new(const LtsBenchSpec *spec, const LtsRecipe *recipe, LtsCache *cache,
                        GError **error) {
  if (!strstr(spec->command, "{}")) {
    lts_fail(error, LTS_ERROR_USAGE,
             _("the benchmark “%s” has no {}, which stands for the program to measure"),
             spec->command);
    return NULL;
  }
  g_autoptr(LtsLinkLine) line = lts_link_line_parse((const char *const *)recipe->arguments, error);
  LtsScratch *scratch = line ? lts_scratch_new(cache, error) : NULL;
  if (!scratch)
    return NULL;
  g_autofree char *name = g_path_get_basename(line->output);
  LtsBench *bench = g_new(LtsBench, 1);
  *bench = (LtsBench){.spec = spec,
                      .cache = cache,
                      .scratch = scratch,
                      .program = g_build_filename(lts_scratch_get_path(scratch), name, NULL),
                      .script = g_string_new(spec->command)};
  g_autofree char *word = lts_shell_join((const char *[]){bench->program, NULL});
  g_string_replace(bench->script, "'{}'", "{}", 0);
  g_string_replace(bench->script, "\"{}\"", "{}", 0);
  g_string_replace(bench->script, "{}", word, 0);
  return bench;
}

void lts_bench_free(LtsBench *bench) {
  lts_scratch_free(bench->scratch);
  g_free(bench->program);
  g_string_free(bench->script, TRUE);
  g_free(bench);
}

static gboolean put_program(LtsBench *bench, LtsHash program, GError **error) {
  g_autoptr(GBytes) bytes = lts_cache_load_file(bench->cache, program);
  if (!bytes)
    return lts_fail_uncached(error, strrchr(bench->program, '/') + 1);
  (void)g_unlink(bench->program);
  return g_file_set_contents_full(bench->program, g_bytes_get_data(bytes, NULL),
                                  (gssize)g_bytes_get_size(bytes), G_FILE_SET_CONTENTS_NONE, 0700,
                                  error);
}

static char *dup_last_line(const GString *output) {
  gsize end = output->len;
  while (end > 0 && g_ascii_isspace(output->str[end - 1]))
    end--;
  const char *newline = memrchr(output->str, '\n', end);
  const char *start = newline ? newline + 1 : output->str;
  return g_utf8_make_valid(start, output->str + end - start);
}

/* The line's one number. Digits in a word, as in `x86`, and valgrind's `==PID==` are no numbers. */
static gboolean read_score(const char *line, double *score, GError **error) {
  g_autoptr(GRegex) numbers =
      g_regex_new("(?<![\\w.,])-?(?>\\.?\\d+(?:[.,]\\d+)*(?:[eE][-+]?\\d+)?)(?!==)", 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  g_autofree char *found =
      g_regex_match(numbers, line, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
  if (!found || g_match_info_next(match, NULL))
    return lts_fail(error, LTS_ERROR_TOOL,
                    _("the last line of the benchmark's standard output has to hold exactly one "
                      "number, but it is “%s” (2>&1 adds standard error)"),
                    line);
  g_autoptr(GString) number = g_string_new(found);
  if (g_regex_match_simple("^\\d{1,3}(,\\d{3})+(,\\d{3}|\\.\\d+)$", found, 0, 0))
    g_string_replace(number, ",", "", 0);
  char *end = NULL;
  *score = g_ascii_strtod(number->str, &end);
  if (*end != '\0')
    return lts_fail(error, LTS_ERROR_TOOL,
                    _("the benchmark printed “%s”, which can be read in more than one way; print "
                      "it with a decimal point and without grouping"),
                    found);
  if (!(*score > 0 && isfinite(*score)))
    return lts_fail(error, LTS_ERROR_TOOL, _("the benchmark printed %s; a score is above zero"),
                    found);
  return TRUE;
}

gboolean lts_bench_run(LtsBench *bench, LtsHash program, double *score, GCancellable *cancellable,
                       GError **error) {
  if (!put_program(bench, program, error))
    return FALSE;
  LtsProcessSpec spec = {
      .argv = (const char *[]){"bash", "-o", "pipefail", "-c", bench->script->str, NULL},
      .directory = bench->spec->directory,
      .deadline_seconds = bench->deadline_seconds};
  g_auto(LtsProcessResult) result = {0};
  g_autoptr(GError) trouble = NULL;
  if (!lts_process_run(&spec, &result, cancellable, &trouble)) {
    if (g_error_matches(trouble, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
      return lts_fail(error, LTS_ERROR_TOOL, _("the benchmark was stopped after %s"),
                      lts_format_seconds(bench->deadline_seconds).text);
    g_propagate_error(error, g_steal_pointer(&trouble));
    return FALSE;
  }
  if (!lts_process_check(&result, _("the benchmark"), error))
    return FALSE;
  if (bench->deadline_seconds == 0)
    bench->deadline_seconds = HANG_FACTOR * result.usage.wall_seconds + 60;
  *score = result.usage.wall_seconds;
  g_autofree char *line = dup_last_line(result.output);
  return bench->spec->score == LTS_SCORE_TIME || read_score(line, score, error);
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

char *lts_score_format(LtsScoreKind kind, LtsSample scores) {
  LtsFigure mean = kind == LTS_SCORE_TIME ? lts_format_seconds(scores.mean)
                                          : lts_format_count(llround(scores.mean));
  if (kind != LTS_SCORE_TIME && (scores.mean < 10000 || scores.mean > 1e18))
    g_snprintf(mean.text, sizeof mean.text, "%.5g", scores.mean);
  return lts_sample_format(scores, mean);
}

double lts_score_get_slowdown(LtsScoreKind kind, double baseline, double score) {
  return (kind == LTS_SCORE_RATE ? baseline / score : score / baseline) - 1;
}
