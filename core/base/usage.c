#include "core/base/usage.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int open_instruction_counter(void) {
  struct perf_event_attr event = {.type = PERF_TYPE_HARDWARE,
                                  .size = sizeof event,
                                  .config = PERF_COUNT_HW_INSTRUCTIONS,
                                  .inherit = 1,
                                  .inherit_thread = 1,
                                  .exclude_kernel = 1,
                                  .exclude_hv = 1};
  return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

/* Reads the high-water mark of resident memory, then has the kernel start it afresh. */
static gint64 take_peak_rss(void) {
  g_autofree char *status = NULL;
  g_file_get_contents("/proc/self/status", &status, NULL, NULL);
  const char *field = status ? strstr(status, "VmHWM:") : NULL;
  int control = open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC);
  if (control >= 0) {
    /* Where the reset is refused, the mark covers the process so far: still an upper bound. */
    G_GNUC_UNUSED ssize_t written = write(control, "5", 1);
    close(control);
  }
  return field ? g_ascii_strtoll(field + strlen("VmHWM:"), NULL, 10) * 1024 : LTS_UNMEASURED;
}

static LtsUsage take_reading(int counter) {
  struct timespec cpu;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
  LtsUsage now = {.start = g_get_monotonic_time(),
                  .cpu_seconds = (double)cpu.tv_sec + (double)cpu.tv_nsec / 1e9,
                  .peak_rss_bytes = take_peak_rss()};
  if (counter < 0 || read(counter, &now.instructions, sizeof now.instructions) < 0)
    now.instructions = LTS_UNMEASURED;
  return now;
}

void lts_meter_start(LtsMeter *meter) {
  meter->counter = open_instruction_counter();
  meter->reading = take_reading(meter->counter);
}

LtsUsage lts_meter_lap(LtsMeter *meter) {
  LtsUsage before = meter->reading;
  LtsUsage now = meter->reading = take_reading(meter->counter);
  gboolean counted = now.instructions != LTS_UNMEASURED;
  return (LtsUsage){.start = before.start,
                    .wall_seconds = (double)(now.start - before.start) / G_USEC_PER_SEC,
                    .cpu_seconds = now.cpu_seconds - before.cpu_seconds,
                    .peak_rss_bytes = now.peak_rss_bytes,
                    .instructions =
                        counted ? now.instructions - before.instructions : LTS_UNMEASURED};
}

void lts_meter_stop(LtsMeter *meter) {
  if (meter->counter >= 0)
    close(meter->counter);
  meter->counter = -1;
}

void lts_usage_include(LtsUsage *usage, const LtsUsage *other) {
  usage->cpu_seconds += other->cpu_seconds;
  gboolean peaks_known = MIN(usage->peak_rss_bytes, other->peak_rss_bytes) != LTS_UNMEASURED;
  usage->peak_rss_bytes =
      peaks_known ? MAX(usage->peak_rss_bytes, other->peak_rss_bytes) : LTS_UNMEASURED;
  if (usage->instructions != LTS_UNMEASURED && other->instructions != LTS_UNMEASURED)
    usage->instructions += other->instructions;
}
