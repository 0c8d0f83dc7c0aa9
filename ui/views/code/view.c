/* The selected function as source, IR and assembly, in panes that are linked by their source lines;
 * or as an aligned diff of two runs, or of two stages of IR. Of a selected call it shows the
 * caller. The source comes first, since the other panes may have to be compiled. */
#include "core/report/code.h"
#include "ui/views/code/calls.h"
#include "ui/views/code/linking.h"
#include "ui/views/views.h"
#include "ui/widgets/split.h"

/* The entries of the second drop-down. The third has no baseline. */
enum {
  BESIDE_NOTHING,
  BESIDE_BASELINE,
  BESIDE_PANES,
};

typedef struct {
  LtsCodeSide sides[LTS_CODE_VIEW_PANES];
  gboolean is_diff; /* Of the first two. */
  GArray *rows;
} Load;

/* Source without debug info gives its room to the other panes, and leaves a notice. */
static void share_room(LtsCodeView *self) {
  const LtsCodePane *source = lts_code_view_find_source(self);
  const LtsCode *code = source ? source->side->code : NULL;
  gboolean is_used[LTS_CODE_VIEW_PANES];
  guint n_used = 0;
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++)
    n_used += is_used[i] = self->panes[i].side || self->panes[i].is_waiting;
  const LtsCodeSide *second = self->panes[1].side, *third = self->panes[2].side;
  /* Where no code is left, one pane is enough to say so. */
  if (second && third && second->pane >= LTS_PANE_IR && third->pane >= LTS_PANE_IR &&
      second->code && third->code && second->code->n_lines + third->code->n_lines == 0)
    is_used[1] = FALSE;
  gboolean yields = code && !code->file && n_used > 1 && !source->side->is_compared;
  if (yields)
    is_used[source - self->panes] = FALSE;
  lts_label_set(lts_view_get(self, "notice"), yields ? lts_code_get_caveat(code) : NULL);
  gtk_widget_set_visible(lts_view_get(self, "notice"), yields);
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++)
    gtk_widget_set_visible(GTK_WIDGET(self->panes[i].widget), is_used[i]);
  g_object_set(lts_view_get(self, "rest"), "visible", is_used[1] || is_used[2], "orientation",
               is_used[0] ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL, NULL);
}

/* Loading. */

static gpointer load_sides(LtsJob *job, GError **error) {
  Load *load = job->input;
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++)
    if (load->sides[i].query.scene)
      lts_code_side_load(&load->sides[i], job);
  const LtsCode *before = load->sides[0].code, *after = load->sides[1].code;
  if (!load->is_diff || !before || !after || !before->n_lines || !after->n_lines)
    return load;
  load->rows = lts_job_keep(job,
                            lts_diff_align(before->texts, after->texts,
                                           after->pane != LTS_PANE_SOURCE, job->cancellable, error),
                            g_array_unref);
  return load->rows ? load : NULL;
}

static void show_sides(gpointer view, LtsJob *job) {
  LtsCodeView *self = view;
  const Load *load = job->result;
  if (!load) {
    lts_view_show_error(self, job->error);
    return;
  }
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++)
    if (load->sides[i].query.scene)
      lts_code_pane_show(&self->panes[i], job, &load->sides[i], load->rows, i);
  self->rows = load->rows;
  lts_code_view_link(self);
  share_room(self);
  guint chosen = self->focus.line;
  /* The two sides of a diff scroll together, so one of them leads. */
  if (self->rows && !lts_code_pane_go_to_mark(&self->panes[1]) &&
      !lts_code_pane_go_to_mark(&self->panes[0]))
    lts_code_view_place(self, 1);
  for (guint i = 0; !self->rows && i < LTS_CODE_VIEW_PANES; i++)
    if (load->sides[i].query.scene)
      lts_code_view_place(self, i);
  /* The line of a selected call may be known only now. */
  for (guint i = 0; !self->rows && chosen != self->focus.line && i < LTS_CODE_VIEW_PANES; i++)
    lts_code_view_place(self, i);
  LtsCodePane *source = self->rows ? NULL : lts_code_view_find_source(self);
  guint line = source ? lts_code_view_find_counterpart(self, (guint)(source - self->panes), NULL)
                      : LTS_NO_LINE;
  lts_code_view_describe(self, line == LTS_NO_LINE ? NULL : source, line);
}

static const LtsJobKind reading = {load_sides, show_sides, LTS_JOB_READS};
static const LtsJobKind compiling = {load_sides, show_sides, LTS_JOB_READS};

static LtsJob *prepare_load(LtsCodeView *self, const LtsJobKind *kind, const Load *load) {
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++)
    if (load->sides[i].query.scene)
      lts_code_pane_wait(&self->panes[i], &load->sides[i]);
  return lts_view_new_job(self, kind, g_memdup2(load, sizeof *load));
}

static LtsCodeSide plan_side(const LtsScene *scene, LtsPane pane, LtsSelection selection) {
  LtsSymbolId symbol = selection.caller != LTS_NONE ? selection.caller : selection.symbol;
  gboolean has_body = symbol != LTS_NONE && lts_scene_get_body(scene, symbol) != LTS_NONE;
  return (LtsCodeSide){
      {.scene = scene, .symbol = has_body ? symbol : LTS_NONE, .backend = selection.module}, pane};
}

static gboolean is_ir(LtsPane pane) {
  return pane != LTS_PANE_SOURCE && pane != LTS_PANE_ASSEMBLY;
}

static Load plan_load(LtsCodeView *self) {
  const LtsScene *scene = lts_view_get_scene(self), *baseline = self->view.session->baseline;
  guint beside = lts_view_get_choice(self, "beside"), third = lts_view_get_choice(self, "third");
  Load load = {{plan_side(scene, lts_view_get_choice(self, "stage"), self->wanted)}};
  if (beside == BESIDE_BASELINE && baseline) {
    load.sides[1] = load.sides[0];
    load.sides[0] = plan_side(baseline, load.sides[1].pane,
                              lts_selection_translate(self->wanted, scene->index, baseline->index));
    load.sides[0].is_baseline = load.sides[0].is_compared = load.sides[1].is_compared = TRUE;
  } else if (beside >= BESIDE_PANES) {
    load.sides[1] = plan_side(scene, beside - BESIDE_PANES, self->wanted);
  }
  load.is_diff = beside == BESIDE_BASELINE ||
                 (is_ir(load.sides[0].pane) && is_ir(load.sides[1].pane) && !self->focus.marks);
  gtk_widget_set_visible(lts_view_get(self, "third"), !load.is_diff);
  if (third > 0 && !load.is_diff)
    load.sides[2] = plan_side(scene, third - 1, self->wanted);
  return load;
}

static void start_loads(LtsCodeView *self, Load *load) {
  Load sources = {0};
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++) {
    if (!load->sides[i].query.scene) {
      lts_code_pane_clear(&self->panes[i]);
      self->panes[i].is_waiting = FALSE;
    } else if (load->sides[i].pane == LTS_PANE_SOURCE && !load->is_diff) {
      sources.sides[i] = load->sides[i];
      load->sides[i].query.scene = NULL;
    }
  }
  if (!load->is_diff)
    lts_job_start(prepare_load(self, &reading, &sources));
  lts_job_start(prepare_load(self, &compiling, load));
}

static void show_code(LtsCodeView *self) {
  if (self->is_arranging)
    return;
  lts_jobs_cancel(self, NULL);
  const LtsScene *scene = lts_view_get_scene(self);
  self->wanted = lts_session_get_selection(self->view.session);
  self->rows = NULL;
  Load load = plan_load(self);
  LtsSymbolId symbol = plan_side(scene, LTS_PANE_SOURCE, self->wanted).query.symbol;
  if (symbol == LTS_NONE) {
    lts_view_show_message(self, _("No Code to Show"),
                          _("Select a function or a variable that the bitcode defines."));
    return;
  }
  if (load.is_diff && !load.sides[1].query.scene) {
    lts_view_ask_for_baseline(self);
    return;
  }
  const LtsCodePane *source = lts_code_view_find_source(self);
  if (g_strcmp0(self->subject, scene->index->symbols[symbol].name) != 0 ||
      (source && source->side->query.file) || load.is_diff)
    self->focus.line = 0;
  g_free(self->subject);
  self->subject = g_strdup(scene->index->symbols[symbol].name);
  lts_view_show_content(self);
  start_loads(self, &load);
  share_room(self);
  lts_code_view_describe(self, NULL, 0);
}

static void refresh(gpointer view, LtsChange changes) {
  LtsCodeView *self = view;
  lts_pending_calls_show(self);
  if (changes & LTS_CHANGED_SELECTION && !(changes & LTS_CHANGED_RUN))
    self->focus.line = 0;
  if (changes & ~(LTS_CHANGED_SETTINGS | LTS_CHANGED_BASELINE) ||
      (changes & LTS_CHANGED_BASELINE && lts_view_get_choice(self, "beside") == BESIDE_BASELINE))
    show_code(self);
}

static void take_look(gpointer view, const LtsLook *look) {
  LtsCodeView *self = view;
  LtsPane first = lts_pane_parse(look->panes[0]), second = lts_pane_parse(look->panes[1]);
  guint beside = second < LTS_N_PANES                         ? BESIDE_PANES + second
                 : g_strcmp0(look->panes[1], "baseline") == 0 ? BESIDE_BASELINE
                                                              : BESIDE_NOTHING;
  gboolean is_usual = first == LTS_N_PANES && beside == BESIDE_NOTHING;
  self->is_arranging = TRUE;
  gtk_drop_down_set_selected(lts_view_get(self, "stage"), first % LTS_N_PANES);
  gtk_drop_down_set_selected(lts_view_get(self, "beside"),
                             is_usual ? BESIDE_PANES + LTS_PANE_IR : beside);
  gtk_drop_down_set_selected(lts_view_get(self, "third"), is_usual ? 1 + LTS_PANE_ASSEMBLY : 0);
  self->is_arranging = FALSE;
  g_strfreev(self->focus.marks);
  self->focus.marks = look->marks && *look->marks ? g_strdupv((GStrv)look->marks) : NULL;
  self->focus.line = 0;
}

static void give_look(gpointer view, LtsLook *look) {
  guint beside = lts_view_get_choice(view, "beside");
  look->panes[0] = lts_pane_names[lts_view_get_choice(view, "stage")];
  look->panes[1] = beside >= BESIDE_PANES      ? lts_pane_names[beside - BESIDE_PANES]
                   : beside == BESIDE_BASELINE ? "baseline"
                                               : NULL;
}

/* What the user does. */

static LtsCodePane *find_pane(LtsCodeView *self, const LtsTextPane *widget) {
  LtsCodePane *pane = self->panes;
  while (pane->widget != widget)
    pane++;
  return lts_code_pane_get_code(pane) ? pane : NULL;
}

/* Has the source pane show the file of a place in a listing. FALSE if it does so already. */
static gboolean change_file(LtsCodeView *self, const LtsCodePane *listing,
                            const LtsCodePlace *place) {
  const LtsCodePane *source = lts_code_view_find_source(self);
  const LtsCode *shown = source ? lts_code_pane_get_code(source) : NULL;
  if (!source || (shown && g_str_equal(shown->file->path, place->file->path)))
    return FALSE;
  Load load = {0};
  LtsCodeSide *side = &load.sides[source - self->panes];
  *side = plan_side(listing->side->query.scene, LTS_PANE_SOURCE, self->wanted);
  side->query.file = place->file;
  self->focus.line = place->listed->line;
  LtsJob *job = prepare_load(self, &reading, &load);
  lts_job_keep(job, lts_job_ref(listing->job), lts_job_unref);
  lts_job_start(job);
  return TRUE;
}

static void on_line_chosen(LtsCodeView *self, guint line, LtsTextPane *widget) {
  LtsCodePane *pane = find_pane(self, widget);
  if (!pane)
    return;
  const LtsCodePlace *place = pane->side->code->lines[line].place, *own = place;
  while (own && own->outer)
    own = own->outer;
  const LtsCodePane *source = lts_code_view_find_source(self);
  self->focus.line = lts_code_pane_get_link(pane, line);
  if (own && source && source->side->query.file &&
      (self->focus.line == 0 || !lts_code_pane_get_code(source)))
    change_file(self, pane, own);
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++) {
    guint counterpart = self->rows || &self->panes[i] == pane
                            ? LTS_NO_LINE
                            : lts_code_view_find_counterpart(self, i, place);
    if (counterpart != LTS_NO_LINE)
      lts_text_pane_go_to(self->panes[i].widget, counterpart);
    lts_text_pane_redraw(self->panes[i].widget);
  }
  lts_code_view_describe(self, pane, line);
}

/* A band leads to the source of what was inlined, and a verdict to its explanation. */
static void on_line_activated(LtsCodeView *self, guint number, LtsTextPane *widget) {
  LtsCodePane *pane = find_pane(self, widget);
  if (!pane || pane->side->is_baseline)
    return;
  const LtsCode *code = pane->side->code;
  const LtsCodeLine *line = &code->lines[number];
  const LtsLineCall *call = line->n_calls ? lts_line_get_verdict(line).foremost
                                          : &(LtsLineCall){NULL, line->callee, code->symbol};
  const LtsCodePlace *origin = lts_code_pane_get_origin(pane, number);
  if (origin && change_file(self, pane, origin))
    return;
  if (call->callee != LTS_NONE)
    lts_view_select(self, (LtsSelection){call->callee, call->caller, code->backend});
}

static void on_menu_wanted(LtsCodeView *self, guint line, LtsTextPane *widget) {
  LtsCodePane *pane = find_pane(self, widget);
  if (pane)
    lts_call_menu_request(self, pane, line);
}

static void next_stage(gpointer view, GVariant *step) {
  int wanted = (int)lts_view_get_choice(view, "stage") + g_variant_get_int32(step);
  gtk_drop_down_set_selected(lts_view_get(view, "stage"), CLAMP(wanted, 0, LTS_PANE_ASSEMBLY));
}

static void go_on(gpointer view, GVariant *parameter) {
  LtsCodeView *self = view;
  lts_text_pane_go_to_change(self->panes[1].widget, FALSE);
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++) {
    LtsTextPane *widget = self->panes[i].widget;
    guint next = lts_code_view_find_spread(self, i, lts_text_pane_get_cursor(widget) + 1).next;
    if (!self->rows && next != LTS_NO_LINE)
      lts_text_pane_go_to(widget, next);
  }
}

/* In the pane that has the focus, or else in the first that has lines. */
static void find_text(gpointer view, GVariant *parameter) {
  LtsCodeView *self = view;
  LtsTextPane *found = NULL;
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++)
    if (lts_code_view_get_code(self, i) &&
        (!found || gtk_widget_get_focus_child(GTK_WIDGET(self->panes[i].widget))))
      found = self->panes[i].widget;
  if (found)
    lts_text_pane_find(found);
}

static LtsSelection read_selection(GVariant *parameter) {
  LtsSelection selection;
  g_variant_get(parameter, "(uuu)", &selection.symbol, &selection.caller, &selection.module);
  return selection;
}

static void select_code(gpointer view, GVariant *parameter) {
  lts_session_select(LTS_VIEW(view)->session, read_selection(parameter));
}

static void explain_call(gpointer view, GVariant *parameter) {
  lts_view_select(view, read_selection(parameter));
}

static void release(LtsCodeView *self) {
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++)
    g_clear_pointer(&self->panes[i].job, lts_job_unref);
  g_clear_pointer(&self->focus.links, lts_links_free);
  g_clear_pointer(&self->focus.marks, g_strfreev);
  g_clear_pointer(&self->subject, g_free);
}

static void add_drop_down(LtsCodeView *self, const char *id, guint selected) {
  GtkDropDown *choice = lts_view_get(self, id);
  for (LtsPane pane = 0; pane < LTS_N_PANES; pane++)
    gtk_string_list_append(GTK_STRING_LIST(gtk_drop_down_get_model(choice)),
                           lts_pane_get_title(pane));
  gtk_drop_down_set_selected(choice, selected);
  lts_view_connect(self, id, "notify::selected", G_CALLBACK(show_code));
}

static void build(gpointer view) {
  static const char *const names[] = {"first-pane", "second-pane", "third-pane"};
  LtsCodeView *self = view;
  add_drop_down(self, "stage", LTS_PANE_SOURCE);
  add_drop_down(self, "beside", BESIDE_PANES + LTS_PANE_IR);
  add_drop_down(self, "third", 1 + LTS_PANE_ASSEMBLY);
  for (guint i = 0; i < LTS_CODE_VIEW_PANES; i++) {
    LtsTextPane *widget = LTS_TEXT_PANE(lts_named(names[i], lts_text_pane_new()));
    self->panes[i] = (LtsCodePane){widget, &self->focus};
    lts_connect(widget, "line-chosen", G_CALLBACK(on_line_chosen), self);
    lts_connect(widget, "line-activated", G_CALLBACK(on_line_activated), self);
    lts_connect(widget, "menu-wanted", G_CALLBACK(on_menu_wanted), self);
  }
  lts_text_panes_tie(self->panes[0].widget, self->panes[1].widget);
  GtkWidget *rest =
      lts_split_fill(lts_view_get(self, "rest"), self->panes[1].widget, self->panes[2].widget, 0.5);
  lts_split_fill(lts_view_get(self, "panes"), self->panes[0].widget, rest, 0.5);
  lts_widget_add_shortcut(self, "<Control>bracketleft", "code.stage(-1)");
  lts_widget_add_shortcut(self, "<Control>bracketright", "code.stage(1)");
  lts_widget_add_shortcut(self, "<Control><Shift>f", "code.find");
  lts_widget_add_shortcut(self, "F3", "code.next");
  g_signal_connect(self, "destroy", G_CALLBACK(release), NULL);
}

const LtsViewKind lts_code_view = {"code",
                                   "code/view.ui",
                                   sizeof(LtsCodeView),
                                   build,
                                   refresh,
                                   take_look,
                                   .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_BASELINE |
                                              LTS_CHANGED_TRUST | LTS_CHANGED_SETTINGS,
                                   .actions = {{"code.stage", "i", next_stage},
                                               {"code.next", NULL, go_on},
                                               {"code.find", NULL, find_text},
                                               {"code.select", "(uuu)", select_code},
                                               {"code.explain", "(uuu)", explain_call},
                                               {"code.add-rule", "ay", lts_call_action_add},
                                               {"code.drop-rule", "ay", lts_call_action_drop},
                                               {"code.undo-rule", "ay", lts_call_action_undo}},
                                   .give_look = give_look};
