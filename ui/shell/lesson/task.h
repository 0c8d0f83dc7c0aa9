/* A step's task: its question, a way to answer, hints on request, and the verdict. It emits
 * "solved" when it has been answered, or its answer was asked for; and "grew" when it has added
 * something at its end. */
#pragma once

#include "core/lessons/claims/task.h"
#include "ui/shell/workbench.h"

#define LTS_TYPE_TASK_BOX (lts_task_box_get_type())
G_DECLARE_FINAL_TYPE(LtsTaskBox, lts_task_box, LTS, TASK_BOX, GtkBox)

/* `keeper` is the job that keeps the lesson and the exercise. */
GtkWidget *lts_task_box_new(LtsWorkbench *workbench, LtsLessonPlace place, LtsJob *keeper,
                            gboolean is_done);
