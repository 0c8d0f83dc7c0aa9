/* What comes before a lesson is open: choosing it, and consent to one from elsewhere. */
#pragma once

#include "core/lessons/lesson.h"
#include "ui/session/job.h"

#include <gtk/gtk.h>

/* An action of the window. */
void lts_lesson_choose(GtkWidget *window, const char *action, GVariant *parameter);
/* Shows what it would run, and opens it if the user agrees. `job` keeps the lesson. */
void lts_lesson_ask_consent(GtkWidget *window, const LtsLesson *lesson, LtsJob *job);
