/* A text of code to read, under a title and with find: alone, or as one side of an aligned diff.
 *
 * Its signals each have a line of the text, counted from 0:
 *   "line-chosen"     the user has put the cursor there;
 *   "line-activated"  by Enter, or by a click in the margin;
 *   "menu-wanted"     answer it with lts_text_pane_show_menu().
 */
#pragma once

#include "core/analysis/code/diff.h"
#include "ui/widgets/text/style.h"

#define LTS_TYPE_TEXT_PANE (lts_text_pane_get_type())
G_DECLARE_FINAL_TYPE(LtsTextPane, lts_text_pane, LTS, TEXT_PANE, GtkBox)

#define LTS_LANGUAGE_IR "lts-ir"
#define LTS_LANGUAGE_ASSEMBLY "lts-assembly"

typedef struct {
  const char *const *lines; /* As lts_text_split_lines() gives them. They are copied. */
  const char *language;     /* One of the above, or else the name of a file. */
  /* All else is optional. */
  GArray *rows;         /* LtsDiffRow */
  guint side;           /* Of those: 0 is before, and 1 after. */
  LtsLineStyler styler; /* Without one, the margin has the lines' numbers. */
  char *(*describe)(guint line, gpointer data); /* The margin's tooltip. */
  gpointer data;
  LtsMarginPlan margin;
} LtsPaneText;

GtkWidget *lts_text_pane_new(void);
void lts_text_pane_set_title(LtsTextPane *self, const char *title);
/* With NULL, the remark stands in place of a text. This drops an earlier remark. */
void lts_text_pane_show(LtsTextPane *self, const LtsPaneText *text);
void lts_text_pane_remark(LtsTextPane *self, const char *remark, gboolean is_warning);
/* A button below the remark. `target` is optional. */
void lts_text_pane_offer(LtsTextPane *self, const char *label, const char *action,
                         GVariant *target);
/* Dims what it shows, while something else is being made. */
void lts_text_pane_wait(LtsTextPane *self);

void lts_text_pane_redraw(LtsTextPane *self);
void lts_text_pane_go_to(LtsTextPane *self, guint line);
/* The same, and sideways as far as its character `end`. */
void lts_text_pane_reveal(LtsTextPane *self, guint line, guint end);
/* Breaks a long line, unless that would put a diff out of line. */
void lts_text_pane_wrap(LtsTextPane *self, guint line);
guint lts_text_pane_get_cursor(LtsTextPane *self);
/* To the next stretch that differs, or the first after the last; with `from_start`, the first.
 * FALSE if there is none. */
gboolean lts_text_pane_go_to_change(LtsTextPane *self, gboolean from_start);
/* The middle of a line's beginning, in the pane's coordinates. */
LtsXy lts_text_pane_locate(LtsTextPane *self, guint line);
void lts_text_pane_find(LtsTextPane *self);
/* Adds Copy to the menu. */
void lts_text_pane_show_menu(LtsTextPane *self, GMenu *menu);

/* The two scroll together whenever they show the same rows. */
void lts_text_panes_tie(LtsTextPane *one, LtsTextPane *other);
/* Two tied panes, at the first difference. `rows` are from lts_diff_align(). */
GtkWidget *lts_diff_view_new(const char *const titles[2], const char *language,
                             const char *const *const lines[2], GArray *rows);
