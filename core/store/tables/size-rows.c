#include "core/store/tables/size-rows.h"

#include "core/backend/sizes/program-sizes.h"
#include "core/base/i18n.h"
#include "core/store/tables/shares.h"

static gint64 intern_unless_empty(LtsWriter *writer, const char *name) {
  return *name ? lts_intern_name(writer, name) : LTS_SQL_NULL;
}

static void write_input(LtsWriter *writer, gint64 share, GBytes *packed) {
  g_autoptr(LtsSizeRows) input = lts_size_rows_unpack(packed);
  for (guint i = 0; input && i < input->rows->len; i++) {
    const LtsSizeRow *row = &g_array_index(input->rows, LtsSizeRow, i);
    lts_writer_add_row(writer, share, i, intern_unless_empty(writer, row->symbol),
                       (gint64)row->guid, lts_intern_text(writer, row->section), row->kind,
                       (gint64)row->bytes, row->fate, intern_unless_empty(writer, row->twin),
                       (gint64)row->twin_guid);
  }
  lts_writer_flush(writer, "size_rows");
}

gint64 lts_size_rows_write(LtsWriter *writer, LtsCache *cache, LtsHash sizes) {
  gint64 share = LTS_SQL_NULL;
  if (lts_hash_equal(sizes, (LtsHash){0}) ||
      !lts_share_claim(writer->store, LTS_SHARE_SIZED_INPUTS, sizes, NULL, &share))
    return share;
  g_autoptr(GBytes) packed = lts_cache_load_file(cache, sizes);
  g_autoptr(LtsProgramSizes) program = lts_program_sizes_unpack(packed);
  if (!program)
    lts_sql_fail(writer->store, LTS_ERROR_NOT_FOUND,
                 _("the program’s sizes left the cache during the build; build again"));
  for (guint i = 0; program && i < program->inputs->len; i++) {
    const LtsSizedInput *input = &g_array_index(program->inputs, LtsSizedInput, i);
    gint64 part;
    if (lts_share_claim(writer->store, LTS_SHARE_SIZES, input->hash, NULL, &part))
      write_input(writer, part, input->packed);
    lts_sql_run(writer->store, "INSERT INTO sized_inputs VALUES (?, ?, ?, ?)", share, i,
                lts_intern_text(writer, input->name), part);
  }
  return share;
}

void lts_tree_rows_write(LtsWriter *writer, gint64 share, const LtsCodeFacts *facts) {
  if (facts->method == LTS_TREES_MISSING)
    return;
  lts_sql_run(writer->store, "INSERT INTO tree_methods VALUES (?, ?)", share, facts->method);
  gint64 path[LTS_DEEPEST_INLINE + 1] = {0}, function = 0;
  for (guint i = 0; i < facts->nodes->len; i++) {
    const LtsInlineNode *node = &g_array_index(facts->nodes, LtsInlineNode, i);
    if (!lts_sql_expect(writer->store, node->depth <= LTS_DEEPEST_INLINE))
      break;
    gint64 name = lts_intern_name(writer, node->name);
    function = node->depth == 0 ? name : function;
    path[node->depth] = i;
    lts_writer_add_row(writer, share, function, i, path[0],
                       node->depth > 0 ? path[node->depth - 1] : LTS_SQL_NULL, node->depth, name,
                       (gint64)node->guid, node->copies, (gint64)node->bytes,
                       (gint64)node->own_bytes, node->at_link, node->in_vector_loop);
  }
  lts_writer_flush(writer, "tree_rows");
}

void lts_code_rows_write(LtsWriter *writer, gint64 share, GBytes *packed) {
  g_autoptr(LtsCodeFacts) facts = lts_code_facts_unpack(packed);
  if (!facts)
    return;
  for (guint i = 0; i < facts->functions->len; i++) {
    const LtsFunctionCode *code = &g_array_index(facts->functions, LtsFunctionCode, i);
    lts_writer_add_row(writer, share, lts_intern_name(writer, code->name), i, (gint64)code->guid,
                       (gint64)code->stack, (gint64)code->own_locals, (gint64)code->inlined_locals,
                       intern_unless_empty(writer, code->culprit), code->n_vectorized,
                       code->n_scalar);
  }
  lts_writer_flush(writer, "function_rows");
  for (guint i = 0; i < facts->loops->len; i++) {
    const LtsLoop *loop = &g_array_index(facts->loops, LtsLoop, i);
    lts_writer_add_row(writer, share, lts_intern_name(writer, loop->function), i,
                       (gint64)loop->guid, lts_intern_text(writer, loop->file), loop->line,
                       loop->column, loop->width, lts_intern_text(writer, loop->reason),
                       intern_unless_empty(writer, loop->callee));
  }
  lts_writer_flush(writer, "loop_rows");
  lts_tree_rows_write(writer, share, facts);
}
