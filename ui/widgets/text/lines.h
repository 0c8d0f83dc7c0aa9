/* The text view of a pane. It colours only the lines that are on screen, and takes a long text in
 * pieces, so that no length stalls the window. Its lines are the rows of the buffer. */
#pragma once

#include "ui/widgets/text/source-view.h"
#include "ui/widgets/text/style.h"

#define LTS_TYPE_TEXT_LINES (lts_text_lines_get_type())
G_DECLARE_FINAL_TYPE(LtsTextLines, lts_text_lines, LTS, TEXT_LINES, LtsSourceView)

GtkWidget *lts_text_lines_new(LtsLineStyler styler, gpointer data);
GtkWidget *lts_text_lines_get_margin(LtsTextLines *self);
/* Takes the text. */
void lts_text_lines_fill(LtsTextLines *self, GString *text, LtsMarginPlan plan);
void lts_text_lines_redraw(LtsTextLines *self);

/* Puts the cursor there, without "line-chosen", and scrolls unless the line is in plain view. `end`
 * is how many of its characters have to be. */
void lts_text_lines_go_to(LtsTextLines *self, guint line, guint end);
/* Shows all of a long line, if the buffer has it by now. */
void lts_text_lines_wrap(LtsTextLines *self, guint line);
guint lts_text_lines_get_cursor(LtsTextLines *self);
/* `y` is from the top of the view, or of its margin. */
guint lts_text_lines_find_at(LtsTextLines *self, double y);
LtsBox lts_text_lines_locate(LtsTextLines *self, guint line);
/* Scrolls so that the same line is at the top. */
void lts_text_lines_follow(LtsTextLines *self, LtsTextLines *leader);
