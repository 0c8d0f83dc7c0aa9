#include "core/analysis/sizes/effects.h"

#include "core/base/order.h"

void lts_effect_add_loop(LtsEffect *effect, const GArray *loops, gboolean is_vectorized,
                         GStringChunk *text) {
  const LtsLoop *first = NULL;
  gboolean has_one_place = TRUE, has_one_reason = TRUE;
  for (guint i = 0; i < loops->len; i++) {
    const LtsLoop *loop = &g_array_index(loops, LtsLoop, i);
    if (!g_str_equal(loop->function, effect->function) || (loop->width > 0) != is_vectorized)
      continue;
    first = first ? first : loop;
    has_one_place &= loop->line == first->line && g_str_equal(loop->file, first->file);
    has_one_reason &= g_str_equal(loop->reason, first->reason);
  }
  if (first && has_one_place && first->line > 0) {
    effect->file = g_string_chunk_insert_const(text, first->file);
    effect->line = first->line;
  }
  if (first && has_one_reason && *first->reason)
    effect->reason = g_string_chunk_insert_const(text, first->reason);
}

static guint64 get_growth(const LtsEffect *effect) {
  return MAX(effect->before, effect->after) - MIN(effect->before, effect->after);
}

static int compare_effects(gconstpointer first, gconstpointer second) {
  const LtsEffect *a = first, *b = second;
  return a->kind != b->kind ? LTS_COMPARE(a->kind, b->kind)
                            : LTS_COMPARE(get_growth(b), get_growth(a));
}

void lts_effects_sort(GArray *effects) {
  g_array_sort(effects, compare_effects);
}
