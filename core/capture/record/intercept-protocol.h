/* What the preload library and ltoscope say to each other. A linker connects to a socket, sends
 * its parent's process number, its directory, its own path and its arguments, each ended by a NUL,
 * and reads back a verdict, then any text for its standard output. */
#pragma once

/* Names the folder that holds the socket. */
#define LTS_INTERCEPT_VARIABLE "LTOSCOPE_INTERCEPT"

/* A socket's address has room for a short path only, so both sides go by an open folder. */
#define LTS_INTERCEPT_ADDRESS "/proc/self/fd/%d/socket"

/* A compiler that writes bitcode leaves an empty file in that folder, named as its -O option is.
 * These are the levels, from the highest down. */
#define LTS_COMPILE_LEVELS "3", "2", "s", "z", "1", "0"

/* The file names of linkers. */
#define LTS_LINKER_PATTERNS                                                                    \
  "ld", "*-ld", "*ld.bfd*", "*ld.gold*", "*ld.lld*", "*ld.mold*", "gold", "lld", "lld-[0-9]*", \
      "rust-lld", "mold"

typedef enum {
  LTS_VERDICT_RUN = 'r', /* The linker goes on as if nothing had happened. */
  LTS_VERDICT_SUCCEED = 's',
  LTS_VERDICT_FAIL = 'f',
} LtsVerdict;
