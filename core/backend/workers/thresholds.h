/* How the inline knobs become the threshold of one call, as LLVM's updateThreshold() has it.
 *
 * What LLVM knows of a call puts it in a *class*. The class picks a *base* from the knobs, and
 * bonuses are percentages of that. A higher base never turns an inlined call into a refused one.
 * So a decision stands while the base of its class stays on one side of one value, and a module's
 * code stands while all its decisions do: each is then made on the same IR as before.
 */
#pragma once

#include "core/settings/settings.h"

/* Where a base can come from. */
typedef enum {
  LTS_BASE_ORDINARY,
  LTS_BASE_HINTED,
  LTS_BASE_COLD_CALLEE,
  LTS_BASE_HOT_CALL,
  LTS_BASE_COLD_CALL,
  LTS_BASE_FOR_SIZE, /* These have no knob. */
  LTS_BASE_FOR_MIN_SIZE,
  LTS_BASE_IN_LOOP,
  LTS_BASE_UNREACHABLE,
  LTS_N_BASES,
} LtsBase;

/* LLVM's InlineParams. A cap that does not apply is G_MAXINT32. */
typedef struct {
  gint32 values[LTS_N_BASES];
} LtsThresholds;

LtsThresholds lts_thresholds_from_settings(const LtsSettings *settings);
gboolean lts_thresholds_equal(const LtsThresholds *a, const LtsThresholds *b);
/* Those by which LLVM weighs a call through a pointer that inlining would make direct. It takes
 * what that call would gain off the cost of the call around it. */
LtsThresholds lts_thresholds_nest(const LtsThresholds *thresholds);

/* LTS_N_KNOBS if LLVM fixes it. */
LtsKnob lts_base_get_knob(LtsBase base);
/* The word that the workspace's views use. It is not translated. */
const char *lts_base_get_name(LtsBase base);

typedef enum {
  LTS_HEAT_NONE,
  LTS_HEAT_COLD_CALL,
  LTS_HEAT_HOT_CALLEE,
  LTS_HEAT_COLD_CALLEE,
  LTS_N_HEATS,
} LtsHeat;

/* These numbers are part of the workspace format. */
typedef enum {
  LTS_CLASS_UNKNOWN,
  LTS_CLASS_UNREACHABLE, /* Nothing runs after the call. */
  LTS_CLASS_MIN_SIZE,
  LTS_CLASS_HOT,
  LTS_CLASS_IN_LOOP,
  LTS_CLASS_PLAIN, /* The first of those that lts_call_class_make() gives. */
  LTS_N_CLASSES = LTS_CLASS_PLAIN + 4 * LTS_N_HEATS,
} LtsCallClass;

LtsCallClass lts_call_class_make(gboolean for_size, gboolean hinted, LtsHeat heat);
LtsHeat lts_call_class_get_heat(LtsCallClass call);
gboolean lts_call_class_has_bonuses(LtsCallClass call);
LtsBase lts_call_class_pick_base(LtsCallClass call, const LtsThresholds *thresholds);

static inline gint32 lts_call_class_get_base(LtsCallClass call, const LtsThresholds *thresholds) {
  return thresholds->values[lts_call_class_pick_base(call, thresholds)];
}

/* Up to here LLVM's sums neither overflow nor turn a bonus into a penalty. */
#define LTS_HIGHEST_BASE 10000000

static inline gboolean lts_base_is_tame(gint64 base) {
  return base >= 0 && base <= LTS_HIGHEST_BASE;
}

/* Changes as few knobs as it takes to give the class that base. FALSE if none can. */
gboolean lts_call_class_aim(LtsCallClass call, gint32 base, LtsSettings *settings);

/* Percentages of the base. */
typedef struct {
  gint32 one_block; /* 0 or 50 */
  gint32 vector;    /* 0, 75 or 150 */
} LtsBonuses;

gint64 lts_bonuses_add(LtsBonuses bonuses, gint64 base);
/* The lowest base, from 0, that takes the threshold above `cost`. */
gint32 lts_bonuses_find_base(LtsBonuses bonuses, gint32 cost);

/* Both ends belong to it. */
typedef struct {
  gint32 low;
  gint32 high;
} LtsRange;

/* The bases that one knob can give the class, with the others as they are. Between the two ends,
 * the base is the knob's own value. */
LtsRange lts_call_class_get_reach(LtsCallClass call, LtsKnob knob, const LtsSettings *settings);

/* A class's base under the knobs is one slot, and under lts_thresholds_nest() another. */
#define LTS_N_SLOTS (2 * LTS_N_CLASSES)
#define LTS_NESTED_SLOT(call) (LTS_N_CLASSES + (call))

gint32 lts_slot_get_base(guint slot, const LtsThresholds *thresholds);

/* The thresholds under which all decisions of a backend stand. */
typedef struct {
  guint32 is_rigid;  /* Something else read the thresholds, so only its own will do. */
  guint32 may_defer; /* The ranges are not those of its own decisions alone. */
  struct {
    guint32 is_bound;
    LtsRange range;
  } slots[LTS_N_SLOTS];
} LtsStanding;

void lts_standing_narrow(LtsStanding *standing, guint slot, LtsRange range);
/* Whether a backend that ran under `before` would do exactly the same under `after`. */
gboolean lts_standing_holds(const LtsStanding *standing, const LtsThresholds *before,
                            const LtsThresholds *after);
