/* The knobs: one table for the command line, the window, the link flags and the manual. */
#pragma once

#include <glib.h>

typedef enum {
  LTS_KNOB_IMPORT_INSTR_LIMIT,
  LTS_KNOB_IMPORT_INSTR_EVOLUTION_FACTOR,
  LTS_KNOB_IMPORT_HOT_EVOLUTION_FACTOR,
  LTS_KNOB_IMPORT_HOT_MULTIPLIER,
  LTS_KNOB_IMPORT_CRITICAL_MULTIPLIER,
  LTS_KNOB_IMPORT_COLD_MULTIPLIER,
  LTS_KNOB_DISABLE_THINLTO_FUNCATTRS,
  LTS_KNOB_INLINE_THRESHOLD,
  LTS_KNOB_INLINEHINT_THRESHOLD,
  LTS_KNOB_INLINECOLD_THRESHOLD,
  LTS_KNOB_HOT_CALLSITE_THRESHOLD,
  LTS_KNOB_INLINE_COLD_CALLSITE_THRESHOLD,
  LTS_KNOB_ENABLE_IPRA,
  LTS_KNOB_LTO_O,
  LTS_KNOB_GC_SECTIONS,
  LTS_KNOB_ICF,
  LTS_KNOB_PARTITIONS,
  LTS_KNOB_PARTITION_STRATEGY,
  LTS_N_KNOBS,
} LtsKnob;

/* Which step reads a knob. That decides its spelling as a flag and what a change rebuilds. */
typedef enum {
  LTS_KNOB_GROUP_IMPORT,    /* The thin link. An LLVM option. */
  LTS_KNOB_GROUP_INLINE,    /* The optimizer. An LLVM option. */
  LTS_KNOB_GROUP_CODEGEN,   /* The code generator. An LLVM option. */
  LTS_KNOB_GROUP_LINK,      /* An option of lld's. */
  LTS_KNOB_GROUP_PARTITION, /* The partitioned mode. No link flag has it. */
} LtsKnobGroup;

typedef enum {
  LTS_KNOB_TYPE_INTEGER,
  LTS_KNOB_TYPE_REAL,
  LTS_KNOB_TYPE_SWITCH, /* 0 or 1. */
  LTS_KNOB_TYPE_CHOICE, /* A position in `choices`. */
} LtsKnobType;

typedef enum {
  LTS_ICF_NONE,
  LTS_ICF_SAFE,
  LTS_ICF_ALL,
} LtsIcf;

typedef enum {
  LTS_PARTITION_BALANCED,
  LTS_PARTITION_PER_MODULE,
  LTS_PARTITION_ONE,
} LtsPartitionStrategy;

typedef struct {
  const char *name;        /* LLVM's or lld's. */
  const char *explanation; /* One sentence, to pass through _(). */
  LtsKnobGroup group;
  LtsKnobType type;
  double usual; /* What applies when the knob is unset. Setting it to this can still differ. */
  double minimum;
  double maximum;
  double slider_maximum; /* The end of the range that is worth exploring. */
  const char *const *choices;
} LtsKnobInfo;

const LtsKnobInfo *lts_knob_get_info(LtsKnob knob);
/* Whether the backends read the knob itself, and not just its effect on their plans. */
static inline gboolean lts_knob_reaches_backends(LtsKnob knob) {
  LtsKnobGroup group = lts_knob_get_info(knob)->group;
  return group == LTS_KNOB_GROUP_INLINE || group == LTS_KNOB_GROUP_CODEGEN ||
         knob == LTS_KNOB_LTO_O;
}

gboolean lts_knob_find(const char *name, LtsKnob *knob);
/* Both read and write a decimal point, whatever the locale. */
gboolean lts_knob_parse_value(LtsKnob knob, const char *text, double *value, GError **error);
char *lts_knob_format_value(LtsKnob knob, double value);
/* `KNOB=VALUE` */
char *lts_knob_dup_assignment(LtsKnob knob, double value);
/* The same for the value of a link option. To LLVM, 010 is eight, and 0b10 and 0o2 are two. */
gboolean lts_knob_parse_option(LtsKnob knob, const char *text, double *value, GError **error);
