/* Counts with their nouns, for a sentence that has several, so that each gets its own plural. JSON
 * has the number alone. */
#pragma once

#include "core/report/field.h"

LtsField lts_count_bytes(const char *key, gint64 count); /* 1 byte, or 1,234 bytes */
LtsField lts_count_instructions(const char *key, gint64 count);
LtsField lts_count_functions(const char *key, gint64 count);
LtsField lts_count_variables(const char *key, gint64 count);
LtsField lts_count_calls(const char *key, gint64 count);
