/* A tuning session's result, as text and as JSON. */
#pragma once

#include "core/tune/tune.h"

/* One line for a point that has just been built. */
void lts_cli_note_tune_point(const LtsTuneRequest *request, const LtsTunePoint *point);
void lts_cli_print_tuning(const LtsTuneRequest *request, const LtsTuning *tuning);
void lts_cli_print_tuning_json(const LtsTuneRequest *request, const LtsTuning *tuning);
