/* The thin link against lld's, on random programs at random knobs.
 *
 * Both sides are written as lines of facts. lld's come from its plans, as llvm-dis prints them,
 * and from its own list of the imports that it refused.
 */
#include "tests/support/random-program.h"

#include "core/backend/plan/plan.h"
#include "core/capture/command/link-line.h"
#include "core/engine/engine.h"
#include "core/settings/settings.h"

#define KNOB_SETS_PER_PROGRAM 2

static const char *const visibilities[] = {"default", "hidden", "protected"};

static gboolean is_whole(const LtsSettings *settings, LtsKnob knob) {
  return lts_settings_get(settings, knob) == (int)lts_settings_get(settings, knob);
}

static void keep_below_one(LtsSettings *settings, LtsKnob knob) {
  lts_settings_set(settings, knob, MIN(lts_settings_get(settings, knob), 0.9));
}

static LtsSettings *roll_knobs(GRand *dice) {
  static const struct {
    LtsKnob knob;
    double values[4];
  } choices[] = {
      {LTS_KNOB_IMPORT_INSTR_LIMIT, {0, 7, 12, 41}},
      {LTS_KNOB_IMPORT_INSTR_EVOLUTION_FACTOR, {0, 0.3, 0.9, 1}},
      {LTS_KNOB_IMPORT_HOT_EVOLUTION_FACTOR, {0, 0.5, 0.7, 1}},
      {LTS_KNOB_IMPORT_HOT_MULTIPLIER, {0, 1.5, 3.3, 30}},
      {LTS_KNOB_IMPORT_CRITICAL_MULTIPLIER, {0, 1, 2.7, 20}},
      {LTS_KNOB_IMPORT_COLD_MULTIPLIER, {0, 0.6, 1, 2.5}},
      {LTS_KNOB_DISABLE_THINLTO_FUNCATTRS, {0, 0, 0, 1}},
      {LTS_KNOB_LTO_O, {0, 1, 2, 3}},
  };
  LtsSettings *settings = lts_settings_new();
  for (gsize i = 0; i < G_N_ELEMENTS(choices); i++)
    if (g_rand_int_range(dice, 0, 3) > 0)
      lts_settings_set(settings, choices[i].knob, choices[i].values[g_rand_int_range(dice, 0, 4)]);
  /* Where a fractional threshold meets a budget that never decays, lld goes round a cycle of calls
   * for ever. */
  if (!is_whole(settings, LTS_KNOB_IMPORT_HOT_MULTIPLIER))
    keep_below_one(settings, LTS_KNOB_IMPORT_HOT_EVOLUTION_FACTOR);
  if (!is_whole(settings, LTS_KNOB_IMPORT_CRITICAL_MULTIPLIER) ||
      !is_whole(settings, LTS_KNOB_IMPORT_COLD_MULTIPLIER))
    keep_below_one(settings, LTS_KNOB_IMPORT_INSTR_EVOLUTION_FACTOR);
  return settings;
}

/* The text after "KEY: " in one of llvm-dis's summaries; "0" if the key is not there. */
static char *dup_field(const char *summary, const char *key) {
  g_autofree char *label = g_strconcat(key, ": ", NULL);
  const char *value = strstr(summary, label);
  if (!value)
    return g_strdup("0");
  value += strlen(label);
  return g_strndup(value, strcspn(value, ",)"));
}

static char *read_own_fact(const char *guid, const char *summary) {
  static const char *const keys[] = {"linkage",  "visibility", "live",      "canAutoHide",
                                     "readonly", "writeonly",  "noRecurse", "noUnwind"};
  GString *fact = g_string_new(guid);
  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
    g_autofree char *value = dup_field(summary, keys[i]);
    g_string_append_printf(fact, " %s", value);
  }
  return g_string_free(fact, FALSE);
}

static void read_plan(const char *module, const char *plan, GPtrArray *facts) {
  g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_auto(GStrv) lines = g_strsplit(plan, "\n", -1);
  for (GStrv line = lines; *line; line++) {
    if (strstr(*line, " = module: ")) {
      g_autofree char *quoted = dup_field(*line, "path");
      g_hash_table_insert(paths, g_strndup(*line, strcspn(*line, " ")),
                          g_shell_unquote(quoted, NULL));
    }
    g_autofree char *guid = dup_field(*line, "guid");
    g_auto(GStrv) summaries = g_strsplit(*line, "(module: ", -1);
    for (GStrv summary = summaries + 1; *summaries && *summary; summary++) {
      g_autofree char *number = g_strndup(*summary, strcspn(*summary, ","));
      const char *source = g_hash_table_lookup(paths, number);
      g_autofree char *own = read_own_fact(guid, *summary);
      g_ptr_array_add(facts, g_str_equal(source, module)
                                 ? g_strdup_printf("%s has %s", module, own)
                                 : g_strdup_printf("%s imports %s from %s", module, guid, source));
    }
  }
}

static void read_refusals(const char *report, GPtrArray *facts) {
  g_auto(GStrv) lines = g_strsplit(report, "\n", -1);
  const char *module = NULL;
  for (GStrv line = lines; *line; line++) {
    const char *reason = strstr(*line, "Reason = ");
    if (g_str_has_prefix(*line, "Missed imports into module "))
      module = strrchr(*line, ' ') + 1;
    else if (reason)
      g_ptr_array_add(facts,
                      g_strdup_printf("%s refuses %.*s %.*s", module, (int)strcspn(*line, " :"),
                                      *line, (int)(strstr(reason, ", Size") - reason), reason));
  }
}

static GPtrArray *ask_lld(const LtsProject *project, const char *link, const LtsThinLink *ours) {
  GPtrArray *facts = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  g_auto(GStrv) flags = lts_link_line_rewrite((const char *[]){NULL}, ours->settings, LTS_KEEP_ALL);
  g_autofree char *knobs = g_strjoinv(" ", flags);
  g_autofree char *output =
      lts_project_read(project,
                       "%s %s --thinlto-index-only -mllvm -print-import-failures 2>&1\n"
                       "find . -name \"*.thinlto.bc\" -size +0 -exec llvm-dis {} +",
                       link, knobs);
  read_refusals(output, facts);
  for (LtsModuleId id = 0; id < ours->index->n_modules; id++) {
    const char *module = ours->index->modules[id].module->name;
    if (!lts_index_has_backend(ours->index, id))
      continue;
    g_autofree char *path = g_strdup_printf("%s/%s.thinlto.ll", project->directory, module);
    g_autofree char *plan = NULL;
    g_assert_true(g_file_get_contents(path, &plan, NULL, NULL));
    read_plan(module, plan, facts);
  }
  return facts;
}

/* LLVM's index has two oddities that no backend acts on, and that ours leaves out: a promoted
 * static is available_externally, and flags that were never analysed stay as they came. */
static char *describe_def(const LtsThinLink *link, LtsDefId id) {
  const LtsDef *def = &link->index->defs[id];
  LtsDefFate fate = link->defs[id];
  if (lts_linkage_is_local(def->linkage) && !lts_linkage_is_local(fate.linkage) &&
      !(fate.flags & LTS_DEF_ALIASED))
    fate.linkage = LTS_LINKAGE_AVAILABLE_EXTERNALLY;
  guint32 access = link->optimized ? fate.flags : def->flags;
  guint32 live = link->stripped ? fate.flags : def->flags;
  return g_strdup_printf("%s has %" G_GUINT64_FORMAT " %s %s %d %d %d %d %d %d",
                         link->index->modules[def->module].module->name,
                         link->index->symbols[def->symbol].guid, lts_linkage_get_name(fate.linkage),
                         visibilities[fate.visibility], !!(live & LTS_DEF_LIVE),
                         !!(fate.flags & LTS_DEF_CAN_AUTO_HIDE), !!(access & LTS_DEF_READ_ONLY),
                         !!(access & LTS_DEF_WRITE_ONLY), !!(fate.flags & LTS_DEF_NO_RECURSE),
                         !!(fate.flags & LTS_DEF_NO_UNWIND));
}

static char *describe_import(const LtsThinLink *link, const char *module, const LtsImport *entry) {
  static const char *const reasons[] = {[LTS_IMPORT_TOO_LARGE] = "TooLarge",
                                        [LTS_IMPORT_NO_INLINE] = "NoInline",
                                        [LTS_IMPORT_NOT_LIVE] = "NotLive",
                                        [LTS_IMPORT_NOT_ELIGIBLE] = "NotEligible",
                                        [LTS_IMPORT_NATIVE] = "None",
                                        [LTS_IMPORT_EXTERNAL] = "None",
                                        [LTS_IMPORT_NOT_A_FUNCTION] = "GlobalVar",
                                        [LTS_IMPORT_INTERPOSABLE] = "InterposableLinkage",
                                        [LTS_IMPORT_OTHER_STATIC] = "LocalLinkageNotInModule"};
  const LtsIndex *index = link->index;
  guint64 guid = index->symbols[entry->symbol].guid;
  if (lts_import_is_taken(entry))
    return g_strdup_printf("%s imports %" G_GUINT64_FORMAT " from %s", module, guid,
                           index->modules[index->defs[entry->copy].module].module->name);
  return g_strdup_printf("%s refuses %" G_GUINT64_FORMAT " Reason = %s, Threshold = %u", module,
                         guid, reasons[entry->reason], entry->threshold);
}

static GPtrArray *describe_link(const LtsThinLink *link) {
  GPtrArray *facts = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  for (LtsDefId def = 0; def < link->index->n_defs; def++)
    if (!(link->index->defs[def].flags & LTS_DEF_FULL_LTO))
      g_ptr_array_add(facts, describe_def(link, def));
  /* Of the full-LTO part, which has no name and no plan, lld tells only what it refuses. */
  for (LtsModuleId id = 0; id <= link->index->n_modules; id++) {
    const char *module = id < link->index->n_modules ? link->index->modules[id].module->name : "";
    const LtsImportList *list = &link->imports[id];
    for (const LtsImport *entry = list->entries; entry < list->entries + list->n_entries; entry++)
      if (lts_import_is_taken(entry) ? *module : !entry->by_reference)
        g_ptr_array_add(facts, describe_import(link, module, entry));
  }
  return facts;
}

static guint count_missing(GPtrArray *facts, GPtrArray *from, const char *side) {
  guint count = 0;
  for (guint i = 0; i < facts->len; i++) {
    if (!g_strv_contains((const char *const *)from->pdata, facts->pdata[i])) {
      g_test_message("only %s: %s", side, (char *)facts->pdata[i]);
      count++;
    }
  }
  return count;
}

typedef struct {
  guint n_imports;
  guint n_devirtualized;
} Tally;

static void compare_at_random_knobs(const LtsProject *project, const char *link, GRand *dice,
                                    Tally *tally) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  g_autoptr(LtsStore) store = lts_store_open(path, LTS_STORE_EXISTING, &error);
  g_autoptr(LtsRecipe) recipe = lts_engine_load_recipe(store, FALSE, &error);
  g_autoptr(LtsSettings) settings = roll_knobs(dice);
  g_autoptr(LtsForecast) forecast =
      lts_engine_plan(store, &(LtsBuild){recipe, settings}, NULL, &error);
  g_assert_no_error(error);

  g_autoptr(LtsThinLink) whole = lts_thin_link_run(forecast->link->index, settings, 0);
  g_autoptr(GPtrArray) ours = describe_link(whole);
  g_autoptr(GPtrArray) theirs = ask_lld(project, link, whole);
  g_autofree char *knobs = lts_settings_format(settings);
  if (count_missing(ours, theirs, "ours") + count_missing(theirs, ours, "lld's") > 0)
    g_error("the thin links differ in %s at %s: %s", project->directory, knobs, link);
  for (LtsModuleId module = 0; module < forecast->link->index->n_modules; module++)
    tally->n_imports += forecast->link->imports[module].n_imported;
  for (guint32 i = 0; i < whole->index->n_edges; i++)
    tally->n_devirtualized += whole->index->edges[i].is_devirtualized;
}

static char *record_random_program(const LtsProject *project, GRand *dice, gboolean has_classes) {
  char *link = has_classes ? lts_random_program_write_with_classes(project, dice)
                           : lts_random_program_write(project, dice);
  lts_project_run(project, "ltoscope record --skip-link -- %s", link);
  return link;
}

static void test_decisions_equal_llds(gconstpointer has_classes) {
  Tally tally = {0};
  for (guint seed = 1; seed <= lts_count_seeds(has_classes ? 12 : 30); seed++) {
    g_test_message("seed %u", seed);
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_autoptr(LtsProject) project = lts_project_new();
    g_autofree char *link = record_random_program(project, dice, has_classes != NULL);
    for (int i = 0; i < KNOB_SETS_PER_PROGRAM; i++)
      compare_at_random_knobs(project, link, dice, &tally);
  }
  g_assert_cmpuint(tally.n_imports, >, 0);
  g_assert_cmpint(tally.n_devirtualized > 0, ==, has_classes != NULL);
}

/* This covers what lld's plans do not show, dso_local above all. */
static void test_objects_equal_llds(gconstpointer has_classes) {
  for (guint seed = 1; seed <= lts_count_seeds(has_classes ? 6 : 12); seed++) {
    g_test_message("seed %u", seed);
    g_autoptr(GRand) dice = g_rand_new_with_seed(G_MAXUINT32 - seed);
    g_autoptr(LtsProject) project = lts_project_new();
    g_free(record_random_program(project, dice, has_classes != NULL));
    g_autoptr(LtsSettings) settings = roll_knobs(dice);
    g_autofree char *knobs = lts_settings_format(settings);
    lts_project_run(project, "ltoscope build $(printf -- ' --set %%s' lto-O=2 %s); ltoscope verify",
                    knobs);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/thinlink/decisions-equal-llds", NULL, test_decisions_equal_llds);
  g_test_add_data_func("/thinlink/objects-equal-llds", NULL, test_objects_equal_llds);
  g_test_add_data_func("/thinlink/classes/decisions-equal-llds", "", test_decisions_equal_llds);
  g_test_add_data_func("/thinlink/classes/objects-equal-llds", "", test_objects_equal_llds);
  return g_test_run();
}
