/* Finds a call again among the decisions of its backend under other settings. */
#include "core/analysis/why/inquiry.h"

static const LtsFrame *get_frame(const GArray *frames, guint32 number) {
  return number && number <= frames->len ? &g_array_index(frames, LtsFrame, number - 1) : NULL;
}

/* A decision, and the frames that it refers to. */
typedef struct {
  const LtsInline *call;
  const GArray *frames;
} Placed;

static gboolean have_same_chain(Placed one, Placed other) {
  const LtsFrame *a = get_frame(one.frames, one.call->through);
  const LtsFrame *b = get_frame(other.frames, other.call->through);
  for (; a && b; a = get_frame(one.frames, a->outer), b = get_frame(other.frames, b->outer))
    if (!g_str_equal(a->function, b->function) || a->line != b->line || a->column != b->column)
      return FALSE;
  return !a && !b;
}

/* Of several decisions, the one that is furthest from being inlined speaks for all. */
static const LtsInline *pick_worse(const LtsInline *known, const LtsInline *other) {
  if (!known || lts_inline_is_done(known) != lts_inline_is_done(other))
    return known && !lts_inline_is_done(known) ? known : other;
  if (known->has_cost != other->has_cost)
    return known->has_cost ? other : known;
  return other->origin.turn > known->origin.turn ? other : known;
}

/* Among the decisions about the same site and chain, the one in the call's position. */
static const LtsInline *find_same(const LtsOutcome *outcome, Placed own, const LtsCall *call) {
  guint ordinal = 0;
  for (guint i = 0; i < outcome->inlines->len; i++) {
    const LtsInline *other = &g_array_index(outcome->inlines, LtsInline, i);
    if (lts_inline_has_same_site(own.call, other) &&
        have_same_chain(own, (Placed){other, outcome->frames}) && ordinal++ == call->alike)
      return other;
  }
  return NULL;
}

/* The decisions about the callee at the call's line and column, in the function of that name. */
static const LtsInline *find_in(const LtsOutcome *outcome, const LtsInline *own,
                                const char *caller) {
  const LtsInline *found = NULL;
  const GArray *lists[] = {outcome->inlines, outcome->unweighed};
  for (gsize list = 0; list < G_N_ELEMENTS(lists); list++)
    for (guint i = 0; i < lists[list]->len; i++) {
      const LtsInline *other = &g_array_index(lists[list], LtsInline, i);
      if (other->callee_guid == own->callee_guid && other->line == own->line &&
          other->column == own->column && (!caller || g_str_equal(other->caller, caller)))
        found = pick_worse(found, other);
    }
  return found;
}

const LtsInline *lts_why_follow_call(const LtsInquiry *inquiry, const LtsOutcome *outcome,
                                     const LtsCall *call) {
  const LtsSymbol *symbols = inquiry->index->symbols;
  if (!call->decision) {
    const LtsInline *found = NULL;
    for (guint i = 0; i < outcome->inlines->len; i++) {
      const LtsInline *other = &g_array_index(outcome->inlines, LtsInline, i);
      if (other->callee_guid == symbols[call->callee].guid &&
          other->caller_guid == symbols[call->caller].guid)
        found = pick_worse(found, other);
    }
    return found;
  }
  Placed own = {&call->decision->call, inquiry->decisions->frames};
  const LtsInline *found = call->decision->is_unweighed ? NULL : find_same(outcome, own, call);
  if (found)
    return found;
  /* A call that came with an inlined function may now be settled inside that function. Without
   * lines, the caller's other calls of the callee could be taken for it, so they do not count. */
  if (own.call->line || !own.call->through)
    found = find_in(outcome, own.call, own.call->caller);
  const LtsFrame *frame = get_frame(own.frames, own.call->through);
  for (const LtsInline *outer = NULL; !found && frame;
       frame = get_frame(own.frames, frame->outer)) {
    const LtsInline *here = find_in(outcome, own.call, frame->function);
    outer = here ? here : outer;
    found = frame->outer ? NULL : outer;
  }
  /* Wherever it is written, it is settled if all calls of the callee are. */
  return found ? found : find_in(outcome, own.call, NULL);
}
