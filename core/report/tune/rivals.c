#include "core/report/tune/rivals.h"

#include "core/base/shell.h"
#include "core/capture/command/build-system.h"
#include "core/tune/rivals.h"

static LtsField compare_sizes(const LtsDuel *duel) {
  return lts_growth("growth", (double)duel->bytes[0], duel->failure ? NAN : (double)duel->bytes[1]);
}

static LtsField compare_scores(const LtsDuel *duel) {
  gboolean is_scored = !duel->failure && duel->scores[1].n > 0;
  return lts_growth("score_change", is_scored ? duel->scores[0].mean : NAN,
                    is_scored ? duel->scores[1].mean : NAN);
}

static void add_own_linker(LtsDoc *parent, const LtsTuning *tuning, const LtsRecipe *recipe) {
  const LtsRivals *rivals = tuning->rivals;
  guint chosen = tuning->verdict.recommended;
  const LtsDuel *verdict = rivals->own_failure ? NULL : lts_rivals_find_own(rivals, chosen);
  LtsDoc *doc = lts_doc_section(parent, "own_linker", _("Through your linker, “{version}”"),
                                lts_text("version", recipe->linker_version),
                                lts_flag("confirmed", verdict != NULL));
  if (rivals->own_failure) {
    lts_doc_say(doc, NULL, _("Nothing could be measured: {failure}"),
                lts_text("failure", rivals->own_failure));
    return;
  }
  if (chosen > 0)
    lts_doc_say(doc, NULL,
                verdict ? _("It confirms the recommended setting.")
                        : _("It has not linked the recommended setting."));
  LtsDoc *table = lts_doc_table(doc, "points", _("Run"), _("Bytes"), _("Growth"), _("Change"),
                                _("Verdict"), _("Settings"));
  for (guint i = 0; i < rivals->own->len; i++) {
    const LtsDuel *duel = &g_array_index(rivals->own, LtsDuel, i);
    const LtsTunePoint *point = tuning->points->pdata[duel->position];
    lts_doc_row(table, lts_id("run", point->run),
                lts_measured("bytes", duel->failure ? -1 : (gint64)duel->bytes[1]),
                compare_sizes(duel), compare_scores(duel),
                lts_code(NULL, duel->is_won    ? _("confirmed")
                               : duel->failure ? _("failed")
                                               : _("not confirmed")),
                lts_text("changes", point->changes), lts_flag("confirmed", duel->is_won),
                lts_text("failure", duel->failure));
  }
}

static void explain_pgo(LtsDoc *doc, const LtsRecipe *recipe) {
  gboolean is_rust = lts_build_system_is_rust(recipe);
  lts_doc_say(
      doc, NULL,
      _("PGO is worth trying. Build everything with {} in {}, run the benchmark, then "
        "“{}”, and build again with {}."),
      lts_code(NULL, is_rust ? "-Cprofile-generate=$PWD/counts" : "-fprofile-generate=$PWD/counts"),
      lts_text(NULL, is_rust ? "RUSTFLAGS" : _("the compile and link flags")),
      lts_code(NULL, "llvm-profdata merge counts -o app.profdata"),
      lts_code(NULL,
               is_rust ? "-Cprofile-use=$PWD/app.profdata" : "-fprofile-use=$PWD/app.profdata"));
}

static void add_pgo(LtsDoc *parent, const LtsTuning *tuning, const LtsRecipe *recipe) {
  const LtsRivals *rivals = tuning->rivals;
  const LtsDuel *duel = &rivals->pgo;
  LtsDoc *doc = lts_doc_section(parent, "pgo", "PGO");
  if (duel->failure) {
    lts_doc_say(doc, NULL, _("It could not be measured: {failure}"),
                lts_text("failure", duel->failure));
    explain_pgo(doc, recipe);
    return;
  }
  lts_doc_say(doc, NULL,
              _("In turns with the starting point, the size changes by {growth} and the score by "
                "{score_change}."),
              compare_sizes(duel), compare_scores(duel), lts_flag("beats_baseline", duel->is_won),
              lts_count("modules", rivals->made.n_modules),
              lts_count("profiled_modules", rivals->made.n_profiled));
  if (!duel->is_won)
    lts_doc_say(doc, NULL, _("That is no proven gain within the limits."));
  if (rivals->made.n_profiled < rivals->made.n_modules)
    lts_doc_say(doc, NULL,
                _("Modules that the command does not compile, and that have no profile: {}."),
                lts_count(NULL, rivals->made.n_modules - rivals->made.n_profiled));
  g_autofree char *path = rivals->profile ? g_canonicalize_filename(rivals->profile, NULL) : NULL;
  g_autofree char *option = path ? g_strconcat("-fprofile-use=", path, NULL) : NULL;
  g_autofree char *flag = path ? lts_shell_join((const char *[]){option, NULL}) : NULL;
  LtsDoc *advice =
      lts_doc_say(doc, NULL,
                  flag ? _("To have it, compile everything with {compile_flag}.")
                       : _("--save-profile FILE keeps the profile, for -fprofile-use."),
                  lts_code("compile_flag", flag));
  if (!flag)
    advice->media &= ~LTS_IN_WINDOW;
}

void lts_report_rivals(LtsDoc *parent, const LtsTuning *tuning, const LtsRecipe *recipe) {
  const LtsRivals *rivals = tuning->rivals;
  if (rivals->own->len > 0 || rivals->own_failure)
    add_own_linker(parent, tuning, recipe);
  if (rivals->pgo.position > 0 || rivals->pgo.failure)
    add_pgo(parent, tuning, recipe);
  else if (rivals->suggests_pgo && lts_build_system_is_rust(recipe))
    explain_pgo(parent, recipe);
  else if (rivals->suggests_pgo)
    lts_doc_note(parent, _("PGO is worth trying too; --pgo measures it."))->media &= ~LTS_IN_WINDOW;
}
