#include "core/backend/workers/outcome.h"

#include "core/base/codec.h"
#include "core/base/error.h"
#include "core/base/i18n.h"

static const LtsSchema inline_schema = LTS_SCHEMA(
    LtsInline, LTS_MEMBER(LtsInline, caller_guid), LTS_MEMBER(LtsInline, callee_guid),
    LTS_MEMBER(LtsInline, caller), LTS_MEMBER(LtsInline, callee), LTS_MEMBER(LtsInline, reason),
    LTS_MEMBER(LtsInline, file), LTS_MEMBER(LtsInline, line), LTS_MEMBER(LtsInline, column),
    LTS_MEMBER(LtsInline, cost), LTS_MEMBER(LtsInline, threshold), LTS_MEMBER(LtsInline, has_cost),
    LTS_MEMBER(LtsInline, verdict));

static const LtsSchema emitted_schema =
    LTS_SCHEMA(LtsEmitted, LTS_MEMBER(LtsEmitted, guid), LTS_MEMBER(LtsEmitted, name),
               LTS_MEMBER(LtsEmitted, bytes), LTS_MEMBER(LtsEmitted, is_function));

static const LtsSchema schema =
    LTS_SCHEMA(LtsOutcome, LTS_MEMBER_ARRAY(LtsOutcome, inlines, LtsInline, &inline_schema),
               LTS_MEMBER_ARRAY(LtsOutcome, emitted, LtsEmitted, &emitted_schema),
               LTS_MEMBER(LtsOutcome, text_bytes), LTS_MEMBER(LtsOutcome, data_bytes),
               LTS_MEMBER(LtsOutcome, bss_bytes));

LtsOutcome *lts_outcome_new(void) {
  LtsOutcome *outcome = g_new0(LtsOutcome, 1);
  outcome->inlines = g_array_new(FALSE, FALSE, sizeof(LtsInline));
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
  g_array_unref(outcome->emitted);
  g_string_chunk_free(outcome->text);
  g_free(outcome);
}

GBytes *lts_outcome_pack(const LtsOutcome *outcome) {
  return lts_encode(&schema, outcome);
}

LtsOutcome *lts_outcome_unpack(GBytes *packed, GError **error) {
  LtsOutcome *outcome = lts_decode(&schema, packed);
  if (!outcome)
    lts_fail(error, LTS_ERROR_INPUT, _("a backend's recorded decisions are damaged"));
  return outcome;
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
  };
  return names[verdict];
}
