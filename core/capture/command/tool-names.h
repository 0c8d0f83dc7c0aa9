/* The names by which tools are known, in ltoscope and in its preload library. */
#pragma once

/* Patterns for the file names of linkers. */
#define LTS_LINKER_PATTERNS                                                                    \
  "ld", "*-ld", "*ld.bfd*", "*ld.gold*", "*ld.lld*", "*ld.mold*", "gold", "lld", "lld-[0-9]*", \
      "rust-lld", "mold"

/* What follows -O in a compile, from the highest level down. */
#define LTS_COMPILE_LEVELS "3", "2", "s", "z", "1", "0"
