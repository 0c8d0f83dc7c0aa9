#include "ui/views/code/linking.h"

#include "core/report/code.h"

const LtsCode *lts_code_view_get_code(const LtsCodeView *self, guint i) {
  return lts_code_pane_get_code(&self->panes[i]);
}

LtsCodePane *lts_code_view_find_source(LtsCodeView *self) {
  for (LtsCodePane *pane = self->panes; pane < self->panes + LTS_CODE_VIEW_PANES; pane++)
    if (pane->side && pane->side->pane == LTS_PANE_SOURCE && !pane->side->is_baseline)
      return pane;
  return NULL;
}

LtsSpread lts_code_view_find_spread(const LtsCodeView *self, guint i, guint start) {
  const LtsCode *code = lts_code_view_get_code(self, i);
  return code && self->focus.links
             ? lts_code_find_spread(code, self->focus.links->path, self->focus.line, start)
             : (LtsSpread){.next = LTS_NO_LINE};
}

static void offer_function(LtsCodeView *self, const LtsCode *source, guint line) {
  const LtsScene *scene = lts_view_get_scene(self);
  LtsSymbolId symbol = source ? lts_code_find_function(source, scene->index, line) : LTS_NONE;
  GtkWidget *button = lts_view_get(self, "other");
  gtk_widget_set_visible(button, symbol != LTS_NONE && symbol != source->symbol);
  if (symbol == LTS_NONE)
    return;
  lts_label_printf(gtk_button_get_child(GTK_BUTTON(button)), _("Show %s"),
                   lts_names_get_short(scene->names, symbol));
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "(uuu)", symbol, LTS_NONE, LTS_NONE);
}

void lts_code_view_describe(LtsCodeView *self, const LtsCodePane *pane, guint line) {
  const LtsCode *code = pane ? lts_code_pane_get_code(pane) : NULL;
  gboolean is_source = code && code->pane == LTS_PANE_SOURCE && lts_code_fits_run(code);
  gboolean has_more = FALSE;
  g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++) {
    LtsSpread spread = lts_code_view_find_spread(self, i, 0);
    has_more |= spread.n_stretches > 1;
    if (is_source && lts_code_view_get_code(self, i) &&
        lts_code_view_get_code(self, i)->pane != LTS_PANE_SOURCE)
      g_ptr_array_add(parts, lts_spread_describe(spread, lts_code_view_get_code(self, i)->pane));
  }
  g_autofree char *own =
      code ? lts_line_describe(&code->lines[line], pane->side->query.scene->names, " · ") : NULL;
  if (own && *own)
    g_ptr_array_add(parts, g_steal_pointer(&own));
  if (parts->len == 0 && self->rows)
    g_ptr_array_add(parts, lts_diff_describe(self->rows));
  else if (!code && self->focus.links)
    g_ptr_array_add(parts, g_strdup(_("Click a line to find its code. Right-click a call to "
                                      "inline or keep it.")));
  g_autofree char *text = g_strjoinv(" · ", (GStrv)parts->pdata);
  lts_label_set(lts_view_get(self, "status"), text);
  gtk_widget_set_visible(lts_view_get(self, "footer"), *text || self->focus.links);
  lts_tooltip_set(lts_view_get(self, "next"),
                  self->rows ? _("Next difference (F3)") : _("More of this line’s code (F3)"));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "code.next", self->rows || has_more);
  offer_function(self, is_source && !pane->side->is_baseline ? code : NULL, line + 1);
}

guint lts_code_view_find_counterpart(const LtsCodeView *self, guint i, const LtsCodePlace *place) {
  const LtsCode *code = lts_code_view_get_code(self, i);
  guint line = self->focus.line;
  if (!code || line == 0)
    return LTS_NO_LINE;
  if (code->pane == LTS_PANE_SOURCE)
    return line <= code->n_lines && lts_code_pane_get_link(&self->panes[i], line - 1) ? line - 1
                                                                                      : LTS_NO_LINE;
  guint twin = lts_code_find_twin(code, place);
  return twin != LTS_NO_LINE ? twin : lts_code_view_find_spread(self, i, 0).next;
}

void lts_code_view_link(LtsCodeView *self) {
  const LtsCodePane *source = lts_code_view_find_source(self);
  const LtsCode *codes[LTS_CODE_VIEW_PANES];
  const LtsCodeFile *file = NULL;
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++) {
    codes[i] = lts_code_view_get_code(self, i);
    if (codes[i] && codes[i]->file && (!file || &self->panes[i] == source))
      file = codes[i]->file;
    lts_text_pane_redraw(self->panes[i].widget);
  }
  g_clear_pointer(&self->focus.links, lts_links_free);
  self->focus.links = file ? lts_links_new(file->path, codes, LTS_CODE_VIEW_PANES) : NULL;
}

void lts_code_view_place(LtsCodeView *self, guint i) {
  const LtsCode *code = lts_code_view_get_code(self, i);
  LtsCodePane *pane = &self->panes[i];
  if (!code)
    return;
  guint call = self->wanted.caller == LTS_NONE || pane->side->is_baseline
                   ? LTS_NO_LINE
                   : lts_code_find_call(code, self->wanted.symbol);
  if (call != LTS_NO_LINE && self->focus.line == 0)
    self->focus.line = lts_code_pane_get_link(pane, call);
  if (lts_code_pane_go_to_mark(pane) || lts_text_pane_go_to_change(pane->widget, TRUE))
    return;
  guint line = lts_code_view_find_counterpart(self, i, NULL);
  line = line != LTS_NO_LINE ? line : call;
  lts_text_pane_go_to(pane->widget, line != LTS_NO_LINE ? line : code->first);
}
