/* Consent to a lesson from elsewhere. Compiling C and linking it runs none of it, so most lessons
 * need none. One that would run its program does, and so does one with a flag that is not known to
 * be harmless. Consent is to the lesson's files as they are, and ends when one of them changes. */
#pragma once

#include "core/lessons/lesson.h"

/* A line for each thing that the user has to agree to. NULL if there is none, if they have agreed,
 * and for a bundled lesson. */
char *lts_lesson_dup_risks(const LtsLesson *lesson);
/* LTS_ERROR_UNTRUSTED, with those lines, unless that is NULL. */
gboolean lts_lesson_check_trust(const LtsLesson *lesson, GError **error);
gboolean lts_lesson_trust(const LtsLesson *lesson, GError **error);
