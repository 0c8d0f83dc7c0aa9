/* Packed, an outcome is a header, its inline decisions, its emitted symbols, and their text. */
#include "core/backend/workers/outcome.h"

#include "core/backend/workers/result.h"
#include "core/base/i18n.h"

#include <string.h>

typedef struct {
  guint64 text_bytes;
  guint64 data_bytes;
  guint64 bss_bytes;
  guint32 n_inlines;
  guint32 n_emitted;
} Header;

typedef struct {
  guint64 caller_guid;
  guint64 callee_guid;
  guint32 caller; /* These four are offsets into the text. */
  guint32 callee;
  guint32 reason;
  guint32 file;
  guint32 line;
  guint32 column;
  gint32 cost;
  gint32 threshold;
  guint32 has_cost;
  guint32 verdict;
} PackedInline;

typedef struct {
  guint64 guid;
  guint64 bytes;
  guint32 name;
  guint32 is_function;
} PackedEmitted;

typedef struct {
  GString *text;
  GHashTable *offsets;
} Pool;

LtsOutcome *lts_outcome_new(void) {
  LtsOutcome *outcome = g_new0(LtsOutcome, 1);
  outcome->inlines = g_array_new(FALSE, FALSE, sizeof(LtsInline));
  outcome->emitted = g_array_new(FALSE, FALSE, sizeof(LtsEmitted));
  outcome->text = g_string_chunk_new(4096);
  return outcome;
}

void lts_outcome_free(LtsOutcome *outcome) {
  g_array_unref(outcome->inlines);
  g_array_unref(outcome->emitted);
  g_string_chunk_free(outcome->text);
  g_free(outcome);
}

static guint32 add_text(Pool *pool, const char *text) {
  gpointer offset;
  if (!g_hash_table_lookup_extended(pool->offsets, text, NULL, &offset)) {
    offset = GSIZE_TO_POINTER(pool->text->len);
    g_hash_table_insert(pool->offsets, (gpointer)text, offset);
    g_string_append_len(pool->text, text, (gssize)strlen(text) + 1);
  }
  return GPOINTER_TO_UINT(offset);
}

GBytes *lts_outcome_pack(const LtsOutcome *outcome) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GHashTable) offsets = g_hash_table_new(g_str_hash, g_str_equal);
  Pool pool = {text, offsets};
  add_text(&pool, "");
  GByteArray *packed = g_byte_array_new();
  Header header = {outcome->text_bytes, outcome->data_bytes, outcome->bss_bytes,
                   outcome->inlines->len, outcome->emitted->len};
  g_byte_array_append(packed, (const guint8 *)&header, sizeof header);
  for (guint i = 0; i < header.n_inlines; i++) {
    const LtsInline *from = &g_array_index(outcome->inlines, LtsInline, i);
    PackedInline to = {from->caller_guid,
                       from->callee_guid,
                       .line = from->line,
                       .column = from->column,
                       .cost = from->cost,
                       .threshold = from->threshold,
                       .has_cost = !!from->has_cost,
                       .verdict = from->verdict};
    to.caller = add_text(&pool, from->caller);
    to.callee = add_text(&pool, from->callee);
    to.reason = add_text(&pool, from->reason);
    to.file = add_text(&pool, from->file);
    g_byte_array_append(packed, (const guint8 *)&to, sizeof to);
  }
  for (guint i = 0; i < header.n_emitted; i++) {
    const LtsEmitted *from = &g_array_index(outcome->emitted, LtsEmitted, i);
    PackedEmitted to = {from->guid, from->bytes, add_text(&pool, from->name), !!from->is_function};
    g_byte_array_append(packed, (const guint8 *)&to, sizeof to);
  }
  g_byte_array_append(packed, (const guint8 *)text->str, (guint)text->len);
  return g_byte_array_free_to_bytes(packed);
}

LtsOutcome *lts_outcome_unpack(GBytes *packed, GError **error) {
  gsize size;
  const char *next = g_bytes_get_data(packed, &size);
  Header header = {0};
  if (size >= sizeof header)
    memcpy(&header, next, sizeof header);
  gsize text_start = sizeof header + header.n_inlines * sizeof(PackedInline) +
                     header.n_emitted * sizeof(PackedEmitted);
  if (text_start >= size) {
    lts_fail(error, LTS_ERROR_INPUT, _("a backend's recorded decisions are damaged"));
    return NULL;
  }
  LtsOutcome *outcome = lts_outcome_new();
  outcome->text_bytes = header.text_bytes;
  outcome->data_bytes = header.data_bytes;
  outcome->bss_bytes = header.bss_bytes;
  gsize last = size - text_start;
  const char *text = g_string_chunk_insert_len(outcome->text, next + text_start, (gssize)last);
  next += sizeof header;
  for (guint i = 0; i < header.n_inlines; i++, next += sizeof(PackedInline)) {
    PackedInline from;
    memcpy(&from, next, sizeof from);
    LtsInline to = {.caller_guid = from.caller_guid,
                    .callee_guid = from.callee_guid,
                    .caller = text + MIN(from.caller, last),
                    .callee = text + MIN(from.callee, last),
                    .reason = text + MIN(from.reason, last),
                    .file = text + MIN(from.file, last),
                    .line = from.line,
                    .column = from.column,
                    .cost = from.cost,
                    .threshold = from.threshold,
                    .has_cost = from.has_cost != 0,
                    .verdict = MIN(from.verdict, LTS_INLINE_FAILED)};
    g_array_append_val(outcome->inlines, to);
  }
  for (guint i = 0; i < header.n_emitted; i++, next += sizeof(PackedEmitted)) {
    PackedEmitted from;
    memcpy(&from, next, sizeof from);
    LtsEmitted to = {from.guid, text + MIN(from.name, last), from.bytes, from.is_function != 0};
    g_array_append_val(outcome->emitted, to);
  }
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

const char *lts_step_get_name(LtsStep step) {
  static const char *const names[] = {"import", "optimize", "codegen"};
  return names[step];
}
