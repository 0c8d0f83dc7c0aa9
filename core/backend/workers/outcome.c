#include "core/backend/workers/outcome.h"

#include "core/base/codec.h"
#include "core/base/error.h"
#include "core/base/i18n.h"

static const LtsSchema conflict_schema =
    LTS_SCHEMA(LtsConflict, LTS_MEMBER(LtsConflict, attribute), LTS_MEMBER(LtsConflict, in_caller),
               LTS_MEMBER(LtsConflict, in_callee));

static const LtsSchema frame_schema = LTS_SCHEMA(
    LtsFrame, LTS_MEMBER(LtsFrame, function), LTS_MEMBER(LtsFrame, file),
    LTS_MEMBER(LtsFrame, line), LTS_MEMBER(LtsFrame, column), LTS_MEMBER(LtsFrame, outer));

static const LtsSchema inline_schema = LTS_SCHEMA(
    LtsInline, LTS_MEMBER(LtsInline, caller_guid), LTS_MEMBER(LtsInline, callee_guid),
    LTS_MEMBER(LtsInline, caller), LTS_MEMBER(LtsInline, callee), LTS_MEMBER(LtsInline, reason),
    LTS_MEMBER(LtsInline, file), LTS_MEMBER(LtsInline, line), LTS_MEMBER(LtsInline, column),
    LTS_MEMBER(LtsInline, cost), LTS_MEMBER(LtsInline, threshold), LTS_MEMBER(LtsInline, has_cost),
    LTS_MEMBER(LtsInline, verdict), LTS_MEMBER(LtsInline, is_partial),
    LTS_MEMBER(LtsInline, origin), LTS_MEMBER(LtsInline, ordinal), LTS_MEMBER(LtsInline, through),
    LTS_MEMBER(LtsInline, knows_chain), LTS_MEMBER(LtsInline, end),
    LTS_MEMBER_STRUCT(LtsInline, conflict, &conflict_schema), LTS_MEMBER(LtsInline, site));

static const LtsSchema emitted_schema =
    LTS_SCHEMA(LtsEmitted, LTS_MEMBER(LtsEmitted, guid), LTS_MEMBER(LtsEmitted, name),
               LTS_MEMBER(LtsEmitted, bytes), LTS_MEMBER(LtsEmitted, is_function));

static const LtsSchema schema = LTS_SCHEMA(
    LtsOutcome, LTS_MEMBER_ARRAY(LtsOutcome, inlines, LtsInline, &inline_schema),
    LTS_MEMBER_ARRAY(LtsOutcome, unweighed, LtsInline, &inline_schema),
    LTS_MEMBER_ARRAY(LtsOutcome, frames, LtsFrame, &frame_schema), LTS_MEMBER(LtsOutcome, standing),
    LTS_MEMBER_ARRAY(LtsOutcome, emitted, LtsEmitted, &emitted_schema),
    LTS_MEMBER(LtsOutcome, text_bytes), LTS_MEMBER(LtsOutcome, data_bytes),
    LTS_MEMBER(LtsOutcome, bss_bytes), LTS_MEMBER(LtsOutcome, code));

LtsOutcome *lts_outcome_new(void) {
  LtsOutcome *outcome = g_new0(LtsOutcome, 1);
  outcome->inlines = g_array_new(FALSE, FALSE, sizeof(LtsInline));
  outcome->unweighed = g_array_new(FALSE, FALSE, sizeof(LtsInline));
  outcome->frames = g_array_new(FALSE, FALSE, sizeof(LtsFrame));
  outcome->emitted = g_array_new(FALSE, FALSE, sizeof(LtsEmitted));
  outcome->text = g_string_chunk_new(4096);
  return outcome;
}

void lts_outcome_free(LtsOutcome *outcome) {
  if (!outcome->text) {
    lts_decoded_free(outcome);
    return;
  }
  g_array_unref(outcome->inlines);
  g_array_unref(outcome->unweighed);
  g_array_unref(outcome->frames);
  g_array_unref(outcome->emitted);
  g_string_chunk_free(outcome->text);
  g_free(outcome);
}

GBytes *lts_outcome_pack(const LtsOutcome *outcome) {
  return lts_encode(&schema, outcome);
}

LtsOutcome *lts_outcome_unpack(GBytes *packed, const LtsThresholds *thresholds, GError **error) {
  LtsOutcome *outcome = lts_decode(&schema, packed);
  if (!outcome)
    lts_fail(error, LTS_ERROR_INPUT, _("a backend's recorded decisions are damaged"));
  for (guint i = 0; outcome && i < outcome->inlines->len; i++)
    lts_inline_settle(&g_array_index(outcome->inlines, LtsInline, i), thresholds);
  return outcome;
}

void lts_inline_settle(LtsInline *decision, const LtsThresholds *thresholds) {
  const LtsThresholdOrigin *origin = &decision->origin;
  if (origin->call)
    decision->threshold =
        (gint32)lts_bonuses_add(origin->bonuses, lts_call_class_get_base(origin->call, thresholds));
}

gboolean lts_inline_has_same_pair(gconstpointer first, gconstpointer second) {
  const LtsInline *a = first, *b = second;
  return a->caller_guid == b->caller_guid && a->callee_guid == b->callee_guid;
}

guint lts_inline_hash_pair(gconstpointer decision) {
  const LtsInline *call = decision;
  return (guint)(call->caller_guid * 31 + call->callee_guid);
}

gboolean lts_inline_has_same_site(gconstpointer first, gconstpointer second) {
  const LtsInline *a = first, *b = second;
  return lts_inline_has_same_pair(a, b) && a->line == b->line && a->column == b->column;
}

guint lts_inline_hash_site(gconstpointer decision) {
  const LtsInline *call = decision;
  return lts_inline_hash_pair(call) + call->line * 257 + call->column;
}

const char *lts_inline_verdict_get_name(LtsInlineVerdict verdict) {
  static const char *const names[] = {
      [LTS_INLINE_DONE] = N_("inlined"),
      [LTS_INLINE_ALWAYS] = N_("always"),
      [LTS_INLINE_TOO_COSTLY] = N_("too costly"),
      [LTS_INLINE_NEVER] = N_("never"),
      [LTS_INLINE_NO_DEFINITION] = N_("no definition"),
      [LTS_INLINE_DEFERRED] = N_("deferred"),
      [LTS_INLINE_FAILED] = N_("failed"),
      [LTS_INLINE_OTHER_TYPE] = N_("other type"),
      [LTS_INLINE_INDIRECT] = N_("indirect"),
      [LTS_INLINE_UNSEEN] = N_("not considered"),
  };
  return names[verdict];
}
