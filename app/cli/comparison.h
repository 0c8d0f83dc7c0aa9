/* A comparison as text and as JSON. */
#pragma once

#include "core/analysis/compare/compare.h"

/* Both list at most `limit` modules and functions. */
void lts_cli_print_comparison(const LtsComparison *comparison, const LtsNames *names, guint limit);
/* Adds members to the open object. */
void lts_cli_add_comparison_json(JsonBuilder *json, const LtsComparison *comparison, guint limit);
