/* Where a benchmark finds the program that it measures: one path in a scratch folder, with symbolic
 * links around it that make the dynamic loader treat it as it treats the original. */
#pragma once

#include "core/cache/cache.h"

typedef struct LtsTestBed LtsTestBed;

/* `original` is the absolute path of the link's output, which need not exist. */
LtsTestBed *lts_test_bed_new(const char *original, LtsCache *cache, GError **error);
void lts_test_bed_free(LtsTestBed *bed);
const char *lts_test_bed_get_path(const LtsTestBed *bed);

gboolean lts_test_bed_install(LtsTestBed *bed, GBytes *program, GError **error);
/* Whether anything has run, loaded or read the program since it was installed. */
gboolean lts_test_bed_was_opened(LtsTestBed *bed);

/* Our environment, with the dynamic loader told to log the libraries that it loads. */
GStrv lts_test_bed_dup_logging_environment(const LtsTestBed *bed);
/* By that log, the library that was loaded instead of the installed one, or NULL. `directory` is
 * the benchmark's. */
char *lts_test_bed_find_substitute(const LtsTestBed *bed, const char *directory);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsTestBed, lts_test_bed_free)
