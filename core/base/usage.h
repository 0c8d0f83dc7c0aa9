/* Time and memory, as the kernel accounts them. */
#pragma once

#include <glib.h>

#define LTS_UNMEASURED (-1)

typedef struct {
  gint64 start; /* g_get_monotonic_time(), which all processes share. */
  double wall_seconds;
  double cpu_seconds;
  gint64 peak_rss_bytes; /* Or LTS_UNMEASURED. */
  gint64 instructions;   /* Retired in user space, or LTS_UNMEASURED without hardware counters. */
} LtsUsage;

/* Measures consecutive stretches of this process's work. */
typedef struct {
  LtsUsage reading;
  int counter; /* A descriptor, or -1. */
} LtsMeter;

void lts_meter_start(LtsMeter *meter);
/* What was used since the start or the last lap. The peak is that stretch's own. */
LtsUsage lts_meter_lap(LtsMeter *meter);
void lts_meter_stop(LtsMeter *meter);

/* Adds the CPU time, instructions and peak of work that ran during `usage`, in another process. */
void lts_usage_include(LtsUsage *usage, const LtsUsage *other);
