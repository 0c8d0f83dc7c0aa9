/* What the preload library and ltoscope say to each other. A tool connects to a socket, and sends
 * its LtsTool, its process number, its parent's, its directory, its own path and its arguments,
 * each ended by a NUL. It reads back a verdict, then any text for its standard output.
 *
 * A compiler that writes bitcode only leaves an empty file beside the socket, named as its -O
 * option is. */
#pragma once

/* Patterns for the file names of linkers. */
#define LTS_LINKER_PATTERNS                                                                    \
  "ld", "*-ld", "*ld.bfd*", "*ld.gold*", "*ld.lld*", "*ld.mold*", "gold", "lld", "lld-[0-9]*", \
      "rust-lld", "mold"

/* What follows -O in a compile, from the highest level down. */
#define LTS_COMPILE_LEVELS "3", "2", "s", "z", "1", "0"

/* Names the folder that holds the socket. */
#define LTS_INTERCEPT_VARIABLE "LTOSCOPE_INTERCEPT"
/* The LtsTool of the nearest build tool above. A make that another make starts is not reported. */
#define LTS_BUILD_TOOL_VARIABLE "LTOSCOPE_BUILD_TOOL"

/* A socket's address has room for a short path only, so both sides go by an open folder. */
#define LTS_INTERCEPT_ADDRESS "/proc/self/fd/%d/socket"

typedef enum {
  LTS_TOOL_OTHER = 0,
  LTS_TOOL_LINKER = 'l',
  LTS_TOOL_MAKE = 'm',
  LTS_TOOL_NINJA = 'n',
  LTS_TOOL_CARGO = 'c',
} LtsTool;

typedef enum {
  LTS_VERDICT_RUN = 'r', /* The tool goes on as if nothing had happened. */
  LTS_VERDICT_SUCCEED = 's',
  LTS_VERDICT_FAIL = 'f',
} LtsVerdict;
