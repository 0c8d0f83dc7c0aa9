/* A key file in which every key knows its line, as people save one: with a byte order mark, CRLF,
 * stray spaces, and keys in any case. */
#pragma once

#include <glib.h>

typedef struct {
  char *name;
  GHashTable *lines; /* For each key, as it is known; "" has the group's own. */
  GKeyFile *values;
} LtsIniGroup;

/* The keys that the group at `position` can have. */
typedef const char *const *(*LtsIniKeysFunc)(guint position);

/* An array of LtsIniGroup. An error begins with "line N: " where a line is at fault. */
GPtrArray *lts_ini_load(const char *path, LtsIniKeysFunc get_keys, GError **error);

/* As it is written. NULL if it is missing or empty. */
char *lts_ini_dup_word(const LtsIniGroup *group, const char *key);
/* The same in the user's language, with escapes such as `\n` read. */
char *lts_ini_dup_prose(const LtsIniGroup *group, const char *key);
/* Puts the line of the key, or else of the group, before `error`. Returns FALSE. */
gboolean lts_ini_blame(const LtsIniGroup *group, const char *key, GError **error);
