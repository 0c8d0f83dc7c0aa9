/* A mistake is refused with its line, so that a teacher's typing error does not become a step that
 * silently checks nothing. */
#include "core/lessons/lesson-file.h"

#include "core/analysis/playback/playback.h"
#include "core/analysis/sizes/ranking.h"
#include "core/base/i18n.h"
#include "core/base/nearest.h"
#include "core/lessons/claims/claim.h"
#include "core/lessons/ini.h"

#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

const char *const lts_task_keys[] = {NULL, "Predict", "Find", "Change", "Tune"};

static const char *const *get_keys(guint group) {
  static const char *const head[] = {"Title", "Question", "Knob", "Compile", "Link", "Train", NULL};
  static const char *const step[] = {
      "Text",   "Set",   "Mode",   "Edit",    "Remove", "Compile", "Link",  "View",    "Select",
      "Claims", "Table", "Panes",  "Filter",  "Mark",   "Knob",    "Task",  "Predict", "Find",
      "Change", "Tune",  "Answer", "Explain", "Hint",   "Hint2",   "Hint3", NULL};
  return group == 0 ? head : step;
}

static void free_step(gpointer data) {
  LtsLessonStep *step = data;
  g_free(step->name);
  g_free(step->text);
  g_clear_pointer(&step->settings, lts_settings_free);
  g_free(step->edit);
  g_strfreev(step->removed);
  g_strfreev(step->compile_flags);
  g_strfreev(step->link_flags);
  g_clear_pointer(&step->look, lts_look_free);
  g_free(step->symbol);
  g_free(step->backend);
  g_strfreev(step->claims);
  g_free(step->task.question);
  g_strfreev(step->task.claims);
  g_free(step->task.answer);
  g_strfreev(step->task.hints);
  g_free(step->task.explanation);
  g_hash_table_unref(step->lines);
  g_free(step);
}

/* A group while it is read. Only the first mistake counts. */
typedef struct {
  LtsLesson *lesson;
  const LtsIniGroup *group;
  GError *mistake;
} Reader;

/* Takes `error`, which can be NULL. */
static void blame(Reader *reader, const char *key, GError *error) {
  if (error && !reader->mistake) {
    reader->mistake = error;
    lts_ini_blame(reader->group, key, &reader->mistake);
  } else {
    g_clear_error(&error);
  }
}

#define refuse(reader, key, ...) \
  blame(reader, key, g_error_new(LTS_ERROR, LTS_ERROR_INPUT, __VA_ARGS__))

static gboolean has(const Reader *reader, const char *key) {
  g_autofree char *word = lts_ini_dup_word(reader->group, key);
  return word != NULL;
}

static void require(Reader *reader, const char *key) {
  if (!has(reader, key))
    refuse(reader, key, _("“%s” is missing"), key);
}

static char *read_prose(Reader *reader, const char *key) {
  g_autofree char *text = lts_ini_dup_prose(reader->group, key);
  if (!text && has(reader, key))
    refuse(reader, key, _("“%s” cannot be read; write a backslash as two"), key);
  return g_strdup(text && reader->lesson->is_bundled ? _(text) : text);
}

/* Without the key, a copy of `usual`. */
static GStrv read_words(Reader *reader, const char *key, GStrv usual) {
  g_autofree char *text = lts_ini_dup_word(reader->group, key);
  if (!text)
    return g_strdupv(g_hash_table_contains(reader->group->lines, key) ? (char *[]){NULL} : usual);
  GStrv words = NULL;
  GError *error = NULL;
  g_shell_parse_argv(text, NULL, &words, &error);
  blame(reader, key, error);
  return words;
}

static GStrv read_list(const Reader *reader, const char *key, const char *separators) {
  g_autofree char *text = lts_ini_dup_word(reader->group, key);
  g_auto(GStrv) parts = g_strsplit_set(text ? text : "", separators, -1);
  g_autoptr(GStrvBuilder) list = g_strv_builder_new();
  for (GStrv part = parts; *part; part++)
    if (*g_strstrip(*part))
      g_strv_builder_add(list, *part);
  return g_strv_builder_end(list);
}

/* One of `words`, as it is written there. NULL for a `typed` of NULL. */
static const char *choose(Reader *reader, const char *key, const char *typed,
                          const char *const *words) {
  guint position = 0;
  GError *error = NULL;
  if (typed && !lts_choose_word(typed, words, &position, &error))
    blame(reader, key, error);
  return typed ? words[position] : NULL;
}

static const char *read_choice(Reader *reader, const char *key, const char *const *words) {
  g_autofree char *typed = lts_ini_dup_word(reader->group, key);
  return choose(reader, key, typed, words);
}

static LtsKnob read_knob(Reader *reader, LtsKnob usual) {
  g_autofree char *name = lts_ini_dup_word(reader->group, "Knob");
  if (!name && g_hash_table_contains(reader->group->lines, "Knob"))
    return LTS_N_KNOBS;
  if (name && !lts_knob_find(name, &usual))
    refuse(reader, "Knob", _("there is no knob “%s”; “ltoscope knobs” lists them"), name);
  return usual;
}

static char *read_subfolder(Reader *reader, const char *key) {
  char *name = lts_ini_dup_word(reader->group, key);
  g_autofree char *path = g_build_filename(reader->lesson->folder, name, NULL);
  g_auto(GStrv) parts = g_strsplit(name ? name : "", "/", -1);
  if (name &&
      (g_strv_contains((const char *const *)parts, "..") || !g_file_test(path, G_FILE_TEST_IS_DIR)))
    refuse(reader, key, _("the lesson has no subfolder “%s”"), name);
  return name;
}

static LtsSettings *read_settings(Reader *reader, const char *key) {
  g_autofree char *assignments = lts_ini_dup_word(reader->group, key);
  g_autofree char *mode_name = lts_ini_dup_word(reader->group, "Mode");
  LtsMode mode = LTS_MODE_THIN;
  GError *error = NULL;
  if (mode_name && !lts_mode_parse(mode_name, &mode, &error))
    blame(reader, "Mode", g_steal_pointer(&error));
  LtsSettings *settings = lts_settings_parse(assignments ? assignments : "", mode, &error);
  blame(reader, key, error);
  /* Options belong with the flags, which consent.h looks through. */
  if (settings && settings->options)
    refuse(reader, key, _("a step can set knobs and what-ifs, but not “%s”"), *settings->options);
  return settings;
}

static GStrv read_claims(Reader *reader, const char *key) {
  GStrv claims = read_list(reader, key, ";");
  guint n_blanks = 0;
  for (GStrv text = claims; *text; text++) {
    GError *error = NULL;
    g_autoptr(LtsClaim) claim = lts_claim_parse(*text, &error);
    blame(reader, key, error);
    n_blanks += claim && claim->blank;
  }
  if (g_str_equal(key, "Find") ? n_blanks == 0 : n_blanks > 0)
    refuse(reader, key, _("“Find”, and no other key, has a “?” in place of a name or a number"));
  return claims;
}

static GStrv dup_words(const char *const *words, gsize count) {
  GStrv copy = g_new0(char *, count + 1);
  while (count-- > 0)
    copy[count] = g_strdup(words[count]);
  return copy;
}

static GStrv list_tables(const char *view) {
  static const char *const tables[][2] = {
      {"decisions",
       "imports imports-by-callee imports-by-caller imports-by-module imports-by-reason "
       "inlines inlines-by-callee inlines-by-caller inlines-by-module inlines-by-reason"},
      {"graph", "calls references callers callees module modules"},
      {"compare", "causes functions modules flips effects templates folders sections"},
      {"tune", "tune runs calls bisect"}};
  if (g_str_equal(view, "functions"))
    return dup_words(lts_function_key_names, LTS_N_FUNCTION_KEYS);
  if (g_str_equal(view, "steps"))
    return dup_words(lts_playback_stage_names, LTS_N_PLAYBACK_STAGES);
  const char *words = "";
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
    words = g_str_equal(tables[i][0], view) ? tables[i][1] : words;
  return g_strsplit(words, " ", -1);
}

static LtsLook *read_look(Reader *reader) {
  const char *view = read_choice(reader, "View", lts_view_names);
  g_auto(GStrv) panes = read_list(reader, "Panes", " \t,;");
  g_auto(GStrv) marks = read_list(reader, "Mark", ";");
  g_autofree char *filter = lts_ini_dup_word(reader->group, "Filter");
  LtsLook look = {view     ? view
                  : *panes ? "code"
                           : lts_view_names[0],
                  .filter = filter, .marks = *marks ? (const char *const *)marks : NULL};
  g_auto(GStrv) tables = list_tables(look.view);
  if (*tables)
    look.table = read_choice(reader, "Table", (const char *const *)tables);
  else if (has(reader, "Table"))
    refuse(reader, "Table", _("the view “%s” has no tables to choose from"), look.view);
  if (*panes && (!g_str_equal(look.view, "code") || g_strv_length(panes) > 2))
    refuse(reader, "Panes", _("“Panes” names one or two panes of the view “code”"));
  for (guint i = 0; i < 2 && panes[i]; i++)
    look.panes[i] = choose(
        reader, "Panes", panes[i],
        WORDS("source", "ir-before", "ir-imported", "ir", "assembly", i == 1 ? "baseline" : NULL));
  return lts_look_copy(&look);
}

static void read_task(Reader *reader, LtsLessonTask *task) {
  for (LtsLessonTaskKind kind = LTS_TASK_PREDICT; kind <= LTS_TASK_TUNE; kind++) {
    if (task->kind && has(reader, lts_task_keys[kind]))
      refuse(reader, lts_task_keys[kind], _("a step has one task; make another step for this one"));
    else if (has(reader, lts_task_keys[kind]))
      task->kind = kind;
  }
  const char *const *parts = WORDS("Task", "Answer", "Explain", "Hint", "Hint2", "Hint3");
  for (const char *const *key = parts; !task->kind && *key; key++)
    if (has(reader, *key))
      refuse(reader, *key, _("a task needs one of “Predict”, “Find”, “Change” and “Tune”"));
  if (!task->kind)
    return;
  require(reader, "Task");
  if (task->kind != LTS_TASK_PREDICT)
    require(reader, "Answer");
  else if (has(reader, "Answer"))
    refuse(reader, "Answer", _("a prediction has no “Answer”, as the run gives it"));
  task->question = read_prose(reader, "Task");
  task->explanation = read_prose(reader, "Explain");
  task->claims = read_claims(reader, lts_task_keys[task->kind]);
  task->answer = task->kind == LTS_TASK_CHANGE ? read_subfolder(reader, "Answer")
                                               : lts_ini_dup_word(reader->group, "Answer");
  g_autoptr(LtsSettings) tuned =
      task->kind == LTS_TASK_TUNE ? read_settings(reader, "Answer") : NULL;
  g_autoptr(GStrvBuilder) hints = g_strv_builder_new();
  for (const char *const *key = parts + 3; *key; key++) {
    g_autofree char *hint = read_prose(reader, *key);
    if (hint)
      g_strv_builder_add(hints, hint);
  }
  task->hints = g_strv_builder_end(hints);
}

static void read_step(Reader *reader) {
  LtsLesson *lesson = reader->lesson;
  const LtsLessonStep *last =
      lesson->steps->len ? lts_lesson_get_step(lesson, lesson->steps->len - 1) : NULL;
  LtsLessonStep *step = g_new0(LtsLessonStep, 1);
  g_ptr_array_add(lesson->steps, step);
  step->name = g_strdup(reader->group->name);
  step->lines = g_hash_table_ref(reader->group->lines);
  require(reader, "Text");
  step->text = read_prose(reader, "Text");
  step->settings = read_settings(reader, "Set");
  step->edit = read_subfolder(reader, "Edit");
  step->removed = read_words(reader, "Remove", (char *[]){NULL});
  step->compile_flags =
      read_words(reader, "Compile", last ? last->compile_flags : lesson->compile_flags);
  step->link_flags = read_words(reader, "Link", last ? last->link_flags : lesson->link_flags);
  step->look = read_look(reader);
  g_autofree char *selection = lts_ini_dup_word(reader->group, "Select");
  g_auto(GStrv) names = g_strsplit(selection ? selection : "", " in ", 2);
  step->symbol = names[0] ? g_strdup(g_strstrip(names[0])) : NULL;
  step->backend = names[0] && names[1] ? g_strdup(g_strstrip(names[1])) : NULL;
  step->knob = read_knob(reader, lesson->knob);
  step->claims = read_claims(reader, "Claims");
  read_task(reader, &step->task);
  for (const char *const *key = WORDS("Table", "Panes", "Filter", "Mark", "Knob", "Task"); *key;
       key++)
    lesson->arranges_views |= has(reader, *key);
}

static void read_head(Reader *reader) {
  LtsLesson *lesson = reader->lesson;
  require(reader, "Title");
  require(reader, "Question");
  lesson->title = read_prose(reader, "Title");
  lesson->question = read_prose(reader, "Question");
  lesson->knob = read_knob(reader, LTS_N_KNOBS);
  lesson->train = g_strcmp0(read_choice(reader, "Train", WORDS("false", "true")), "true") == 0;
  lesson->compile_flags = read_words(reader, "Compile", (char *[]){NULL});
  lesson->link_flags = read_words(reader, "Link", (char *[]){NULL});
}

gboolean lts_lesson_read(LtsLesson *lesson, const char *path, GError **error) {
  Reader reader = {lesson};
  lesson->steps = g_ptr_array_new_with_free_func(free_step);
  g_autoptr(GPtrArray) groups = lts_ini_load(path, get_keys, &reader.mistake);
  if (groups && (groups->len < 2 ||
                 g_ascii_strcasecmp(((LtsIniGroup *)groups->pdata[0])->name, "Lesson") != 0))
    lts_fail(&reader.mistake, LTS_ERROR_INPUT,
             _("it needs a group [Lesson], and then a group for each step"));
  for (guint i = 0; !reader.mistake && i < groups->len; i++) {
    reader.group = groups->pdata[i];
    (i == 0 ? read_head : read_step)(&reader);
  }
  g_autoptr(GError) mistake = reader.mistake;
  return !mistake || lts_fail(error, LTS_ERROR_INPUT, "%s", mistake->message);
}
