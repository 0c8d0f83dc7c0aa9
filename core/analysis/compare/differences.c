/* What two runs were given: their settings, their links' options and their inputs. */
#include "core/analysis/compare/compare-private.h"

#include "core/base/format.h"

static const char *keep(LtsComparison *comparison, const char *text) {
  return text ? g_string_chunk_insert(comparison->text, text) : NULL;
}

/* Copies the texts. */
static void add(LtsComparison *comparison, LtsDifference difference) {
  difference.name = keep(comparison, difference.name);
  difference.values[0] = keep(comparison, difference.values[0]);
  difference.values[1] = keep(comparison, difference.values[1]);
  g_array_append_val(comparison->differences, difference);
}

static void compare_texts(LtsComparison *comparison, LtsDifferenceKind kind, const char *name,
                          const char *before, const char *after) {
  if (g_strcmp0(before, after) != 0)
    add(comparison, (LtsDifference){kind, name, {before, after}});
}

void lts_compare_add_file(LtsComparison *comparison, LtsDifferenceKind kind, const char *name,
                          const LtsHash *before, const LtsHash *after) {
  compare_texts(comparison, kind, name, before ? lts_hash_format(*before).text : NULL,
                after ? lts_hash_format(*after).text : NULL);
}

static char *dup_what_ifs(const LtsSettings *settings) {
  LtsSettings what_ifs = {.overrides = settings->overrides};
  return settings->overrides->len ? lts_settings_format(&what_ifs) : NULL;
}

/* Their number, and enough of their hash to tell two lists apart. */
static char *dup_calls(const LtsSettings *settings) {
  if (!settings->calls || !*settings->calls)
    return NULL;
  g_autofree char *all = g_strjoinv("\n", settings->calls);
  return g_strdup_printf("%u (%08x)", g_strv_length(settings->calls), g_str_hash(all));
}

/* A knob that is set to its default can still change the code. */
static void compare_settings(LtsComparison *comparison, const LtsSettings *before,
                             const LtsSettings *after) {
  compare_texts(comparison, LTS_DIFFERENCE_SETTING, "mode", lts_mode_get_name(before->mode),
                lts_mode_get_name(after->mode));
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    g_autofree char *old_value = lts_settings_dup_value(before, knob);
    g_autofree char *new_value = lts_settings_dup_value(after, knob);
    LtsDifference setting = {LTS_DIFFERENCE_SETTING,
                             lts_knob_get_info(knob)->name,
                             {old_value, new_value},
                             {!before->is_set[knob], !after->is_set[knob]}};
    if (before->is_set[knob] != after->is_set[knob] ||
        (before->is_set[knob] && !g_str_equal(old_value, new_value)))
      add(comparison, setting);
  }
  g_autofree char *old_what_ifs = dup_what_ifs(before);
  g_autofree char *new_what_ifs = dup_what_ifs(after);
  compare_texts(comparison, LTS_DIFFERENCE_SETTING, "what-ifs", old_what_ifs, new_what_ifs);
  g_autofree char *old_calls = dup_calls(before);
  g_autofree char *new_calls = dup_calls(after);
  compare_texts(comparison, LTS_DIFFERENCE_SETTING, "single-calls", old_calls, new_calls);
}

/* The arguments that can change the program, but for knobs, which are settings. */
static GPtrArray *list_arguments(const LtsRun *run, GHashTable *files) {
  GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) arguments =
      lts_arguments_split((const char *const *)run->recipe->arguments, NULL);
  for (guint i = 0; arguments && i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    LtsKnob knob;
    const char *value;
    if (lts_argument_is_incidental(argument) || lts_link_line_find_knob(argument, &knob, &value))
      continue;
    g_ptr_array_add(texts, lts_argument_dup_text(argument));
    if (argument->role == LTS_ARGUMENT_INPUT)
      g_hash_table_add(files, texts->pdata[texts->len - 1]);
  }
  return texts;
}

/* Adds the options that `side` has more often than the other, and returns the arguments that both
 * have, in its order. */
static char *compare_arguments(LtsComparison *comparison, GPtrArray *const texts[2], int side,
                               GHashTable *files) {
  g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < texts[!side]->len; i++) {
    char *text = texts[!side]->pdata[i];
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, text));
    g_hash_table_insert(counts, text, GUINT_TO_POINTER(count + 1));
  }
  GString *shared = g_string_new(NULL);
  for (guint i = 0; i < texts[side]->len; i++) {
    char *text = texts[side]->pdata[i];
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, text));
    if (count > 0) {
      g_hash_table_insert(counts, text, GUINT_TO_POINTER(count - 1));
      g_string_append_printf(shared, "%s\n", text);
    } else if (!g_hash_table_contains(files, text)) {
      compare_texts(comparison, LTS_DIFFERENCE_OPTION, text, side ? NULL : text,
                    side ? text : NULL);
    }
  }
  return g_string_free(shared, FALSE);
}

static void compare_options(LtsComparison *comparison) {
  g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) before = list_arguments(comparison->before, files);
  g_autoptr(GPtrArray) after = list_arguments(comparison->after, files);
  GPtrArray *const texts[] = {before, after};
  g_autofree char *old_order = compare_arguments(comparison, texts, 0, files);
  g_autofree char *new_order = compare_arguments(comparison, texts, 1, files);
  if (!g_str_equal(old_order, new_order))
    add(comparison, (LtsDifference){LTS_DIFFERENCE_ORDER});
}

/* A file of bitcode is compared as its modules. */
static void compare_inputs(LtsComparison *comparison, int side) {
  const LtsRun *runs[] = {comparison->before, comparison->after};
  g_autoptr(GHashTable) others = lts_input_array_index(runs[!side]->inputs);
  for (guint i = 0; i < runs[side]->inputs->len; i++) {
    const LtsInput *input = runs[side]->inputs->pdata[i];
    const LtsInput *other = g_hash_table_lookup(others, input->path);
    const LtsHash *contents[] = {&input->content, other ? &other->content : NULL};
    if (input->kind != LTS_INPUT_BITCODE && (side == 1 || !other))
      lts_compare_add_file(comparison, LTS_DIFFERENCE_INPUT, input->path, contents[side],
                           contents[!side]);
  }
}

void lts_compare_differences(LtsComparison *comparison) {
  const LtsRun *before = comparison->before;
  const LtsRun *after = comparison->after;
  compare_settings(comparison, before->info->settings, after->info->settings);
  compare_texts(comparison, LTS_DIFFERENCE_COMMIT, NULL, before->info->commit, after->info->commit);
  compare_texts(comparison, LTS_DIFFERENCE_JOBS, NULL, lts_format_count(before->info->jobs).text,
                lts_format_count(after->info->jobs).text);
  compare_texts(comparison, LTS_DIFFERENCE_FOLDER, NULL, before->recipe->directory,
                after->recipe->directory);
  compare_texts(comparison, LTS_DIFFERENCE_OUTPUT, NULL, before->line->output, after->line->output);
  compare_options(comparison);
  compare_inputs(comparison, 0);
  compare_inputs(comparison, 1);
}
