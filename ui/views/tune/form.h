/* The fields of tuner.ui, to and from a request. */
#pragma once

#include "core/tune/tune.h"
#include "ui/views/view.h"

void lts_tune_form_build(gpointer view);
/* The fields of the job's view. The job keeps the texts. NULL if they make a request; otherwise why
 * they do not, with the focus on the field to mend. */
const char *lts_tune_form_read(LtsJob *job, LtsTuneRequest *request);
/* A stranger's folders and files are left out. */
void lts_tune_form_fill(gpointer view, const LtsTuneRequest *request, gboolean is_own);
