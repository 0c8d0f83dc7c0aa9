/* Saves a playground's present state as a step of a lesson: its files and flags, the knobs, the
 * view as it is arranged, and the selection. */
#pragma once

#include "ui/shell/workbench.h"

/* Gives a workbench that has an editor the action "author.save-step". */
void lts_step_dialog_install(LtsWorkbench *workbench);
