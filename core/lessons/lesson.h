/* Lessons: a tiny program, a question, and a few builds that answer it. A lesson is a folder with
 * sources and a lesson.ini, which docs/teaching.md describes. */
#pragma once

#include "core/engine/engine.h"

/* One build, and what to look at in it. Unset text is NULL. */
typedef struct {
  char *text; /* A paragraph of plain text. */
  LtsSettings *settings;
  const char *view; /* The name of one of the window's views. */
  char *edit;       /* A subfolder whose files replace the program's before this build. */
  char *symbol;     /* To select; for lts_names_find_symbol(). */
  GStrv claims;     /* Each is `[not] VERB NAME`, which the engine can confirm. Never NULL. */
} LtsLessonStep;

typedef struct {
  char *name; /* Of its folder. */
  char *folder;
  char *title; /* These two, and the steps' text, are in the user's language if the file has it. */
  char *question;
  LtsKnob knob; /* The one to turn; LTS_N_KNOBS if there is none. */
  GStrv compile_flags;
  GStrv link_flags;
  gboolean train;   /* Run the program first, and compile it with its profile. */
  GPtrArray *steps; /* LtsLessonStep; at least one. */
} LtsLesson;

/* `name` is a folder or its lesson.ini, or else the name of a listed lesson. */
LtsLesson *lts_lesson_load(const char *name, GError **error);
void lts_lesson_free(LtsLesson *lesson);

/* An array of LtsLesson: the bundled ones, then those in $XDG_DATA_HOME/ltoscope/lessons. Each
 * that cannot be read adds a message to `problems`, which is optional and frees with g_free(). */
GPtrArray *lts_lessons_list(GPtrArray *problems);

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

gboolean lts_claim_check_form(const char *claim, GError **error);
/* Holds every step's claims, and its selection, against its run. Returns a translated sentence for
 * each that is false. */
GStrv lts_lesson_check(const LtsLesson *lesson, const LtsExercise *exercise,
                       GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsLesson, lts_lesson_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsExercise, lts_exercise_free)
