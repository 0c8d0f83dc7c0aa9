/* What ltoscope and its library in a staged lld agree on. */
#pragma once

#include <stdbool.h>
#include <string.h>

/* The way from lld's working directory up to the folder that stands for `/`. */
#define LTS_STAGE_ROOT_VARIABLE "LTOSCOPE_STAGE_ROOT"
/* Set if lld is to read the user's files, and the stage's only where those are missing. */
#define LTS_STAGE_LIVE_VARIABLE "LTOSCOPE_STAGE_LIVE"

/* The stage's own files, by the paths that lld has for them. */
#define LTS_STAGE_PRIVATE "/.ltoscope"
#define LTS_STAGE_LIBRARY LTS_STAGE_PRIVATE "/stage.so"
/* An empty response file. Should the library fail to load, lld does not find it, and stops before
 * it has written over the user's program. */
#define LTS_STAGE_GUARD LTS_STAGE_PRIVATE "/guard"
/* An entry is an LtsFileUse, then a path as lld gave it, then a NUL. */
#define LTS_STAGE_JOURNAL LTS_STAGE_PRIVATE "/journal"

/* Before an absolute path, this takes it out of the stage. */
#define LTS_STAGE_OUTSIDE "/proc/self/root"

typedef enum {
  LTS_FILE_READ = 'r',   /* From the user's folders. */
  LTS_FILE_MISSED = 'm', /* Looked for there in vain. */
  LTS_FILE_WRITTEN = 'w',
} LtsFileUse;

/* The kernel's files are the same in and out of a stage. */
static inline bool lts_stage_is_system_path(const char *path) {
  return strncmp(path, "/proc/", strlen("/proc/")) == 0 ||
         strncmp(path, "/sys/", strlen("/sys/")) == 0 ||
         (strncmp(path, "/dev/", strlen("/dev/")) == 0 &&
          strncmp(path, "/dev/shm/", strlen("/dev/shm/")) != 0);
}
