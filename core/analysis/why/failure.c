/* What a failed run adds to an answer. */
#include "core/analysis/why/inquiry.h"

#include "core/engine/dropped.h"

static void explain_dropped(LtsInquiry *inquiry, const LtsDroppedList *list,
                            const LtsDropped *dropped) {
  if (dropped->kind == LTS_DROPPED_IN_ARCHIVE)
    lts_inquiry_add(inquiry, LTS_WHY_LEFT_IN_ARCHIVE, .file = dropped->definer);
  if (dropped->user != LTS_NONE)
    lts_inquiry_add(inquiry, LTS_WHY_MISSED_BY_ASSEMBLY, .symbol = dropped->user,
                    .module = dropped->assembly);
  else
    lts_inquiry_add(inquiry, list->was_read ? LTS_WHY_MISSED_BY_BACKEND : LTS_WHY_MISSED);
  if (dropped->kind != LTS_DROPPED_IN_ARCHIVE)
    lts_inquiry_add(inquiry, LTS_WHY_MARK_USED, LTS_ORIGIN_SOURCE);
  if (!(inquiry->index->symbols[dropped->symbol].flags & LTS_SYMBOL_LOCAL))
    lts_inquiry_add(inquiry, LTS_WHY_LINK_UNDEFINED, LTS_ORIGIN_LINKER, .value = dropped->name);
}

void lts_why_explain_failure(LtsInquiry *inquiry) {
  const LtsRun *run = inquiry->run;
  g_autoptr(LtsDroppedList) list =
      lts_dropped_find(run->link, run->inputs, run->info, inquiry->may_read, inquiry->cancellable);
  for (guint i = 0; i < list->items->len; i++) {
    const LtsDropped *dropped = &g_array_index(list->items, LtsDropped, i);
    if (dropped->symbol == inquiry->request->symbol)
      explain_dropped(inquiry, list, dropped);
  }
  g_autofree char *line = lts_run_info_dup_cause(run->info);
  lts_inquiry_add(inquiry, LTS_WHY_RUN_FAILED, .value = line);
}
