/* The demo is an exercise. */
#pragma once

#include "core/lessons/lesson.h"

typedef LtsExercise LtsDemo;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsDemo, lts_exercise_free)
