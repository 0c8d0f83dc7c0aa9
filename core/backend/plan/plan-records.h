/* The records that plan files are made of, whether we write one or amend one of lld's. */
#pragma once

#include "core/formats/bitstream.h"

void lts_plan_add_path(LtsBitWriter *writer, guint64 module, const char *path);
/* Says that a symbol which `module` only declares is dso_local. */
void lts_plan_add_dso_local(LtsBitWriter *writer, guint64 value, guint64 module, guint64 guid);
