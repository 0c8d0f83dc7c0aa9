/* Amounts as people type them. A mistake is an LTS_ERROR_USAGE. */
#pragma once

#include <glib.h>

/* "1" and "1%" are both the share 0.01. */
gboolean lts_cli_parse_percent(const char *text, double *share, GError **error);
/* "90", "90s", "5m", "5 min", "1.5h". */
gboolean lts_cli_parse_duration(const char *text, double *seconds, GError **error);
/* "500M", "2 GB", "1.5GiB". A bare number could be bytes or gigabytes, so only 0 is taken. */
gboolean lts_cli_parse_size(const char *text, guint64 *bytes, GError **error);
/* The value of -j, where 0 stands for one job a processor. */
gboolean lts_cli_check_jobs(int jobs, GError **error);
