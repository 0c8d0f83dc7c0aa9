/* Rules about single calls, in the terms of LLVM's inline replay.
 *
 * A call is `CALLEE@SITE`. The callee is a linker's name without `.llvm.N`. The site is
 * `FUNCTION:LINE:COLUMN`, with the line counted from that function's first, and then ` @ ` and the
 * same for each call through which it was inlined. A rule is `inline-call=CALL` or
 * `keep-call=CALL`. With a `*` at its end it follows the call wherever its function is inlined. */
#pragma once

#include "core/settings/settings.h"

#define LTS_INLINE_CALL "inline-call="
#define LTS_KEEP_CALL "keep-call="
/* Takes a file of calls, `none` or `unset`. The first two have the sites of all calls recorded. */
#define LTS_SINGLE_CALLS "single-calls="
#define LTS_SITE_SEPARATOR " @ "
#define LTS_REPLAY_OPTION "cgscc-inline-replay"
#define LTS_MAX_CALL_RULES 20000

static inline gboolean lts_rule_inlines(const char *rule) {
  return g_str_has_prefix(rule, LTS_INLINE_CALL);
}

static inline const char *lts_rule_get_call(const char *rule) {
  return strchr(rule, '=') + 1;
}

/* One step of a site. */
typedef struct {
  guint32 line; /* From its function's first. */
  guint32 column;
} LtsPlace;

/* Cuts `FUNCTION:LINE:COLUMN` down to its function. */
LtsPlace lts_place_parse(char *step);

/* From each rule's call to the rule. It borrows them. */
GHashTable *lts_rules_index(const char *const *rules);
/* The most specific rule about that call, or NULL. */
const char *lts_rules_find(GHashTable *index, const char *callee, const char *site);

static inline guint lts_settings_count_calls(const LtsSettings *settings) {
  return settings->calls ? g_strv_length(settings->calls) : 0;
}

gboolean lts_assignment_is_about_calls(const char *assignment);
/* A later rule replaces an earlier one about the same call. */
gboolean lts_settings_assign_calls(LtsSettings *settings, const char *assignment, GError **error);
/* As lts_settings_format(), for people: single calls are only counted. */
char *lts_settings_describe(const LtsSettings *settings);

/* A line of a file for lld's inline replay. */
typedef struct {
  char *rule;
  char *symbol; /* The callee as it is written, with any `.llvm.N`. */
  char *place;  /* What comes before it: a source position, for people. */
  char *note;   /* What follows the site, which lld passes over too. */
  guint line;
} LtsReplayEntry;

/* An array of LtsReplayEntry. A line that lld would refuse is an error. */
GArray *lts_replay_file_read(const char *path, GError **error);
