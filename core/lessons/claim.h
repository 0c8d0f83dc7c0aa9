/* A claim: what a lesson says of a run, as `[not] VERB NAME`, which the engine can confirm. */
#pragma once

#include "core/lessons/lesson.h"

gboolean lts_claim_check_form(const char *claim, GError **error);

/* Holds every step's claims, and its selection, against its run. Returns a translated sentence for
 * each that is false. */
GStrv lts_lesson_check(const LtsLesson *lesson, const LtsExercise *exercise,
                       GCancellable *cancellable, GError **error);
