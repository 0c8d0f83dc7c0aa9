/* Reads a summary straight from bitcode, without loading any IR. */
#pragma once

#include "core/summary/summary.h"

/* The most text that one module's names may add up to. */
#define LTS_MAX_NAME_BYTES (1U << 30)

/* Returns a block for lts_summary_view(). The error gives the cause; the caller knows the file. */
GBytes *lts_bitcode_read_summary(const guint8 *data, gsize size, GError **error);
