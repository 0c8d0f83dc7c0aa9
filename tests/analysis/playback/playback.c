/* Playing all steps ends in what the run stored, and the worklist on show is the pass's own. */
#include "core/report/steps/picture.h"
#include "core/report/steps/sentences.h"
#include "tests/support/random-program.h"
#include "tests/support/small-program.h"

#define SHOWN 3

typedef struct {
  const LtsProject *project;
  LtsPlaybackSource source;
  guint actions; /* A bit for each that was played. */
} Player;

static void player_clear(Player *player) {
  g_clear_pointer(&player->source.scene, lts_scene_unref);
  g_autoptr(LtsStore) store = g_steal_pointer(&player->source.store);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Player, player_clear)

static void open_run(Player *player, const LtsProject *project, gint64 run) {
  player_clear(player);
  g_autoptr(GError) error = NULL;
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  player->project = project;
  player->source.store = lts_store_open(path, LTS_STORE_EXISTING, &error);
  g_assert_no_error(error);
  player->source.scene = lts_scene_load(player->source.store, run, &error);
  g_assert_no_error(error);
  player->source.link = player->source.scene->run->link;
}

static LtsPlayback *load(Player *player, LtsPlaybackStage stage, LtsModuleId module) {
  g_autoptr(GError) error = NULL;
  player->source.stage = stage;
  LtsPlayback *playback = lts_playback_new(&player->source, module, &error);
  g_assert_no_error(error);
  return playback;
}

/* On the way, it has all that the window would say of the step made. */
static LtsPlaybackStep play(Player *player, const LtsPlayback *playback, guint number) {
  g_autoptr(LtsDoc) sentence = lts_report_step(NULL, playback, number);
  g_autofree char *words = lts_doc_dup_words(sentence, FALSE);
  g_auto(LtsStepCard) row = lts_step_card_of_row(playback, number, TRUE);
  g_auto(LtsStepCard) ahead = lts_step_card_of_row(playback, number, FALSE);
  g_auto(LtsStepGauge) gauge = lts_step_gauge_make(playback, number);
  g_free(lts_step_dup_path(playback, number, SHOWN));
  lts_assert_contains(words, row.name);
  g_assert_null(strchr(words, '{'));
  g_assert_null(ahead.detail);
  if (gauge.amount_label)
    lts_assert_contains(words, lts_format_count(gauge.amount).text);
  LtsPlaybackStep step = lts_playback_get_step(playback, number);
  player->actions |= 1U << step.action;
  return step;
}

static void assert_waiting(const LtsPlayback *playback, guint number, GQueue *expected) {
  guint steps[SHOWN];
  g_assert_cmpuint(lts_playback_list_waiting(playback, number, steps, SHOWN), ==, expected->length);
  for (guint i = 0; i < MIN(expected->length, SHOWN); i++)
    g_assert_cmpuint(steps[i], ==, GPOINTER_TO_UINT(g_queue_peek_nth(expected, i)));
}

static LtsPlaybackStep take_next(const LtsPlayback *playback, GQueue *worklist) {
  return lts_playback_get_step(playback, GPOINTER_TO_UINT(g_queue_pop_head(worklist)));
}

/* The lines are the view's rows for the run, in any order. */
static void assert_rows(const Player *player, const GString *lines, const char *select) {
  lts_project_write(player->project, "played", lines->str);
  g_autofree char *difference =
      lts_project_read(player->project,
                       "sqlite3 project.ltoscope \"%s WHERE run = %d\" | sort >stored\n"
                       "sort played | diff - stored || true",
                       select, (int)player->source.scene->run->info->id);
  g_assert_cmpstr(difference, ==, "");
}

static LtsLiveness *play_liveness(Player *player) {
  g_autoptr(LtsPlayback) playback = load(player, LTS_PLAYBACK_LIVENESS, LTS_NONE);
  LtsLiveness *liveness = g_new0(LtsLiveness, playback->scene->index->n_symbols);
  GQueue worklist = G_QUEUE_INIT;
  for (guint i = 0; i < playback->n_steps; i++) {
    LtsPlaybackStep step = play(player, playback, i);
    g_assert_cmpint(liveness[step.symbol] != LTS_DEAD, ==,
                    step.action == LTS_TRACE_VISITED || step.action == LTS_TRACE_LIVE_ALREADY);
    if (step.effect == LTS_EFFECT_GRANTED) {
      liveness[step.symbol] =
          step.action == LTS_TRACE_ROOT ? step.traced->reason : LTS_LIVE_REACHED;
      g_queue_push_tail(&worklist, GUINT_TO_POINTER(i));
    } else if (step.action == LTS_TRACE_VISITED) {
      g_assert_cmpuint(take_next(playback, &worklist).symbol, ==, step.symbol);
    }
    assert_waiting(playback, i, &worklist);
  }
  g_assert_true(g_queue_is_empty(&worklist));
  return liveness;
}

static void check_symbols(Player *player) {
  const LtsScene *scene = player->source.scene;
  g_autofree LtsLiveness *liveness = play_liveness(player);
  g_autoptr(LtsPlayback) playback = load(player, LTS_PLAYBACK_SCOPE, LTS_NONE);
  g_autofree LtsScope *scopes = g_new0(LtsScope, scene->index->n_defs);
  g_autofree GQueue *exports = g_new0(GQueue, scene->index->n_modules);
  for (guint i = 0; i < playback->n_steps; i++) {
    LtsPlaybackStep step = play(player, playback, i);
    GQueue *own = &exports[scene->index->defs[step.traced->subject].module];
    if (step.effect == LTS_EFFECT_GRANTED)
      g_queue_push_head(own, GUINT_TO_POINTER(i));
    else
      scopes[step.traced->subject] = step.traced->reason;
    assert_waiting(playback, i, own);
  }
  for (LtsModuleId module = 0; module < scene->index->n_modules; module++)
    g_queue_clear(&exports[module]);
  g_autoptr(GString) lines = g_string_new(NULL);
  for (LtsDefId id = 0; id < scene->index->n_defs; id++) {
    const LtsDef *def = &scene->index->defs[id];
    g_string_append_printf(lines, "%s|%s|%s|%s\n", lts_scene_get_module_name(scene, def->module),
                           scene->index->symbols[def->symbol].name,
                           lts_liveness_get_name(liveness[def->symbol]),
                           lts_scope_get_name(scopes[id]));
  }
  assert_rows(player, lines, "SELECT module, name, liveness, scope FROM symbols");
}

static void add_import(GString *lines, const LtsPlayback *playback, const LtsImport *decision) {
  g_string_append_printf(
      lines, "%s|%s|%d|%s|%u\n", lts_scene_get_module_name(playback->scene, playback->module),
      playback->scene->index->symbols[decision->symbol].name, lts_import_is_taken(decision),
      lts_import_reason_get_name(decision->reason), decision->threshold);
}

static void play_imports(Player *player, LtsModuleId module, GString *lines) {
  g_autoptr(LtsPlayback) playback = load(player, LTS_PLAYBACK_IMPORTS, module);
  guint n_symbols = playback->scene->index->n_symbols;
  g_autofree const LtsImport **latest = g_new0(const LtsImport *, n_symbols);
  GQueue worklist = G_QUEUE_INIT;
  for (guint i = 0; i < playback->n_steps; i++) {
    LtsPlaybackStep step = play(player, playback, i);
    if (step.action == LTS_TRACE_VISITED || step.action == LTS_TRACE_FRUITLESS) {
      g_assert_cmpuint(take_next(playback, &worklist).import->handed_on, ==,
                       step.import->decision.budget);
    } else if (step.import->decision.by_reference) {
      add_import(lines, playback, &step.import->decision);
    } else if (step.action != LTS_TRACE_SKIPPED) {
      latest[step.symbol] = &step.import->decision;
      if (step.effect == LTS_EFFECT_GRANTED)
        g_queue_push_head(&worklist, GUINT_TO_POINTER(i));
    }
    assert_waiting(playback, i, &worklist);
  }
  g_assert_true(g_queue_is_empty(&worklist));
  for (LtsSymbolId symbol = 0; symbol < n_symbols; symbol++)
    if (latest[symbol])
      add_import(lines, playback, latest[symbol]);
}

static void play_inliner(Player *player, LtsModuleId module, GString *lines) {
  g_autoptr(LtsPlayback) playback = load(player, LTS_PLAYBACK_INLINER, module);
  for (guint i = 0; playback->module == module && i < playback->n_steps; i++) {
    LtsPlaybackStep step = play(player, playback, i);
    g_auto(LtsStepGauge) gauge = lts_step_gauge_make(playback, i);
    g_string_append_printf(lines, "%s|%s|%d|%d|%d\n", step.call->caller, step.call->callee,
                           step.effect == LTS_EFFECT_GRANTED, (int)gauge.amount,
                           (int)gauge.threshold);
  }
}

static void check_run(Player *player) {
  check_symbols(player);
  g_autoptr(GString) imports = g_string_new(NULL);
  g_autoptr(GString) inlines = g_string_new(NULL);
  for (LtsModuleId module = 0; module < player->source.scene->index->n_modules; module++) {
    play_imports(player, module, imports);
    play_inliner(player, module, inlines);
  }
  assert_rows(player, imports,
              "SELECT module, symbol, imported, reason, ifnull(threshold, 0) FROM imports");
  assert_rows(player, inlines,
              "SELECT caller, callee, inlined, ifnull(cost, 0), ifnull(threshold, 0) FROM inlines");
}

static void test_playing_ends_in_the_stored_decisions(void) {
  static const char *const options[] = {
      "--set import-instr-limit=1000", "--set import-instr-limit=15 --mode partitioned",
      ("--set import-instr-limit=75 --set import-instr-evolution-factor=0.9 --set "
       "import-hot-multiplier=1.55"),
      "--mode full"};
  g_auto(Player) player = {0};
  for (guint seed = 1; seed <= lts_count_seeds(6); seed++) {
    g_test_message("seed %u", seed);
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_autoptr(LtsProject) project = lts_project_new();
    g_autofree char *link = lts_random_program_write(project, dice);
    lts_project_run(project, "ltoscope record -- %s; ltoscope build %s", link,
                    options[seed % G_N_ELEMENTS(options)]);
    open_run(&player, project, LTS_LATEST_RUN);
    check_run(&player);
    player_clear(&player);
  }
  guint rare = 1U << LTS_TRACE_FRUITLESS | 1U << LTS_TRACE_NATIVE;
  g_assert_cmphex(player.actions | rare, ==, (1U << LTS_N_TRACE_ACTIONS) - 1);
}

static char *tell(Player *player, LtsPlaybackStage stage) {
  g_autoptr(LtsPlayback) playback = load(player, stage, 0);
  g_autoptr(LtsDoc) steps = lts_report_steps(playback);
  return g_strchomp(lts_doc_to_text(steps, 0));
}

static void assert_story(Player *player, LtsPlaybackStage stage, const char *part) {
  g_autofree char *story = tell(player, stage);
  lts_assert_contains(story, part);
}

static void test_a_run_of_format_1_is_played_whole(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "cp \"$G_TEST_SRCDIR\"/fixtures/format-1.ltoscope project.ltoscope");
  g_auto(Player) player = {0};
  open_run(&player, project, 1);
  check_run(&player);
  assert_story(&player, LTS_PLAYBACK_INLINER, "LLVM stopped counting at a partial cost of");
  g_autoptr(LtsPlayback) playback = load(&player, LTS_PLAYBACK_INLINER, 0);
  lts_assert_contains(lts_playback_get_note(playback), "An earlier release");
}

static void test_each_stage_tells_its_story(void) {
  g_autoptr(LtsProject) project = lts_small_program_record(
      {"main.c", "int outer(int);\n int main(int n, char **words) { return outer(n); }"},
      {"outer.c", "int inner(int);\n int outer(int n) { return inner(n) + 1; }\n"
                  "int unused(void) { return 4; }"},
      {"inner.c", "static int sum;\n int inner(int n) { return sum += n; }"});
  lts_project_run(project,
                  "ltoscope build; ltoscope build --mode none; ltoscope build --mode full");
  g_auto(Player) player = {0};
  open_run(&player, project, 1);
  assert_story(&player, LTS_PLAYBACK_LIVENESS,
               "main leaves the worklist, and all that it calls or refers to is looked at.\n"
               "main calls outer, which becomes live and joins the worklist.\n"
               "outer leaves");
  assert_story(&player, LTS_PLAYBACK_LIVENESS, "unused was never reached, so it is dead.");
  assert_story(&player, LTS_PLAYBACK_IMPORTS,
               "outer calls inner, whose size of 4 is within the threshold of 70, so it is "
               "imported and joins the worklist with a budget of 49.");
  assert_story(&player, LTS_PLAYBACK_SCOPE,
               "sum is local to inner.o but is exported, so it is promoted");
  g_autofree char *inliner = tell(&player, LTS_PLAYBACK_INLINER);
  g_assert_true(g_str_has_prefix(inliner, "inner is inlined into outer: its cost"));
  lts_assert_contains(inliner, "\nouter is inlined into main: its cost");

  LtsSymbolId inner = lts_names_find_symbol(player.source.scene->names, "inner", NULL);
  player.source.stage = LTS_PLAYBACK_IMPORTS;
  g_autoptr(LtsPlayback) about = lts_playback_new_about(&player.source, inner, LTS_NONE, 2, NULL);
  g_assert_cmpuint(about->module, ==, 0);
  g_autofree char *path =
      lts_step_dup_path(about, lts_playback_find(about, inner, LTS_NONE), SHOWN);
  g_assert_cmpstr(path, ==, "Budget from main (100)");

  open_run(&player, project, 2);
  assert_story(&player, LTS_PLAYBACK_SCOPE, "has no thin link");
  assert_story(&player, LTS_PLAYBACK_INLINER, "outer cannot be inlined into main");
  open_run(&player, project, 3);
  assert_story(&player, LTS_PLAYBACK_IMPORTS, "nothing needs to be imported");
  assert_story(&player, LTS_PLAYBACK_SCOPE, "outer is internalized: all modules that name it");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/playback/playing-ends-in-the-stored-decisions",
                  test_playing_ends_in_the_stored_decisions);
  g_test_add_func("/playback/a-run-of-format-1-is-played-whole",
                  test_a_run_of_format_1_is_played_whole);
  g_test_add_func("/playback/each-stage-tells-its-story", test_each_stage_tells_its_story);
  return g_test_run();
}
