/* A cost only grows as LLVM counts, and the threshold only shrinks. So although LLVM gives up at
 * the threshold, it inlines exactly if the whole cost is below the final one, and one weighing to
 * the end gives the base at which the decision turns.
 *
 * The exception is a call through a pointer in the callee that inlining would make direct. LLVM
 * weighs that too, under thresholds of its own, and takes the gain off the cost. The cost then
 * depends on those thresholds, and LLVM may give up before it gets to the gain. For such a call the
 * turning point is found by asking.
 */
#include "app/worker/inline/weighing.h"

/* Many calls of one huge function would take quadratic time. See docs/limits.md. */
#define FIRST_ALLOWANCE 5000000
#define ALLOWANCE_PER_CALL 3000

/* From this base on, no two sets of bonuses give one threshold. */
#define TELLING_BASE 8

LtsScales lts_scales_make(const LtsSettings *settings, LtsStanding *standing) {
  return (LtsScales){settings, lts_thresholds_from_settings(settings), standing, FIRST_ALLOWANCE};
}

static LtsCallClass classify(LtsLlvmTraits traits) {
  if (traits.unreachable || traits.min_size)
    return traits.unreachable ? LTS_CLASS_UNREACHABLE : LTS_CLASS_MIN_SIZE;
  if (!traits.for_size && (traits.hot_call || traits.in_loop))
    return traits.hot_call ? LTS_CLASS_HOT : LTS_CLASS_IN_LOOP;
  return lts_call_class_make(traits.for_size, traits.hinted,
                             traits.cold_call     ? LTS_HEAT_COLD_CALL
                             : traits.hot_callee  ? LTS_HEAT_HOT_CALLEE
                             : traits.cold_callee ? LTS_HEAT_COLD_CALLEE
                                                  : LTS_HEAT_NONE);
}

static void add_nested(LtsLlvmTraits traits, void *classes) {
  *(guint32 *)classes |= 1U << classify(traits);
}

/* The thresholds that give the class that base. FALSE if no knob gets it there. */
static gboolean aim(const LtsScales *scales, LtsCallClass call, gint32 base,
                    LtsThresholds *thresholds) {
  LtsSettings settings = *scales->settings;
  gboolean reached = lts_call_class_aim(call, base, &settings);
  *thresholds = lts_thresholds_from_settings(&settings);
  return reached;
}

static LtsLlvmCost weigh_under(LtsLlvmCall *call, const LtsThresholds *thresholds, gboolean whole) {
  const gint32 *values = thresholds->values;
  LtsLlvmParams params = {values[LTS_BASE_ORDINARY],    values[LTS_BASE_HINTED],
                          values[LTS_BASE_COLD_CALLEE], values[LTS_BASE_HOT_CALL],
                          values[LTS_BASE_COLD_CALL],   values[LTS_BASE_FOR_SIZE],
                          values[LTS_BASE_FOR_MIN_SIZE]};
  return lts_llvm_weigh(call, &params, whole);
}

/* FALSE if the threshold is not what the class and the knobs make it. */
static gboolean find_bonuses(const LtsScales *scales, LtsLlvmCall *call, LtsWeighing *weighing) {
  static const LtsBonuses all[] = {{0, 0}, {50, 0}, {0, 75}, {50, 75}, {0, 150}, {50, 150}};
  LtsThresholdOrigin *origin = &weighing->origin;
  gint32 base = lts_call_class_get_base(origin->call, &scales->thresholds);
  gboolean has_bonuses = lts_call_class_has_bonuses(origin->call);
  gint32 telling = base, threshold = weighing->cost.threshold;
  LtsThresholds other;
  if (has_bonuses && base < TELLING_BASE && aim(scales, origin->call, TELLING_BASE, &other)) {
    telling = TELLING_BASE;
    threshold = weigh_under(call, &other, TRUE).threshold;
  }
  for (gsize i = 0; i < (has_bonuses ? G_N_ELEMENTS(all) : 1); i++) {
    origin->bonuses = all[i];
    if (lts_bonuses_add(all[i], telling) == threshold &&
        lts_bonuses_add(all[i], base) == weighing->cost.threshold)
      return TRUE;
  }
  return FALSE;
}

static gboolean keeps_nested(const LtsScales *scales, const LtsThresholdOrigin *origin,
                             gint32 base) {
  LtsThresholds other;
  gboolean keeps = aim(scales, origin->call, base, &other);
  for (LtsCallClass inner = 0; inner < LTS_N_CLASSES; inner++)
    keeps &= !(origin->nested >> inner & 1) ||
             lts_slot_get_base(LTS_NESTED_SLOT(inner), &other) ==
                 lts_slot_get_base(LTS_NESTED_SLOT(inner), &scales->thresholds);
  return keeps;
}

static gboolean inlines_at(const LtsScales *scales, LtsLlvmCall *call, LtsCallClass class,
                           gint32 base) {
  LtsThresholds other;
  return aim(scales, class, base, &other) && weigh_under(call, &other, FALSE).inlines;
}

/* The whole cost rules out any base below `turn`. This raises it to where LLVM does inline.
 * Returns whether the answers on both sides of it were about one and the same cost. */
static gboolean search_turn(const LtsScales *scales, LtsLlvmCall *call, LtsWeighing *weighing) {
  LtsThresholdOrigin *origin = &weighing->origin;
  gint32 base = lts_call_class_get_base(origin->call, &scales->thresholds);
  gint32 least = origin->turn;
  gint32 refused = weighing->inlines ? least - 1 : MAX(least - 1, base);
  gint32 inlined = refused + 1;
  for (gint32 step = 1; !(weighing->inlines && inlined >= base); step *= 2) {
    if (inlined > LTS_HIGHEST_BASE)
      return FALSE;
    if (inlines_at(scales, call, origin->call, inlined))
      break;
    refused = inlined;
    inlined += step;
  }
  inlined = weighing->inlines ? MIN(inlined, base) : inlined;
  while (inlined - refused > 1) {
    gint32 middle = refused + (inlined - refused) / 2;
    *(inlines_at(scales, call, origin->call, middle) ? &inlined : &refused) = middle;
  }
  origin->turn = inlined;
  return keeps_nested(scales, origin, inlined) &&
         (refused < least || keeps_nested(scales, origin, refused));
}

static void pin(LtsScales *scales, guint slot) {
  gint32 base = lts_slot_get_base(slot, &scales->thresholds);
  lts_standing_narrow(scales->standing, slot, (LtsRange){base, base});
}

/* The bases of its class under which a decision by cost stands. */
static LtsRange find_range(const LtsScales *scales, LtsLlvmCall *call, LtsWeighing *weighing) {
  LtsThresholdOrigin *origin = &weighing->origin;
  gint32 base = lts_call_class_get_base(origin->call, &scales->thresholds);
  LtsRange only = {base, base};
  if (origin->nested || !lts_base_is_tame(base))
    weighing->inlines = lts_llvm_weigh(call, NULL, FALSE).inlines;
  if (!find_bonuses(scales, call, weighing)) {
    scales->standing->is_rigid = TRUE;
    origin->call = LTS_CLASS_UNKNOWN;
    return only;
  }
  origin->turn = lts_bonuses_find_base(origin->bonuses, weighing->cost.cost);
  if (!lts_base_is_tame(base) || (origin->nested && !search_turn(scales, call, weighing)))
    return only;
  return weighing->inlines ? (LtsRange){origin->turn, G_MAXINT32} : (LtsRange){0, origin->turn - 1};
}

static LtsWeighing weigh_alone(LtsScales *scales, LtsLlvmCall *call) {
  gboolean whole = scales->allowance > 0;
  LtsWeighing weighing = {lts_llvm_weigh(call, NULL, whole)};
  const LtsLlvmCost *cost = &weighing.cost;
  scales->allowance += ALLOWANCE_PER_CALL - (cost->inlines ? 0 : MAX(cost->cost, 0));
  weighing.inlines = cost->inlines;
  weighing.is_partial = !whole && !cost->inlines && cost->has_cost;
  weighing.origin.last_call = cost->last_call_bonus;
  if (!whole && !cost->inlines) {
    scales->standing->is_rigid = TRUE;
    return weighing;
  }
  if (!cost->has_cost && !cost->by_benefit)
    return weighing;
  LtsLlvmTraits traits = lts_llvm_get_traits(call);
  LtsCallClass class = classify(traits);
  lts_llvm_list_nested(call, add_nested, &weighing.origin.nested);
  for (LtsCallClass inner = 0; inner < LTS_N_CLASSES; inner++)
    if (weighing.origin.nested >> inner & 1)
      pin(scales, LTS_NESTED_SLOT(inner));
  /* A hot call's benefit is estimated, and can overrule its cost, unless its threshold is 0. */
  if (traits.hot_call && lts_call_class_get_base(class, &scales->thresholds) == 0)
    pin(scales, class);
  else if (cost->by_benefit)
    lts_standing_narrow(scales->standing, class, (LtsRange){1, G_MAXINT32});
  if (cost->has_cost) {
    weighing.origin.call = class;
    lts_standing_narrow(scales->standing, class, find_range(scales, call, &weighing));
  }
  return weighing;
}

typedef struct {
  LtsScales *scales;
  gint32 inner_cost;
} Deferral;

/* Of an outer call, LLVM asks whether it would be inlined, and whether it still would be with the
 * inner cost added. Both answers have to stay. */
static void bind_outer(LtsLlvmCall *call, void *data) {
  const Deferral *deferral = data;
  LtsScales *scales = deferral->scales;
  LtsWeighing outer = weigh_alone(scales, call);
  const LtsThresholdOrigin *origin = &outer.origin;
  if (!origin->call || !outer.inlines)
    return;
  gint64 both = (gint64)outer.cost.cost + deferral->inner_cost - 1;
  gint32 turn = lts_bonuses_find_base(origin->bonuses, (gint32)MIN(both, G_MAXINT32));
  lts_standing_narrow(scales->standing, origin->call,
                      outer.cost.threshold > both ? (LtsRange){turn, G_MAXINT32}
                                                  : (LtsRange){0, turn - 1});
}

LtsWeighing lts_scales_weigh(LtsScales *scales, LtsLlvmCall *call) {
  LtsWeighing weighing = weigh_alone(scales, call);
  if (!lts_llvm_may_defer(call))
    return weighing;
  scales->standing->may_defer = TRUE;
  if (weighing.inlines && weighing.cost.cost > 0)
    lts_llvm_list_outer(call, bind_outer, &(Deferral){scales, weighing.cost.cost});
  return weighing;
}
