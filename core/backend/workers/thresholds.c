#include "core/backend/workers/thresholds.h"

/* LLVM's InlineConstants, and the default of -locally-hot-callsite-threshold. */
#define FOR_SIZE 50
#define FOR_MIN_SIZE 5
#define NESTED 100
#define IN_LOOP 525

static const struct {
  const char *name;
  LtsKnob knob;
} bases[] = {
    [LTS_BASE_ORDINARY] = {"ordinary", LTS_KNOB_INLINE_THRESHOLD},
    [LTS_BASE_HINTED] = {"hinted", LTS_KNOB_INLINEHINT_THRESHOLD},
    [LTS_BASE_COLD_CALLEE] = {"cold callee", LTS_KNOB_INLINECOLD_THRESHOLD},
    [LTS_BASE_HOT_CALL] = {"hot call", LTS_KNOB_HOT_CALLSITE_THRESHOLD},
    [LTS_BASE_COLD_CALL] = {"cold call", LTS_KNOB_INLINE_COLD_CALLSITE_THRESHOLD},
    [LTS_BASE_FOR_SIZE] = {"optsize", LTS_N_KNOBS},
    [LTS_BASE_FOR_MIN_SIZE] = {"minsize", LTS_N_KNOBS},
    [LTS_BASE_IN_LOOP] = {"locally hot", LTS_N_KNOBS},
    [LTS_BASE_UNREACHABLE] = {"unreachable", LTS_N_KNOBS},
};

LtsKnob lts_base_get_knob(LtsBase base) {
  return bases[base].knob;
}

const char *lts_base_get_name(LtsBase base) {
  return bases[base].name;
}

LtsThresholds lts_thresholds_from_settings(const LtsSettings *settings) {
  LtsThresholds thresholds = {{[LTS_BASE_FOR_SIZE] = FOR_SIZE,
                               [LTS_BASE_FOR_MIN_SIZE] = FOR_MIN_SIZE,
                               [LTS_BASE_IN_LOOP] = IN_LOOP}};
  gint32 *values = thresholds.values;
  values[LTS_BASE_ORDINARY] = lts_settings_get_inline_threshold(settings);
  for (LtsBase base = LTS_BASE_HINTED; base <= LTS_BASE_COLD_CALL; base++)
    values[base] = (gint32)lts_settings_get(settings, bases[base].knob);
  /* Setting inline-threshold, to any value, lifts these caps. */
  if (settings->is_set[LTS_KNOB_INLINE_THRESHOLD]) {
    values[LTS_BASE_FOR_SIZE] = values[LTS_BASE_FOR_MIN_SIZE] = G_MAXINT32;
    if (!settings->is_set[LTS_KNOB_INLINECOLD_THRESHOLD])
      values[LTS_BASE_COLD_CALLEE] = G_MAXINT32;
  }
  return thresholds;
}

gboolean lts_thresholds_equal(const LtsThresholds *a, const LtsThresholds *b) {
  return memcmp(a, b, sizeof *a) == 0;
}

LtsThresholds lts_thresholds_nest(const LtsThresholds *thresholds) {
  LtsThresholds nested = *thresholds;
  nested.values[LTS_BASE_ORDINARY] = NESTED;
  return nested;
}

#define HINTED_BIT LTS_N_HEATS
#define FOR_SIZE_BIT (2 * LTS_N_HEATS)

LtsCallClass lts_call_class_make(gboolean for_size, gboolean hinted, LtsHeat heat) {
  return LTS_CLASS_PLAIN + heat + (hinted ? HINTED_BIT : 0) + (for_size ? FOR_SIZE_BIT : 0);
}

static gboolean has_bit(LtsCallClass call, guint bit) {
  return call >= LTS_CLASS_PLAIN && ((call - LTS_CLASS_PLAIN) & bit);
}

LtsHeat lts_call_class_get_heat(LtsCallClass call) {
  return call < LTS_CLASS_PLAIN ? LTS_HEAT_NONE : (call - LTS_CLASS_PLAIN) % LTS_N_HEATS;
}

gboolean lts_call_class_has_bonuses(LtsCallClass call) {
  LtsHeat heat = lts_call_class_get_heat(call);
  return call > LTS_CLASS_MIN_SIZE && heat != LTS_HEAT_COLD_CALL && heat != LTS_HEAT_COLD_CALLEE;
}

LtsBase lts_call_class_pick_base(LtsCallClass call, const LtsThresholds *thresholds) {
  if (call == LTS_CLASS_UNREACHABLE)
    return LTS_BASE_UNREACHABLE;
  if (call == LTS_CLASS_HOT || call == LTS_CLASS_IN_LOOP)
    return call == LTS_CLASS_HOT ? LTS_BASE_HOT_CALL : LTS_BASE_IN_LOOP;
  LtsHeat heat = lts_call_class_get_heat(call);
  const struct {
    gboolean applies;
    LtsBase base;
  } steps[] = {
      {call == LTS_CLASS_MIN_SIZE, LTS_BASE_FOR_MIN_SIZE},
      {has_bit(call, FOR_SIZE_BIT), LTS_BASE_FOR_SIZE},
      {has_bit(call, HINTED_BIT) || heat == LTS_HEAT_HOT_CALLEE, LTS_BASE_HINTED},
      {heat == LTS_HEAT_COLD_CALL, LTS_BASE_COLD_CALL},
      {heat == LTS_HEAT_COLD_CALLEE, LTS_BASE_COLD_CALLEE},
  };
  LtsBase picked = LTS_BASE_ORDINARY;
  for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
    gint32 now = thresholds->values[picked], other = thresholds->values[steps[i].base];
    /* The hint is a floor, and all others are caps. */
    if (steps[i].applies && (steps[i].base == LTS_BASE_HINTED ? other > now : other < now))
      picked = steps[i].base;
  }
  return picked;
}

gboolean lts_call_class_aim(LtsCallClass call, gint32 base, LtsSettings *settings) {
  /* Each round moves the knob that stands in the way, so none is moved twice. */
  for (guint round = 0; round < LTS_N_BASES; round++) {
    LtsThresholds thresholds = lts_thresholds_from_settings(settings);
    LtsBase picked = lts_call_class_pick_base(call, &thresholds);
    if (thresholds.values[picked] == base)
      return TRUE;
    if (picked == LTS_BASE_IN_LOOP || picked == LTS_BASE_UNREACHABLE)
      return FALSE;
    lts_settings_set(settings, bases[picked < LTS_BASE_FOR_SIZE ? picked : LTS_BASE_ORDINARY].knob,
                     base);
  }
  return FALSE;
}

gint64 lts_bonuses_add(LtsBonuses bonuses, gint64 base) {
  /* LLVM grants the whole vector bonus, and then takes back all of it, half or none. */
  gint64 vector = base * 150 / 100;
  return base + base * bonuses.one_block / 100 +
         (bonuses.vector == 75 ? vector - vector / 2
          : bonuses.vector     ? vector
                               : 0);
}

gint32 lts_bonuses_find_base(LtsBonuses bonuses, gint32 cost) {
  gint64 base = MAX((gint64)cost * 100 / (100 + bonuses.one_block + bonuses.vector) - 1, 0);
  while (lts_bonuses_add(bonuses, base) <= cost)
    base++;
  return (gint32)MIN(base, G_MAXINT32);
}

static gint32 get_base_with(LtsCallClass call, LtsSettings settings, LtsKnob knob, gint32 value) {
  lts_settings_set(&settings, knob, value);
  LtsThresholds thresholds = lts_thresholds_from_settings(&settings);
  return lts_call_class_get_base(call, &thresholds);
}

LtsRange lts_call_class_get_reach(LtsCallClass call, LtsKnob knob, const LtsSettings *settings) {
  return (LtsRange){get_base_with(call, *settings, knob, 0),
                    get_base_with(call, *settings, knob, G_MAXINT32)};
}

gint32 lts_slot_get_base(guint slot, const LtsThresholds *thresholds) {
  LtsThresholds own = slot < LTS_N_CLASSES ? *thresholds : lts_thresholds_nest(thresholds);
  return lts_call_class_get_base(slot % LTS_N_CLASSES, &own);
}

void lts_standing_narrow(LtsStanding *standing, guint slot, LtsRange range) {
  LtsRange *kept = &standing->slots[slot].range;
  *kept = standing->slots[slot].is_bound
              ? (LtsRange){MAX(kept->low, range.low), MIN(kept->high, range.high)}
              : range;
  standing->slots[slot].is_bound = TRUE;
}

gboolean lts_standing_holds(const LtsStanding *standing, const LtsThresholds *before,
                            const LtsThresholds *after) {
  if (lts_thresholds_equal(before, after))
    return TRUE;
  if (standing->is_rigid)
    return FALSE;
  for (guint slot = 0; slot < LTS_N_SLOTS; slot++) {
    gint32 old = lts_slot_get_base(slot, before), new = lts_slot_get_base(slot, after);
    LtsRange range = standing->slots[slot].range;
    gboolean is_outside = standing->slots[slot].is_bound && (new < range.low || new > range.high);
    /* Below zero, LLVM can even inline a call before it has found what forbids that. */
    if (old != new && (is_outside || !lts_base_is_tame(old) || !lts_base_is_tame(new)))
      return FALSE;
  }
  return TRUE;
}
