/* Lessons: a tiny program, a question, and a few builds that answer it. A lesson is a folder with
 * sources and a lesson.ini, which docs/lesson-files.md describes. */
#pragma once

#include "core/analysis/look.h"
#include "core/engine/engine.h"

#define LTS_LESSON_FILE "lesson.ini"

typedef enum {
  LTS_TASK_NONE,
  LTS_TASK_PREDICT, /* Say whether the claims hold, before the run is shown. */
  LTS_TASK_FIND,    /* Give what `?` stands for in them. */
  LTS_TASK_CHANGE,  /* Edit the program until they hold. */
  LTS_TASK_TUNE,    /* Turn knobs until they hold. */
} LtsLessonTaskKind;

typedef struct {
  LtsLessonTaskKind kind;
  char *question;
  GStrv claims;
  char *answer; /* The author's: a value, a subfolder or assignments. NULL for a prediction. */
  GStrv hints;
  char *explanation; /* For when it is answered. Optional. */
} LtsLessonTask;

/* One build, and what to look at in it. Unset text is NULL. In prose, code is between backticks. */
typedef struct {
  char *name;
  char *text; /* A paragraph. */
  LtsSettings *settings;
  char *edit;          /* A subfolder whose files replace the program's before this build. */
  GStrv removed;       /* Files that leave the program then. Never NULL. */
  GStrv compile_flags; /* These two are the lesson's, unless this step or an earlier has others. */
  GStrv link_flags;
  LtsLook *look;
  char *symbol;  /* Or a module, to select. */
  char *backend; /* The module in which to look at that symbol. */
  LtsKnob knob;  /* Its own, or else the lesson's. */
  GStrv claims;  /* As claims/claim.h reads them. Never NULL. */
  LtsLessonTask task;
  GHashTable *lines; /* Of its keys in the file; "" has the group's own. */
} LtsLessonStep;

typedef struct {
  char *name; /* Of its folder. */
  char *folder;
  gboolean is_bundled;
  guint number; /* That its name begins with, or 0. */
  char *title;  /* All prose is in the user's language, if there is a translation. */
  char *question;
  LtsKnob knob; /* The one to turn; LTS_N_KNOBS if there is none. */
  GStrv compile_flags;
  GStrv link_flags;
  gboolean train; /* Run the program first, and compile it with its profile. */
  /* Some step chooses more than its view. Only such a lesson has to show all that it claims. */
  gboolean arranges_views;
  GPtrArray *steps; /* LtsLessonStep; at least one. */
} LtsLesson;

static inline LtsLessonStep *lts_lesson_get_step(const LtsLesson *lesson, guint position) {
  return lesson->steps->pdata[position];
}

/* 0 if the step lacks the key. */
static inline guint lts_lesson_step_get_line(const LtsLessonStep *step, const char *key) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(step->lines, key));
}

/* `name` is a folder or its lesson.ini, or else the name of a listed lesson. */
LtsLesson *lts_lesson_load(const char *name, GError **error);
void lts_lesson_free(LtsLesson *lesson);

/* An array of LtsLesson: the bundled ones, then those in lts_lessons_dup_own_folder(). Each
 * that cannot be read adds a message to `problems`, which is optional and frees with g_free(). */
GPtrArray *lts_lessons_list(GPtrArray *problems);
char *lts_lessons_dup_own_folder(void);
/* The folder of the lesson that follows it in the same parent folder, or NULL. */
char *lts_lesson_dup_next_folder(const LtsLesson *lesson);

/* A lesson or the demo, built in a folder where the student can edit it. */
typedef struct {
  char *folder;
  char *workspace;
  char *profile; /* For lts_profile_check(); NULL unless the lesson trains. */
  gint64 *runs;  /* One for each step. */
} LtsExercise;

/* Blocks: compiles the program, records it and builds every step. With a NULL `folder` that is done
 * once, under $XDG_DATA_HOME, and later calls return what the student has made of it. `progress`
 * is optional, and its first phase is "compile". */
LtsExercise *lts_lesson_prepare(const LtsLesson *lesson, const char *folder,
                                LtsProgressFunc progress, gpointer data, GCancellable *cancellable,
                                GError **error);
/* The same for the program in data/demo, whose edited sources are kept. Its two runs have an import
 * limit of 5, and LLVM's usual settings. A NULL `workspace` is beside the sources, and so is
 * the usual one if another project has it. */
LtsExercise *lts_demo_prepare(const char *workspace, LtsProgressFunc progress, gpointer data,
                              GCancellable *cancellable, GError **error);
void lts_exercise_free(LtsExercise *exercise);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsLesson, lts_lesson_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsExercise, lts_exercise_free)
