#include "core/lessons/author.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/output.h"
#include "core/base/shell.h"
#include "core/lessons/consent.h"
#include "core/lessons/lesson-file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define DRAFT_FILE ".draft.ini"
#define MOST_NAME_CHARACTERS 40

static void add_key(GString *ini, const char *key, const char *value) {
  g_autofree char *line = g_strstrip(g_strdelimit(g_strdup(value ? value : ""), "\r\n", ' '));
  if (*line)
    g_string_append_printf(ini, "%s=%s\n", key, line);
}

static void add_prose(GString *ini, const char *key, const char *prose) {
  g_autoptr(GString) escaped = g_string_new(prose);
  g_string_replace(escaped, "\\", "\\\\", 0);
  add_key(ini, key, escaped->str);
}

/* An empty value counts too: it takes the earlier flags away. */
static void add_flags(GString *ini, const char *key, const char *before, const char *after) {
  if (!g_str_equal(before, after))
    g_string_append_printf(ini, "%s=%s\n", key, after);
}

static void add_look(GString *ini, const LtsLook *look) {
  g_autofree char *panes = g_strjoin(" ", look->panes[0], look->panes[1], NULL);
  g_autofree char *marks = look->marks ? g_strjoinv("; ", (GStrv)look->marks) : NULL;
  add_key(ini, "View", look->view);
  add_key(ini, "Table", look->table);
  add_key(ini, "Panes", panes);
  add_key(ini, "Filter", look->filter);
  add_key(ini, "Mark", marks);
}

static void add_draft(GString *ini, const LtsStepDraft *draft) {
  g_autofree char *assignments = lts_settings_format(draft->settings);
  add_prose(ini, "Text", draft->text);
  add_key(ini, "Set", assignments);
  if (draft->settings->mode != LTS_MODE_THIN)
    add_key(ini, "Mode", lts_mode_get_name(draft->settings->mode));
  add_look(ini, draft->look);
  add_key(ini, "Select", draft->selection);
  add_key(ini, "Knob", draft->knob);
  add_key(ini, "Claims", draft->claims);
  if (!draft->task_kind)
    return;
  add_prose(ini, "Task", draft->task);
  add_key(ini, lts_task_keys[draft->task_kind], draft->task_claims);
  add_key(ini, "Answer", draft->answer);
  add_prose(ini, "Hint", draft->hint);
  add_prose(ini, "Explain", draft->explanation);
}

/* `STEM` or, if that is taken, `STEM-2` and so on. */
static char *make_folder(const char *parent, const char *stem, GError **error) {
  g_mkdir_with_parents(parent, 0700);
  for (guint number = 1;; number++) {
    g_autofree char *folder = number == 1 ? g_build_filename(parent, stem, NULL)
                                          : g_strdup_printf("%s/%s-%u", parent, stem, number);
    if (g_mkdir(folder, 0777) == 0)
      return g_steal_pointer(&folder);
    if (errno != EEXIST) {
      lts_fail_errno(error, folder);
      return NULL;
    }
  }
}

static char *make_lesson_folder(const char *title, GError **error) {
  g_autofree char *ascii = g_str_to_ascii(title, "C");
  g_autofree char *lower = g_ascii_strdown(ascii, MIN(strlen(ascii), MOST_NAME_CHARACTERS));
  g_strstrip(g_strcanon(lower, G_CSET_a_2_z G_CSET_DIGITS, ' '));
  g_auto(GStrv) words = g_regex_split_simple(" +", lower, 0, 0);
  g_autofree char *name = g_strjoinv("-", words);
  g_autofree char *shelf = lts_lessons_dup_own_folder();
  return make_folder(shelf, *name ? name : "lesson", error);
}

/* A step while it is written. */
typedef struct {
  const char *folder;
  GString *ini;
  const char *key; /* That names the subfolder. */
  char *made;      /* The folder that is new: the lesson's, or that of the step's edit. */
} Writing;

static gboolean write_files(Writing *writing, const LtsSourceSet *before, const LtsSourceSet *after,
                            const char *subfolder, GError **error) {
  g_auto(GStrv) names = lts_source_set_list(after);
  for (GStrv name = names; *name; name++) {
    if (lts_source_sets_agree(before, after, *name))
      continue;
    if (!writing->made) {
      if (!(writing->made = make_folder(writing->folder, subfolder, error)))
        return FALSE;
      add_key(writing->ini, writing->key, strrchr(writing->made, '/') + 1);
    }
    g_autofree char *path = g_build_filename(writing->made, *name, NULL);
    if (!lts_output_save(path, g_hash_table_lookup(after->files, *name), 0666, NULL, error))
      return FALSE;
  }
  g_auto(GStrv) earlier = lts_source_set_list(before);
  g_autoptr(GStrvBuilder) gone = g_strv_builder_new();
  for (GStrv name = earlier; *name; name++)
    if (!g_hash_table_contains(after->files, *name))
      g_strv_builder_add(gone, *name);
  g_auto(GStrv) removed = g_strv_builder_end(gone);
  g_autofree char *line = lts_shell_join((const char *const *)removed);
  add_key(writing->ini, "Remove", line);
  add_flags(writing->ini, "Compile", before->compile_flags, after->compile_flags);
  add_flags(writing->ini, "Link", before->link_flags, after->link_flags);
  return TRUE;
}

static gboolean begin_lesson(Writing *writing, const LtsStepDraft *draft, GError **error) {
  g_autoptr(LtsSourceSet) nothing = lts_source_set_new();
  writing->folder = writing->made = make_lesson_folder(draft->title, error);
  g_string_append(writing->ini, "[Lesson]\n");
  add_prose(writing->ini, "Title", draft->title);
  add_prose(writing->ini, "Question", draft->question);
  gboolean ok = writing->made && write_files(writing, nothing, draft->sources, NULL, error);
  g_string_append(writing->ini, "\n[Step 1]\n");
  return ok;
}

static gboolean continue_lesson(Writing *writing, const LtsLesson *lesson,
                                const LtsStepDraft *draft, GError **error) {
  g_autofree char *path = g_build_filename(lesson->folder, LTS_LESSON_FILE, NULL);
  g_autofree char *text = NULL;
  guint number = lesson->steps->len + 1;
  g_autoptr(LtsSourceSet) before = lts_lesson_load_sources_before(lesson, number - 1, error);
  if (!before || !g_file_get_contents(path, &text, NULL, error))
    return FALSE;
  g_autofree char *group = g_strdup_printf("[Step %u]", number);
  while (strstr(text, group)) {
    g_free(group);
    group = g_strdup_printf("[Step %u]", ++number);
  }
  g_autofree char *subfolder = g_strdup_printf("step-%u", number);
  g_string_append_printf(writing->ini, "%s\n\n%s\n", g_strchomp(text), group);
  return write_files(writing, before, draft->sources, subfolder, error);
}

/* The new text takes the old one's place only once it has been read without a mistake. */
static gboolean commit(const Writing *writing, GError **error) {
  g_autofree char *draft = g_build_filename(writing->folder, DRAFT_FILE, NULL);
  g_autofree char *path = g_build_filename(writing->folder, LTS_LESSON_FILE, NULL);
  g_autoptr(LtsLesson) trial = g_new0(LtsLesson, 1);
  trial->folder = g_strdup(writing->folder);
  g_autoptr(GBytes) content = g_bytes_new_static(writing->ini->str, writing->ini->len);
  gboolean ok = lts_output_save(draft, content, 0666, NULL, error) &&
                lts_lesson_read(trial, draft, error) &&
                lts_output_save(path, content, 0666, NULL, error);
  g_unlink(draft);
  return ok;
}

LtsLesson *lts_lesson_add_step(const char *folder, const LtsStepDraft *draft, GError **error) {
  g_autoptr(LtsLesson) old = folder ? lts_lesson_load(folder, error) : NULL;
  if (folder && !old)
    return NULL;
  gboolean is_trusted = !old || lts_lesson_check_trust(old, NULL);
  g_autoptr(GString) ini = g_string_new(NULL);
  gboolean is_change = draft->task_kind == LTS_TASK_CHANGE;
  Writing writing = {folder, ini, is_change ? "Answer" : "Edit"};
  gboolean ok =
      old ? continue_lesson(&writing, old, draft, error) : begin_lesson(&writing, draft, error);
  g_autofree char *made = writing.made;
  if (ok && is_change && (!old || !made))
    ok = lts_fail(error, LTS_ERROR_USAGE,
                  _("First save a step with the code that the student starts from. Then make the "
                    "change, and save this task."));
  add_draft(ini, draft);
  if (!ok || !commit(&writing, error)) {
    if (made)
      lts_folder_remove(made);
    return NULL;
  }
  /* What the user adds is their own. */
  g_autoptr(LtsLesson) lesson = lts_lesson_load(writing.folder, error);
  return lesson && (!is_trusted || lts_lesson_trust(lesson, error)) ? g_steal_pointer(&lesson)
                                                                    : NULL;
}
