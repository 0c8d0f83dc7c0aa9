/* A look: which view shows a run, and how it is arranged. A lesson's step asks for one, and so does
 * a figure of the Overview that leads somewhere. Its words are those of docs/lesson-files.md. */
#pragma once

#include <glib.h>

/* What is NULL is as the view first has it. */
typedef struct {
  const char *view;
  const char *table;    /* Which of the view's tables or pictures. */
  const char *panes[2]; /* Of the code. */
  const char *filter;
  const char *const *marks; /* Lines of the panes that contain one of these are highlighted. */
} LtsLook;

/* The names of the views, and NULL. */
extern const char *const lts_view_names[];

/* The copy owns its texts. */
LtsLook *lts_look_copy(const LtsLook *look);
void lts_look_free(LtsLook *copy);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsLook, lts_look_free)
