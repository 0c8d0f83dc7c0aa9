/* A summary block has one record for each definition: its flags, its size, and the numbers of the
 * globals that it refers to and calls. */
#include "core/summary/read-records.h"

#include "core/base/i18n.h"
#include "core/formats/bitcodes.h"

enum {
  OLDEST_VERSION = 7,
  FIRST_WITH_HALVED_GUIDS = 11,
};

typedef struct {
  LtsSummaryDraft *draft;
  guint64 version;
  guint32 n_globals;
  GHashTable *profiled; /* From the number of a target that only a profile names, to its value. */
  guint32 *def_of;      /* For each global, its definition's position plus one. */
} Block;

gboolean lts_draft_expect(LtsSummaryDraft *draft, gboolean holds) {
  if (!holds && !draft->failure)
    lts_fail(&draft->failure, LTS_ERROR_INPUT,
             _("the bitcode is truncated or damaged; compile it again"));
  return holds;
}

static guint32 find_value(Block *block, guint64 number) {
  if (number < block->n_globals)
    return block->draft->first_value + (guint32)number;
  gpointer value = NULL;
  lts_draft_expect(block->draft, g_hash_table_lookup_extended(
                                     block->profiled, GSIZE_TO_POINTER(number), NULL, &value));
  return GPOINTER_TO_UINT(value);
}

static LtsEdge *add_edges(Block *block, guint64 count) {
  GArray *edges = block->draft->edges;
  guint first = edges->len;
  g_array_set_size(edges, first + (guint)count);
  return &g_array_index(edges, LtsEdge, first);
}

static void add_refs(Block *block, const guint64 *numbers, guint64 count, LtsEdgeKind kind) {
  LtsEdge *edges = add_edges(block, count);
  for (guint64 i = 0; i < count; i++)
    edges[i] = (LtsEdge){.target = find_value(block, numbers[i]), .kind = (guint16)kind};
}

/* Every definition's record begins with its number and these flags. */
static LtsSummaryDef *add_def(Block *block, const LtsBitEntry *record, LtsKind kind,
                              guint32 min_operands) {
  if (!lts_draft_expect(block->draft, record->n_operands >= min_operands &&
                                          record->operands[0] < block->n_globals))
    return NULL;
  GArray *defs = block->draft->defs;
  guint64 flags = record->operands[1];
  LtsSummaryDef def = {.value = find_value(block, record->operands[0]),
                       .aliasee = LTS_NONE,
                       .flags = (guint32)(flags >> LTS_GV_FLAGS_SHIFT & 15) << LTS_DEF_COMMON_SHIFT,
                       .first_edge = block->draft->edges->len,
                       .kind = (guint8)kind,
                       .linkage = flags & 15,
                       .visibility = flags >> LTS_GV_VISIBILITY_SHIFT & 3};
  g_array_append_val(defs, def);
  block->def_of[record->operands[0]] = defs->len;
  return &g_array_index(defs, LtsSummaryDef, defs->len - 1);
}

static void read_function(Block *block, const LtsBitEntry *record) {
  enum {
    INSTRUCTIONS = 2,
    FLAGS,
    N_REFS,
    N_READ_REFS,
    N_WRITE_REFS,
    REFS
  };
  LtsSummaryDef *def = add_def(block, record, LTS_KIND_FUNCTION, REFS);
  if (!def)
    return;
  const guint64 *operands = record->operands;
  guint64 n_refs = operands[N_REFS];
  guint64 n_reads = operands[N_READ_REFS];
  guint64 n_writes = operands[N_WRITE_REFS];
  if (!lts_draft_expect(block->draft, n_refs <= record->n_operands - REFS && n_reads <= n_refs &&
                                          n_writes <= n_refs - n_reads))
    return;
  def->instructions = (guint32)operands[INSTRUCTIONS];
  def->flags |= operands[FLAGS] & LTS_DEF_FUNCTION_BITS;
  def->n_refs = (guint32)n_refs;

  const guint64 *call = operands + REFS + n_refs;
  guint32 stride = record->code == LTS_FS_FUNCTION ? 1 : 2;
  def->n_calls = (record->n_operands - REFS - def->n_refs) / stride;
  LtsEdge *calls = add_edges(block, def->n_calls);
  for (guint32 i = 0; i < def->n_calls; i++, call += stride)
    calls[i] = (LtsEdge){.target = find_value(block, call[0]),
                         .kind = LTS_EDGE_CALL,
                         .hotness = record->code == LTS_FS_FUNCTION_WITH_HOTNESS ? call[1] & 7 : 0};

  guint64 n_plain = n_refs - n_reads - n_writes;
  add_refs(block, operands + REFS, n_plain, LTS_EDGE_REF);
  add_refs(block, operands + REFS + n_plain, n_reads, LTS_EDGE_REF_READ);
  add_refs(block, operands + REFS + n_plain + n_reads, n_writes, LTS_EDGE_REF_WRITE);
}

/* A vtable's record counts its references, because the slots for devirtualization follow them. */
static void read_variable(Block *block, const LtsBitEntry *record) {
  gboolean counted = record->code == LTS_FS_VTABLE;
  guint32 first_ref = counted ? 4 : 3;
  LtsSummaryDef *def = add_def(block, record, LTS_KIND_VARIABLE, first_ref);
  if (!def)
    return;
  def->flags |= (guint32)(record->operands[2] & 7) << LTS_DEF_VARIABLE_SHIFT;
  def->n_refs = record->n_operands - first_ref;
  if (counted && lts_draft_expect(block->draft, record->operands[3] <= def->n_refs))
    def->n_refs = (guint32)record->operands[3];
  add_refs(block, record->operands + first_ref, def->n_refs, LTS_EDGE_REF);
}

static void read_alias(Block *block, const LtsBitEntry *record) {
  LtsSummaryDef *def = add_def(block, record, LTS_KIND_ALIAS, 3);
  if (def && record->operands[2] < block->n_globals)
    def->aliasee = block->def_of[record->operands[2]] - 1;
}

static void read_profiled_target(Block *block, const LtsBitEntry *record) {
  gboolean halved = block->version >= FIRST_WITH_HALVED_GUIDS;
  if (!lts_draft_expect(block->draft, record->n_operands >= (halved ? 3 : 2)))
    return;
  guint64 guid = halved ? record->operands[1] << 32 | record->operands[2] : record->operands[1];
  LtsValue value = {.guid = guid, .flags = LTS_VALUE_GUID_ONLY};
  g_hash_table_insert(block->profiled, GSIZE_TO_POINTER(record->operands[0]),
                      GUINT_TO_POINTER(block->draft->values->len));
  g_array_append_val(block->draft->values, value);
}

static void read_record(Block *block, const LtsBitEntry *record) {
  guint32 code = record->code;
  guint64 first = record->n_operands ? record->operands[0] : 0;
  if (code == LTS_FS_FUNCTION || code == LTS_FS_FUNCTION_WITH_HOTNESS ||
      code == LTS_FS_FUNCTION_WITH_FREQUENCY)
    read_function(block, record);
  else if (code == LTS_FS_VARIABLE || code == LTS_FS_VTABLE)
    read_variable(block, record);
  else if (code == LTS_FS_ALIAS)
    read_alias(block, record);
  else if (code == LTS_FS_VALUE_GUID)
    read_profiled_target(block, record);
  else if (code == LTS_FS_FLAGS)
    block->draft->header.index_flags |= (guint32)first;
  else if (code == LTS_FS_BLOCK_COUNT)
    block->draft->header.n_blocks += first;
  else if (code >= LTS_FS_FIRST_TYPE_TEST && code <= LTS_FS_LAST_TYPE_TEST)
    block->draft->header.flags |= LTS_SUMMARY_TYPE_TESTS;
}

void lts_draft_read_block(LtsSummaryDraft *draft, const LtsBitEntry *entry) {
  g_auto(LtsBitCursor) cursor = lts_bit_entry_open(entry);
  g_auto(LtsBitEntry) record = {0};
  if (!lts_draft_expect(draft, draft->summarized_parts != draft->n_parts &&
                                   lts_bit_cursor_next(&cursor, &record) == LTS_BIT_RECORD &&
                                   record.code == LTS_FS_VERSION && record.n_operands > 0))
    return;
  draft->summarized_parts = draft->n_parts;

  guint32 n_globals = draft->values->len - draft->first_value;
  g_autoptr(GHashTable) profiled = g_hash_table_new(NULL, NULL);
  g_autofree guint32 *def_of = g_new0(guint32, n_globals);
  Block block = {draft, record.operands[0], n_globals, profiled, def_of};
  if (block.version < OLDEST_VERSION || block.version > LTS_SUMMARY_VERSION)
    lts_fail(&draft->failure, LTS_ERROR_UNSUPPORTED,
             _("it was written by %s, whose summaries LLVM %s cannot stand in for; compile it "
               "with clang 22"),
             draft->text->str + draft->header.producer_at, LTS_LLVM_VERSION);
  for (LtsBitEntryKind kind;
       !draft->failure && (kind = lts_bit_cursor_next(&cursor, &record)) != LTS_BIT_END;)
    if (kind == LTS_BIT_RECORD)
      read_record(&block, &record);
  lts_draft_expect(draft, !cursor.damaged);
}
