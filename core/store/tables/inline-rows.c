#include "core/store/tables/inline-rows.h"

static gint64 null_unless(gboolean condition, gint64 value) {
  return condition ? value : LTS_SQL_NULL;
}

static void write_decision(LtsWriter *writer, gint64 share, guint position, const LtsInline *call) {
  const LtsThresholdOrigin *origin = &call->origin;
  gboolean is_known = origin->call != LTS_CLASS_UNKNOWN;
  lts_writer_add_row(
      writer, share, lts_intern_name(writer, call->callee), position,
      lts_intern_name(writer, call->caller), (gint64)call->callee_guid, (gint64)call->caller_guid,
      lts_inline_is_done(call), call->verdict, null_unless(call->has_cost, call->cost),
      null_unless(call->has_cost && !is_known, call->threshold),
      lts_intern_text(writer, call->reason), lts_intern_text(writer, call->file),
      null_unless(call->line > 0, call->line), null_unless(call->line > 0, call->column),
      call->is_partial, null_unless(is_known, origin->call),
      null_unless(is_known, origin->bonuses.one_block),
      null_unless(is_known, origin->bonuses.vector),
      null_unless(is_known || origin->last_call, origin->last_call),
      null_unless(is_known, origin->turn), origin->nested, call->ordinal,
      null_unless(call->through > 0, call->through), call->knows_chain, call->end,
      lts_intern_text(writer, call->conflict.attribute),
      lts_intern_text(writer, call->conflict.in_caller),
      lts_intern_text(writer, call->conflict.in_callee), lts_intern_text(writer, call->site));
}

static void write_unweighed(LtsWriter *writer, gint64 share, guint position,
                            const LtsInline *call) {
  lts_writer_add_row(
      writer, share, *call->callee ? lts_intern_name(writer, call->callee) : 0, position,
      lts_intern_name(writer, call->caller), (gint64)call->callee_guid, (gint64)call->caller_guid,
      call->verdict, lts_intern_text(writer, call->file), null_unless(call->line > 0, call->line),
      null_unless(call->line > 0, call->column), null_unless(call->through > 0, call->through),
      call->knows_chain, lts_intern_text(writer, call->conflict.in_caller),
      lts_intern_text(writer, call->conflict.in_callee));
}

void lts_inline_rows_write(LtsWriter *writer, gint64 share, const LtsOutcome *outcome) {
  for (guint i = 0; i < outcome->inlines->len; i++)
    write_decision(writer, share, i, &g_array_index(outcome->inlines, LtsInline, i));
  lts_writer_flush(writer, "inline_rows");
  for (guint i = 0; i < outcome->unweighed->len; i++)
    write_unweighed(writer, share, i, &g_array_index(outcome->unweighed, LtsInline, i));
  lts_writer_flush(writer, "unweighed_rows");
  for (guint i = 0; i < outcome->frames->len; i++) {
    const LtsFrame *frame = &g_array_index(outcome->frames, LtsFrame, i);
    lts_writer_add_row(
        writer, share, i + 1, lts_intern_name(writer, frame->function),
        lts_intern_text(writer, frame->file), null_unless(frame->line > 0, frame->line),
        null_unless(frame->line > 0, frame->column), null_unless(frame->outer > 0, frame->outer));
  }
  lts_writer_flush(writer, "frame_rows");
  for (guint slot = 0; slot < LTS_N_SLOTS; slot++)
    if (outcome->standing.slots[slot].is_bound)
      lts_writer_add_row(writer, share, slot, outcome->standing.slots[slot].range.low,
                         outcome->standing.slots[slot].range.high);
  lts_writer_flush(writer, "standing_rows");
}

void lts_base_rows_write(LtsStore *store, gint64 run, const LtsSettings *settings) {
  LtsThresholds thresholds = lts_thresholds_from_settings(settings);
  for (LtsCallClass call = 1; call < LTS_N_CLASSES; call++) {
    LtsBase base = lts_call_class_pick_base(call, &thresholds);
    LtsKnob own = lts_base_get_knob(base);
    lts_sql_run(store, "INSERT INTO base_rows VALUES (?, ?, ?, ?, ?)", run, call,
                thresholds.values[base], lts_base_get_name(base),
                own == LTS_N_KNOBS ? NULL : lts_knob_get_info(own)->name);
    for (LtsBase other = 0; lts_base_get_knob(other) != LTS_N_KNOBS; other++) {
      LtsRange reach = lts_call_class_get_reach(call, lts_base_get_knob(other), settings);
      lts_sql_run(store, "INSERT INTO base_limit_rows VALUES (?, ?, ?, ?, ?)", run, call,
                  lts_knob_get_info(lts_base_get_knob(other))->name, reach.low, reach.high);
    }
  }
}

void lts_standing_rows_read(LtsStore *store, gint64 run, LtsBackendResult *backends, guint count) {
  static const char select[] =
      "SELECT m.position, o.rigid, o.may_defer, s.slot NOTNULL, s.slot, s.low, s.high"
      " FROM module_rows m"
      " JOIN outcomes o ON o.share = m.outcome LEFT JOIN standing_rows s ON s.share = m.outcome"
      " WHERE m.run = ?";
  LtsRows rows = lts_sql_query(store, select, run);
  guint32 module, is_rigid, may_defer, has_slot, slot;
  for (LtsRange range; lts_rows_next(&rows, &module, &is_rigid, &may_defer, &has_slot, &slot,
                                     &range.low, &range.high) &&
                       lts_sql_expect(store, module < count && slot < LTS_N_SLOTS);) {
    backends[module].standing.is_rigid = is_rigid;
    backends[module].standing.may_defer = may_defer;
    if (has_slot)
      lts_standing_narrow(&backends[module].standing, slot, range);
  }
}
