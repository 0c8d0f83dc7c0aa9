#include "core/tune/bench/bench-private.h"

#include "core/base/files.h"
#include "core/base/format.h"
#include "core/base/i18n.h"
#include "core/base/output.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/base/shell.h"
#include "core/capture/command/link-line.h"
#include "core/tune/bench/counter.h"

#include <glib/gstdio.h>
#include <sys/inotify.h>

#define COUNTS_NAME ".counts"
#define MOST_COVERED 100
#define STEADY_ROUNDS 3
#define NOISY_ROUNDS 10
/* A program hangs if it takes this many times as long as the first one did, and a minute more. */
#define HANG_FACTOR 20

static GString *make_script(const char *command, const char *path) {
  GString *script = g_string_new(command);
  g_autofree char *word = lts_shell_join((const char *[]){path, NULL});
  g_string_replace(script, "'{}'", "{}", 0);
  g_string_replace(script, "\"{}\"", "{}", 0);
  g_string_replace(script, "{}", word, 0);
  return script;
}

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
  g_autoptr(LtsBench) bench = g_new(LtsBench, 1);
  *bench = (LtsBench){spec,
                      cache,
                      scratch,
                      lts_recipe_dup_output(recipe),
                      .mounts = g_string_new(NULL),
                      .counts_everything = line->output_kind == LTS_OUTPUT_SHARED,
                      .needs_loader_check = line->output_kind == LTS_OUTPUT_SHARED};
  g_autofree char *folder = g_path_get_dirname(bench->original);
  bench->origin = lts_path_dup_physical(folder);
  g_autofree char *mirrored = g_strconcat(lts_scratch_get_path(scratch), bench->origin, NULL);
  bench->path = g_build_filename(mirrored, strrchr(bench->original, '/'), NULL);
  bench->script = make_script(spec->command, bench->path);
  bench->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  if (bench->events >= 0 && g_mkdir_with_parents(mirrored, 0700) == 0)
    return g_steal_pointer(&bench);
  lts_fail_errno(error, bench->events < 0 ? "inotify" : mirrored);
  return NULL;
}

void lts_bench_count_everything(LtsBench *bench) {
  bench->counts_everything = TRUE;
}

void lts_bench_free(LtsBench *bench) {
  if (bench->events >= 0)
    close(bench->events);
  lts_scratch_free(bench->scratch);
  g_free(bench->original);
  g_free(bench->origin);
  g_free(bench->path);
  g_free(bench->soname);
  g_free(bench->first_score.line);
  g_free(bench->first_score.unit);
  g_string_free(bench->script, TRUE);
  g_string_free(bench->mounts, TRUE);
  g_free(bench);
}

/* Whether anything has run, loaded or read the program since the last call. */
static gboolean was_opened(LtsBench *bench) {
  gboolean is_seen = FALSE;
  /* An event of a file has no name after it. */
  for (struct inotify_event event; read(bench->events, &event, sizeof event) > 0;)
    is_seen |= (event.mask & IN_OPEN) != 0;
  return is_seen;
}

static gboolean install(LtsBench *bench, LtsHash hash, GError **error) {
  g_autoptr(GBytes) program = lts_cache_load_file(bench->cache, hash);
  if (!program)
    return lts_fail_uncached(error, strrchr(bench->path, '/') + 1);
  (void)unlink(bench->path);
  if (!lts_output_save(bench->path, program, 0700, NULL, error))
    return FALSE;
  if (!bench->has_links)
    lts_loader_add_links(bench, program);
  was_opened(bench);
  return inotify_add_watch(bench->events, bench->path, IN_OPEN | IN_ONESHOT) >= 0 ||
         lts_fail_errno(error, "inotify");
}

static gboolean run_script(LtsBench *bench, const char *script, double deadline_seconds,
                           LtsHash program, GStrv environment, LtsProcessResult *result,
                           GCancellable *cancellable, GError **error) {
  if (!install(bench, program, error))
    return FALSE;
  LtsProcessSpec spec = {.argv = (const char *[]){"bash", "-o", "pipefail", "-c", script, NULL},
                         .directory = bench->spec->directory,
                         .environment = (const char *const *)environment,
                         .deadline_seconds = deadline_seconds};
  g_autoptr(GError) trouble = NULL;
  if (lts_process_run(&spec, result, cancellable, &trouble))
    return lts_process_check(result, _("the benchmark"), error);
  if (g_error_matches(trouble, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    return lts_fail(error, LTS_ERROR_TOOL, _("the benchmark was stopped after %s"),
                    lts_format_seconds(deadline_seconds).text);
  g_propagate_error(error, g_steal_pointer(&trouble));
  return FALSE;
}

/* The loader's log slows a run down, so this one is not scored. */
static gboolean check_loader(LtsBench *bench, LtsHash program, GCancellable *cancellable,
                             GError **error) {
  g_auto(GStrv) environment = lts_loader_dup_environment(bench);
  g_auto(LtsProcessResult) result = {0};
  if (!run_script(bench, bench->script->str, 0, program, environment, &result, cancellable, error))
    return FALSE;
  bench->needs_loader_check = FALSE;
  g_autofree char *other = lts_loader_find_substitute(bench);
  return !other || lts_fail(error, LTS_ERROR_USAGE,
                            _("the benchmark loads %s instead of the library to measure; put "
                              "LD_PRELOAD={} before its program, which overrides an RPATH too"),
                            other);
}

static gboolean fail_unused(const LtsBench *bench, GError **error) {
  return lts_fail(error, LTS_ERROR_USAGE,
                  _("the benchmark “%s” never runs or reads the file that {} stands for, so its "
                    "score says nothing about it"),
                  bench->spec->command);
}

static char *dup_counts_folder(const LtsBench *bench, LtsHash program) {
  return g_build_filename(lts_scratch_get_path(bench->scratch), COUNTS_NAME,
                          lts_hash_format(program).text, NULL);
}

/* For a program, {} becomes a script that starts it under callgrind, so that nothing else is slowed
 * down. A library can be in any process of the command. */
static GString *make_counting_script(const LtsBench *bench, const char *folder, GError **error) {
  g_autofree char *callgrind = lts_callgrind_dup_command(folder, bench->counts_everything, error);
  if (!callgrind)
    return NULL;
  g_autofree char *subject =
      g_shell_quote(bench->counts_everything ? bench->script->str : bench->path);
  g_autofree char *text =
      g_strdup_printf(bench->counts_everything ? "exec %s bash -o pipefail -c %s"
                                               : "#!/bin/sh\nexec %s %s \"$@\"\n",
                      callgrind, subject);
  if (bench->counts_everything)
    return g_string_new(text);
  g_autofree char *path = g_build_filename(lts_scratch_get_path(bench->scratch), COUNTS_NAME,
                                           strrchr(bench->path, '/'), NULL);
  g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
  return lts_output_save(path, bytes, 0700, NULL, error) ? make_script(bench->spec->command, path)
                                                         : NULL;
}

/* It starts again for each of the benchmark's other files that Valgrind gives up on. */
static gboolean run_counting_script(LtsBench *bench, const char *folder, LtsHash bare,
                                    LtsProcessResult *result, GCancellable *cancellable,
                                    GError **error) {
  for (guint n_covered = 0;; n_covered++) {
    lts_folder_remove(folder);
    if (g_mkdir_with_parents(folder, 0700) != 0)
      return lts_fail_errno(error, folder);
    g_autoptr(GString) plain = make_counting_script(bench, folder, error);
    if (!plain)
      return FALSE;
    g_autoptr(GString) script = lts_callgrind_dup_covered(bench->mounts, plain->str);
    g_autoptr(GError) trouble = NULL;
    lts_process_result_clear(result);
    run_script(bench, script->str, bench->counting_deadline_seconds, bare, NULL, result,
               cancellable, &trouble);
    g_autofree char *unreadable = lts_callgrind_find_unreadable(folder);
    if (!unreadable && trouble)
      g_propagate_error(error, g_error_copy(trouble));
    if (!unreadable)
      return !trouble;
    if (n_covered == MOST_COVERED)
      return lts_fail(error, LTS_ERROR_TOOL, _("Valgrind cannot read %s"), unreadable);
    if (!lts_callgrind_cover(bench->mounts, unreadable, lts_scratch_get_path(bench->scratch),
                             cancellable, error))
      return FALSE;
  }
}

static gboolean run_callgrind(LtsBench *bench, LtsHash program, double *instructions,
                              GCancellable *cancellable, GError **error) {
  g_autofree char *folder = dup_counts_folder(bench, program);
  g_auto(LtsProcessResult) result = {0};
  LtsHash bare;
  if (!lts_callgrind_prepare(bench->cache, program, &bare, cancellable, error) ||
      !run_counting_script(bench, folder, bare, &result, cancellable, error)) {
    lts_folder_remove(folder);
    return FALSE;
  }
  if (bench->counting_deadline_seconds == 0)
    bench->counting_deadline_seconds = HANG_FACTOR * result.usage.wall_seconds + 60;
  *instructions = lts_callgrind_add_up(folder);
  return (was_opened(bench) && *instructions > 0) || fail_unused(bench, error);
}

LtsCallCounts *lts_bench_count_calls(LtsBench *bench, const LtsRun *run, const LtsNames *names,
                                     double *instructions, GCancellable *cancellable,
                                     GError **error) {
  LtsHash program = run->info->program;
  g_autofree char *folder = dup_counts_folder(bench, program);
  double total = lts_callgrind_add_up(folder);
  if ((bench->needs_loader_check && !check_loader(bench, program, cancellable, error)) ||
      (total == 0 && !run_callgrind(bench, program, &total, cancellable, error)))
    return NULL;
  if (instructions)
    *instructions = total;
  g_autoptr(LtsCallCounts) counts = lts_call_counts_new();
  g_auto(GStrv) files = lts_folder_list(folder, NULL);
  for (GStrv name = files; name && *name; name++) {
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    /* Logs lie there too, and a process that was killed leaves an empty file. */
    lts_counts_read_callgrind(counts, path, names, NULL);
  }
  return g_steal_pointer(&counts);
}

gboolean lts_bench_run(LtsBench *bench, LtsHash program, double *score, GCancellable *cancellable,
                       GError **error) {
  if (bench->needs_loader_check && !check_loader(bench, program, cancellable, error))
    return FALSE;
  gboolean counts = bench->spec->score == LTS_SCORE_INSTRUCTIONS;
  int counter = counts ? lts_counter_open() : -1;
  if (counts && counter < 0)
    return run_callgrind(bench, program, score, cancellable, error);
  g_auto(LtsProcessResult) result = {0};
  gboolean has_run = run_script(bench, bench->script->str, bench->deadline_seconds, program, NULL,
                                &result, cancellable, error);
  *score = counts ? lts_counter_finish(counter) : result.usage.wall_seconds;
  if (!has_run)
    return FALSE;
  if (!was_opened(bench))
    return fail_unused(bench, error);
  if (bench->deadline_seconds == 0)
    bench->deadline_seconds = HANG_FACTOR * result.usage.wall_seconds + 60;
  /* Some virtual machines have a counter that stays at zero. */
  if (counts)
    return *score > 0 || run_callgrind(bench, program, score, cancellable, error);
  return bench->spec->score == LTS_SCORE_TIME ||
         lts_score_read(result.output, bench->spec->score, &bench->first_score, score, error);
}

/* A program that hangs can print without end. */
#define KEEP_LAST_OUTPUT "bash -c \"$0\" 2>&1 | tail -c 2000 >&2"

gboolean lts_bench_test(LtsBench *bench, LtsHash program, double deadline_seconds,
                        LtsProcessResult *result, GCancellable *cancellable, GError **error) {
  g_auto(GStrv) environment = bench->needs_loader_check ? lts_loader_dup_environment(bench) : NULL;
  LtsProcessSpec spec = {
      (const char *[]){"bash", "-o", "pipefail", "-c", KEEP_LAST_OUTPUT, bench->script->str, NULL},
      bench->spec->directory, (const char *const *)environment,
      .deadline_seconds = deadline_seconds};
  if (!install(bench, program, error) || !lts_process_run(&spec, result, cancellable, error))
    return FALSE;
  g_autofree char *other = bench->needs_loader_check ? lts_loader_find_substitute(bench) : NULL;
  bench->needs_loader_check = FALSE;
  if (other)
    return lts_fail(
        error, LTS_ERROR_USAGE,
        _("the test loads %s instead of the library to try; put LD_PRELOAD={} before its "
          "program, which overrides an RPATH too"),
        other);
  g_strchomp(result->errors->str);
  return was_opened(bench) ||
         lts_fail(error, LTS_ERROR_USAGE,
                  _("the test “%s” never runs or reads the file that {} stands for, so it says "
                    "nothing about it%s%s"),
                  bench->spec->command, *result->errors->str ? ":\n" : "", result->errors->str);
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

LtsHash lts_bench_identify(const LtsBenchSpec *spec) {
  g_autofree char *folder = g_canonicalize_filename(spec->directory ? spec->directory : ".", NULL);
  LtsHasher *hasher = lts_hasher_new("workload");
  lts_hasher_add_text(hasher, spec->command);
  lts_hasher_add_text(hasher, folder);
  lts_hasher_add_number(hasher, spec->score);
  lts_hasher_add_hash(hasher, lts_bench_fingerprint(spec));
  return lts_hasher_finish(hasher);
}

LtsScoreKind lts_bench_get_kind(const LtsBench *bench) {
  return bench->first_score.is_duration ? LTS_SCORE_TIME : bench->spec->score;
}
