/* The effective settings of a run: its mode, its knobs, its other options and its per-function
 * what-ifs. */
#pragma once

#include "core/settings/knobs.h"

typedef enum {
  LTS_MODE_THIN,
  LTS_MODE_FULL,
  LTS_MODE_PARTITIONED,
  LTS_MODE_NONE,
  LTS_N_MODES,
} LtsMode;

typedef enum {
  LTS_OVERRIDE_FORCE_IMPORT,
  LTS_OVERRIDE_FORBID_IMPORT,
  LTS_OVERRIDE_FORCE_INLINE,
  LTS_OVERRIDE_FORBID_INLINE,
} LtsOverrideKind;

/* A what-if about one function, written `force-import=FUNCTION[@MODULE]`. */
typedef struct {
  LtsOverrideKind kind;
  char *function; /* A symbol's name, or `file.c:name` for a static. */
  char *module;   /* The backend that it applies to; NULL for all. */
} LtsOverride;

typedef struct {
  LtsMode mode;
  gboolean is_set[LTS_N_KNOBS];
  double values[LTS_N_KNOBS];
  GArray *overrides;    /* LtsOverride */
  GStrv options;        /* For lld, after the recorded link's own: see link-options.h. Optional. */
  GStrv calls;          /* Rules about single calls: see call-rules.h. Optional. */
  gboolean wants_sites; /* With those, every module records its sites, met by a rule or not. */
} LtsSettings;

/* Thin, with every knob unset. */
LtsSettings *lts_settings_new(void);
LtsSettings *lts_settings_copy(const LtsSettings *settings);
void lts_settings_free(LtsSettings *settings);

/* The knob's value, or its usual one if it is unset. */
double lts_settings_get(const LtsSettings *settings, LtsKnob knob);
void lts_settings_set(LtsSettings *settings, LtsKnob knob, double value);
void lts_settings_unset(LtsSettings *settings, LtsKnob knob);

/* Applies `KNOB=VALUE`, `KNOB=unset`, an override, or options of lld and LLVM. A mistake is an
 * LTS_ERROR_USAGE. */
gboolean lts_settings_assign(LtsSettings *settings, const char *assignment, GError **error);

void lts_settings_drop_option(LtsSettings *settings, guint position);

/* The assignments that are set, in the table's order, as shell words; without the mode. */
char *lts_settings_format(const LtsSettings *settings);
LtsSettings *lts_settings_parse(const char *text, LtsMode mode, GError **error);

/* As it is assigned: `force-import=FUNCTION@MODULE`. */
char *lts_override_format(const LtsOverride *override);

const char *lts_override_kind_get_name(LtsOverrideKind kind);
const char *lts_mode_get_name(LtsMode mode);
gboolean lts_mode_parse(const char *name, LtsMode *mode, GError **error);

/* The threshold of an ordinary call, before bonuses. Unless it is set, it goes by the level. */
int lts_settings_get_inline_threshold(const LtsSettings *settings);
/* The value that is in force, for people. */
char *lts_settings_dup_value(const LtsSettings *settings, LtsKnob knob);

/* LTS_ERROR_UNSUPPORTED, with the reason, for settings that no link flags reproduce. */
gboolean lts_settings_check_reproducible(const LtsSettings *settings, GError **error);

/* `-NAME=VALUE`, for a knob of the import, inline or codegen group. */
char *lts_knob_dup_llvm_option(LtsKnob knob, double value);

/* The one argument for lld that sets a knob; NULL for a knob of the partition group. */
char *lts_knob_dup_linker_flag(LtsKnob knob, double value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsSettings, lts_settings_free)
