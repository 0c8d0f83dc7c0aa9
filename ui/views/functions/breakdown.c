#include "ui/views/functions/breakdown.h"

#include "core/report/sizes/functions.h"
#include "ui/widgets/table/row-list.h"

enum {
  NAME,
  BYTES,
  SHARE,
  OWN,
  BODY,
  COPIES,
  STAGE
};

static const LtsColumn columns[] = {
    {N_("Function"), LTS_COLUMN_TREE, 16}, {N_("Bytes"), LTS_COLUMN_NUMBER},
    {N_("Share"), LTS_COLUMN_NUMBER},      {N_("Own"), LTS_COLUMN_NUMBER},
    {N_("Its Body"), LTS_COLUMN_NUMBER},   {N_("Copies"), LTS_COLUMN_NUMBER},
    {N_("Inlined"), LTS_COLUMN_TEXT, 7},   {NULL}};

static const struct {
  const char *name;
  const char *title;
  const char *explanation;
} sides[] = {
    {"top-down", N_("_Top-Down"), N_("What was inlined into it, and what came with that")},
    {"bottom-up", N_("Bottom-_Up"), N_("Whose own code its bytes are, and how that came into it")},
    {"hosts", N_("C_opies"), N_("Where its inlined copies are")},
    {"callees", N_("C_allees"),
     N_("All that it calls, and the bytes that inlining each left in it")},
};

struct _LtsBreakdownPane {
  GtkBox parent;
  GtkWidget *title, *pages, *message;
  GtkToggleButton *buttons[LTS_N_BREAKDOWNS];
  LtsTableView *tree;
  LtsFunctionTable *table;
  const LtsFunction *function;
  LtsBreakdownKind preferred;
  gboolean is_quiet;
};

G_DEFINE_FINAL_TYPE(LtsBreakdownPane, lts_breakdown_pane, GTK_TYPE_BOX)

/* A job's input. The lists of rows share a copy. */
typedef struct {
  LtsFunctionTable *table;
  const LtsFunction *function;
  LtsBreakdownKind kind;
  LtsFunctionKey key;
  gboolean descending;
  GArray *parts;
} Request;

static gpointer break_down(LtsJob *job, GError **error) {
  Request *request = job->input;
  return request->parts = lts_breakdown_list(request->table, request->function, request->kind,
                                             request->key, request->descending);
}

static void clear_request(gpointer data) {
  Request *request = data;
  lts_function_table_unref(request->table);
  g_array_unref(request->parts);
}

static void release_request(gpointer request) {
  g_rc_box_release_full(request, clear_request);
}

static LtsRow *make_row(gpointer data, guint position);

static GListModel *list_children(Request *request, guint position) {
  const LtsPart *part = &g_array_index(request->parts, LtsPart, position);
  return lts_row_list_new(part->first_child, part->n_children, make_row, g_rc_box_acquire(request),
                          release_request);
}

static LtsRow *make_row(gpointer data, guint position) {
  Request *request = data;
  const LtsScene *scene = request->table->scene;
  const LtsPart *whole = &g_array_index(request->parts, LtsPart, 0), *part = whole + position;
  LtsSymbolId symbol = lts_index_find_symbol(scene->index, part->guid);
  gboolean is_call = request->kind == LTS_CALLEES, is_top = position <= whole->n_children;
  LtsRow *row =
      lts_row_new((LtsSelection){symbol, is_call ? request->function->symbol : LTS_NONE, LTS_NONE});
  row->id = (gint64)part->guid;
  row->children = part->n_children ? list_children(request, position) : NULL;
  gboolean is_estimate = request->kind == LTS_COPIES ? request->function->cost_is_estimate
                                                     : request->function->tree_is_estimate;
  gboolean is_whole = request->kind == LTS_TOP_DOWN && is_top;
  g_autofree char *name = symbol == LTS_NONE ? lts_names_dup_short(scene->names, part->name) : NULL;
  lts_row_add_text(row, name ? name : lts_function_get_label(scene->names, symbol));
  lts_row_add_text(row, lts_report_amount((gint64)part->bytes, is_estimate && !is_whole).text);
  double share = (double)part->bytes / (double)MAX(whole->bytes, 1);
  lts_row_add_text(row, part->bytes ? lts_format_percent(share).text : "");
  lts_row_add_text(row, lts_report_amount((gint64)part->own_bytes, is_estimate).text);
  lts_row_add_text(row, lts_report_amount((gint64)part->own_bytes, FALSE).text);
  lts_row_add_text(row, lts_report_amount((gint64)part->copies, is_estimate).text);
  gboolean has_stage = request->kind == LTS_COPIES ? is_top : !is_top;
  const char *stage = part->is_early ? _("before the link") : _("at the link");
  lts_row_add_text(row, has_stage ? stage : "")->style = part->is_early ? "dim-label" : NULL;
  return row;
}

static void show_parts(gpointer owner, LtsJob *job) {
  LtsBreakdownPane *self = owner;
  Request *request = g_rc_box_dup(sizeof(Request), job->input);
  lts_function_table_ref(request->table);
  g_array_ref(request->parts);
  g_autoptr(GListModel) rows = list_children(request, 0);
  gboolean is_nested = request->kind == LTS_TOP_DOWN || request->kind == LTS_COPIES;
  lts_table_view_show_column(self->tree, OWN, is_nested);
  lts_table_view_show_column(self->tree, STAGE, is_nested);
  lts_table_view_show_column(self->tree, BODY, request->kind == LTS_CALLEES);
  lts_table_view_set_tree(self->tree, rows, is_nested);
  gtk_stack_set_visible_child(GTK_STACK(self->pages), GTK_WIDGET(self->tree));
  release_request(request);
}

static const LtsJobKind breaking_down = {break_down, show_parts, LTS_JOB_PLAIN,
                                         (GDestroyNotify)g_array_unref};

/* LTS_N_BREAKDOWNS if it has none. */
static LtsBreakdownKind choose_side(LtsBreakdownPane *self) {
  LtsBreakdownKind shown = LTS_N_BREAKDOWNS;
  gboolean is_ready = self->function && self->table->code;
  for (LtsBreakdownKind kind = 0; kind < LTS_N_BREAKDOWNS; kind++) {
    gboolean exists = is_ready && lts_breakdown_exists(self->table, self->function, kind);
    gtk_widget_set_sensitive(GTK_WIDGET(self->buttons[kind]), exists);
    if (exists && (shown == LTS_N_BREAKDOWNS || kind == self->preferred))
      shown = kind;
  }
  self->is_quiet = TRUE;
  for (LtsBreakdownKind kind = 0; kind < LTS_N_BREAKDOWNS; kind++)
    gtk_toggle_button_set_active(self->buttons[kind], kind == shown);
  self->is_quiet = FALSE;
  return shown;
}

static const char *explain_emptiness(const LtsBreakdownPane *self) {
  if (!self->table || !self->table->code)
    return "";
  if (!self->function)
    return _("Choose a function to see what was inlined into it, and where its copies are.");
  return !self->function->has_backend
             ? _("No ThinLTO backend compiled it, so only its size is known.")
             : _("It calls no function directly and has no copies, and no inlined code is recorded "
                 "in it.");
}

static void update(LtsBreakdownPane *self) {
  static const LtsFunctionKey keys[] = {LTS_KEY_NAME,      LTS_KEY_BYTES,     LTS_KEY_BYTES,
                                        LTS_KEY_OWN_BYTES, LTS_KEY_OWN_BYTES, LTS_KEY_COPIES,
                                        LTS_KEY_BYTES};
  lts_label_set(self->title, self->function ? self->function->label : "");
  Request request = {self->table, self->function, choose_side(self)};
  if (request.kind == LTS_N_BREAKDOWNS) {
    lts_jobs_cancel(self, NULL);
    lts_table_view_set_model(self->tree, NULL);
    lts_label_set(self->message, explain_emptiness(self));
    gtk_stack_set_visible_child(GTK_STACK(self->pages), self->message);
    return;
  }
  request.key = keys[lts_table_view_get_order(self->tree, &request.descending)];
  LtsJob *job = lts_job_new(self, &breaking_down, g_memdup2(&request, sizeof request));
  lts_job_keep(job, lts_function_table_ref(self->table), lts_function_table_unref);
  lts_job_start(job);
}

static void on_toggled(LtsBreakdownPane *self, GtkToggleButton *button) {
  if (self->is_quiet || !gtk_toggle_button_get_active(button))
    return;
  for (LtsBreakdownKind kind = 0; kind < LTS_N_BREAKDOWNS; kind++)
    if (self->buttons[kind] == button)
      self->preferred = kind;
  update(self);
}

static void unroot(GtkWidget *widget) {
  lts_jobs_cancel(widget, NULL);
  GTK_WIDGET_CLASS(lts_breakdown_pane_parent_class)->unroot(widget);
}

static void finalize(GObject *object) {
  g_clear_pointer(&LTS_BREAKDOWN_PANE(object)->table, lts_function_table_unref);
  G_OBJECT_CLASS(lts_breakdown_pane_parent_class)->finalize(object);
}

static void lts_breakdown_pane_class_init(LtsBreakdownPaneClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->unroot = unroot;
}

static void lts_breakdown_pane_init(LtsBreakdownPane *self) {
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
  GtkWidget *bar = lts_add(GTK_WIDGET(self), lts_hbox_new(6, "view-toolbar"));
  self->title = lts_add_filling(bar, lts_label_new(NULL, "heading"));
  GtkWidget *buttons = lts_add(bar, lts_hbox_new(0, "linked"));
  for (LtsBreakdownKind kind = 0; kind < LTS_N_BREAKDOWNS; kind++) {
    self->buttons[kind] = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "name", sides[kind].name, "label",
                                       _(sides[kind].title), "use-underline", TRUE, "tooltip-text",
                                       _(sides[kind].explanation), "valign", GTK_ALIGN_CENTER,
                                       "group", self->buttons[0], NULL);
    lts_connect(self->buttons[kind], "toggled", G_CALLBACK(on_toggled), self);
    lts_add(buttons, lts_widget_style(GTK_WIDGET(self->buttons[kind]), "small"));
  }
  self->pages = lts_add_filling(GTK_WIDGET(self), gtk_stack_new());
  self->message = lts_paragraph_new(NULL, "dim-label page");
  g_object_set(self->message, "xalign", 0.5, "justify", GTK_JUSTIFY_CENTER, NULL);
  gtk_stack_add_child(GTK_STACK(self->pages), self->message);
}

LtsBreakdownPane *lts_breakdown_pane_new(gpointer owner, GCallback chosen, GCallback activated) {
  LtsBreakdownPane *self = g_object_new(LTS_TYPE_BREAKDOWN_PANE, "name", "breakdown", NULL);
  self->tree = lts_table_view_new(_("Inlined code"), columns, owner, chosen, activated);
  lts_table_view_sort(self->tree, BYTES, TRUE);
  gtk_stack_add_child(GTK_STACK(self->pages),
                      lts_connect(self->tree, "sorted", G_CALLBACK(update), self));
  return self;
}

void lts_breakdown_pane_show(LtsBreakdownPane *self, LtsFunctionTable *table,
                             const LtsFunction *function) {
  if (table == self->table && function == self->function)
    return;
  g_autoptr(LtsFunctionTable) former G_GNUC_UNUSED = self->table;
  self->table = table ? lts_function_table_ref(table) : NULL;
  self->function = function;
  update(self);
}

void lts_breakdown_pane_prefer(LtsBreakdownPane *self, LtsBreakdownKind kind) {
  self->preferred = kind;
  update(self);
}

gboolean lts_breakdown_pane_prefer_named(LtsBreakdownPane *self, const char *name) {
  for (LtsBreakdownKind kind = 0; kind < LTS_N_BREAKDOWNS; kind++) {
    if (g_strcmp0(name, sides[kind].name) == 0) {
      lts_breakdown_pane_prefer(self, kind);
      return TRUE;
    }
  }
  return FALSE;
}
