/* Knobs as the arguments of LLVM and of lld. */
#pragma once

#include "core/settings/settings.h"

/* `-NAME=VALUE`, for a knob of the import, inline or codegen group. */
char *lts_knob_dup_llvm_option(LtsKnob knob, double value);

/* The one argument for lld that sets a knob; NULL for a knob of the partition group. */
char *lts_knob_dup_linker_flag(LtsKnob knob, double value);

/* Those arguments for all knobs that are set, in the table's order. */
GStrv lts_settings_dup_linker_flags(const LtsSettings *settings);
