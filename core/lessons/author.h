/* Making a lesson from the states of a playground, a step at a time. */
#pragma once

#include "core/lessons/exercise.h"

/* Texts are as lesson.ini has them, and NULL or empty where they are not wanted. */
typedef struct {
  const char *title; /* These two count for a new lesson. */
  const char *question;
  const char *text;
  const LtsSourceSet *sources;
  const LtsSettings *settings;
  const LtsLook *look;
  const char *selection;
  const char *knob;
  const char *claims;
  LtsLessonTaskKind task_kind; /* For a change, `sources` are the answer to the last step's. */
  const char *task;
  const char *task_claims;
  const char *answer;
  const char *hint;
  const char *explanation;
} LtsStepDraft;

/* Appends the step to the lesson in `folder` or, with NULL, begins one among the user's own.
 * Returns the lesson. If the draft has a mistake, all stays as it was. */
LtsLesson *lts_lesson_add_step(const char *folder, const LtsStepDraft *draft, GError **error);
