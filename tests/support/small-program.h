/* A program of a few lines, built by ltoscope and held to lld's. */
#pragma once

#include "tests/support/project.h"

typedef struct {
  const char *name; /* Ends in .c or .ll. */
  const char *text;
  const char *flags; /* For clang, after `-O1 -flto=thin`. Optional. */
} LtsSourceFile;

/* Compiles the files, which end with an empty one, and records their link in that order. */
LtsProject *lts_small_program_record_files(const LtsSourceFile *files);
#define lts_small_program_record(...) \
  lts_small_program_record_files((const LtsSourceFile[]){__VA_ARGS__, {NULL}})

/* Runs `ltoscope build` with the options, checks that lld makes the same program, and leaves that
 * in `app`. */
void lts_small_program_build(const LtsProject *project, const char *options);
