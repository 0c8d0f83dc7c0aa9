/* The neighbourhood of the selection, the paths between two functions, or the map of all modules.
 * A click selects and leaves the picture as it is; a selection that is made elsewhere, a double
 * click and Enter move the focus. */
#include "ui/views/graph/graph-view.h"
#include "ui/views/graph/map/page.h"
#include "ui/views/views.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/split.h"

static void show_map(LtsGraphView *self) {
  GtkStack *stack = lts_view_get(self, "content");
  gboolean is_new = !self->map;
  if (is_new)
    gtk_stack_add_child(stack, self->map = lts_view_new(&lts_map_page, self->view.session));
  lts_view_show_content(self);
  gtk_stack_set_visible_child(stack, self->map);
  if (is_new)
    g_object_bind_property(lts_view_get(self, "tools"), "visible",
                           lts_add(lts_view_get(self, "toolbar"), lts_view_get(self->map, "tools")),
                           "visible", G_BINDING_SYNC_CREATE | G_BINDING_INVERT_BOOLEAN);
}

static void show_controls(LtsGraphView *self) {
  LtsShowing showing = lts_graph_view_get_showing(self);
  gtk_widget_set_visible(lts_view_get(self, "tools"), showing != LTS_SHOW_MAP);
  gtk_widget_set_visible(lts_view_get(self, "references"), showing < LTS_SHOW_MODULE);
  gtk_widget_set_visible(lts_view_get(self, "ranking"), showing < LTS_SHOW_PATHS);
  gtk_widget_set_visible(lts_view_get(self, "depth"), showing != LTS_SHOW_PATHS);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "graph.expand",
                                showing != LTS_SHOW_PATHS && showing != LTS_SHOW_MAP);
  if (showing == LTS_SHOW_MAP)
    show_map(self);
  else
    gtk_stack_set_visible_child(lts_view_get(self, "content"), lts_view_get(self, "split"));
}

static void set_choice(LtsGraphView *self, const char *id, guint choice) {
  self->is_quiet = TRUE;
  gtk_drop_down_set_selected(lts_view_get(self, id), choice);
  self->is_quiet = FALSE;
}

/* `other` is the other end of paths, or LTS_NONE. */
static void show(LtsGraphView *self, LtsShowing showing, LtsSelection focus, LtsSymbolId other) {
  self->focus = focus;
  self->picked = other;
  set_choice(self, "showing", showing);
  set_choice(self, "showing", lts_graph_view_get_showing(self));
  g_array_set_size(self->unfoldings, 0);
  lts_graph_list_close(self);
  show_controls(self);
  if (lts_graph_view_get_showing(self) == LTS_SHOW_PATHS && other == LTS_NONE)
    lts_graph_list_open(self, (LtsUnfolding){LTS_NONE});
  lts_graph_view_redraw(self, FALSE);
}

static LtsSelection get_selection(LtsGraphView *self) {
  return lts_session_get_selection(self->view.session);
}

/* A graph of calls needs a function, also when a module is selected. */
static void on_showing(LtsGraphView *self) {
  LtsShowing showing = lts_view_get_choice(self, "showing");
  if (self->is_quiet)
    return;
  if (showing < LTS_SHOW_MODULE && get_selection(self).symbol == LTS_NONE)
    lts_view_select(
        self, lts_selection_of_symbol(self->focus.symbol != LTS_NONE
                                          ? self->focus.symbol
                                          : lts_scene_suggest_symbol(lts_view_get_scene(self))));
  show(self, showing, get_selection(self), LTS_NONE);
}

static void on_option(LtsGraphView *self) {
  if (self->is_quiet)
    return;
  lts_graph_view_redraw(self, FALSE);
  lts_graph_list_update(self);
}

static void focus_selection(gpointer view, GVariant *parameter) {
  LtsGraphView *self = view;
  LtsShowing showing = lts_view_get_choice(self, "showing");
  g_array_set_size(self->marks, 0);
  show(self, showing < LTS_SHOW_PATHS ? showing : LTS_SHOW_CALLS, get_selection(self), LTS_NONE);
}

/* Symbols have other numbers in another run. */
static void find_marks(LtsGraphView *self) {
  const char *const *names = g_object_get_data(G_OBJECT(self), "mark-names");
  g_array_set_size(self->marks, 0);
  for (; names && *names; names++) {
    LtsSymbolId symbol = lts_names_find_symbol(lts_view_get_scene(self)->names, *names, NULL);
    g_array_append_vals(self->marks, &symbol, symbol != LTS_NONE);
  }
}

/* As a look has them, in the order of the drop-down. */
static const char *const tables[] = {"calls", "callers", "callees", "paths", "module", "modules"};

static void take_look(gpointer view, const LtsLook *look) {
  LtsGraphView *self = view;
  LtsShowing showing = LTS_SHOW_CALLS;
  for (LtsShowing i = 0; i <= LTS_SHOW_MAP; i++)
    showing = g_strcmp0(look->table, tables[i]) == 0 ? i : showing;
  set_choice(self, "showing", showing);
  set_choice(self, "depth", 0);
  self->is_quiet = TRUE;
  gtk_toggle_button_set_active(lts_view_get(self, "references"),
                               g_strcmp0(look->table, "references") == 0);
  self->is_quiet = FALSE;
  g_object_set_data_full(view, "mark-names", g_strdupv((GStrv)look->marks),
                         (GDestroyNotify)g_strfreev);
  self->has_look = TRUE;
}

static void give_look(gpointer view, LtsLook *look) {
  LtsShowing showing = lts_view_get_choice(view, "showing");
  gboolean has_references = gtk_toggle_button_get_active(lts_view_get(view, "references"));
  if (showing != LTS_SHOW_PATHS)
    look->table = showing == LTS_SHOW_CALLS && has_references ? "references" : tables[showing];
}

/* Another run is shown as this one was, as far as it has the same symbols. */
static void refresh(gpointer view, LtsChange changes) {
  LtsGraphView *self = view;
  LtsShowing showing = lts_view_get_choice(self, "showing");
  gboolean is_first = lts_selection_is_empty(self->focus) && !self->has_look;
  LtsSymbolId start = lts_index_find_symbol(lts_view_get_scene(self)->index, self->ends[0]);
  if (changes & LTS_CHANGED_RUN && !self->has_look && showing == LTS_SHOW_PATHS &&
      start != LTS_NONE) {
    find_marks(self);
    show(self, showing, lts_selection_of_symbol(start),
         lts_index_find_symbol(lts_view_get_scene(self)->index, self->ends[1]));
  } else if (self->has_look ||
             (changes & LTS_CHANGED_RUN && !is_first && showing != LTS_SHOW_PATHS)) {
    find_marks(self);
    show(self, showing, get_selection(self),
         showing == LTS_SHOW_PATHS && self->marks->len ? g_array_index(self->marks, LtsSymbolId, 0)
                                                       : LTS_NONE);
  } else if (changes & LTS_CHANGED_RUN ||
             (changes & LTS_CHANGED_SELECTION &&
              (showing != LTS_SHOW_MAP || get_selection(self).symbol != LTS_NONE))) {
    g_object_set_data(view, "mark-names", NULL);
    focus_selection(self, NULL);
  }
  self->has_look = FALSE;
  lts_graph_view_touch_up(self, changes);
}

static void choose_node(LtsGraphView *self, const LtsGraph *graph, const LtsNode *node) {
  if (node->kind == LTS_NODE_FOLD)
    lts_graph_list_open(
        self,
        (LtsUnfolding){lts_node_get_id(lts_graph_get_node(graph, node->anchor)), node->direction});
  else
    lts_view_select(self, node->kind == LTS_NODE_MODULE ? lts_selection_of_module(node->module)
                                                        : lts_selection_of_symbol(node->symbol));
}

static void choose_arc(LtsGraphView *self, const LtsGraph *graph, const LtsArc *arc) {
  const LtsNode *from = lts_graph_get_node(graph, arc->from),
                *to = lts_graph_get_node(graph, arc->to);
  if (arc->fate != LTS_FATE_FOLDED)
    lts_view_select(self, (LtsSelection){to->symbol, from->symbol, from->module});
}

static void on_chosen(LtsGraphView *self, guint item) {
  const LtsGraph *graph = lts_graph_view_get_graph(self);
  if (graph && item < graph->nodes->len)
    choose_node(self, graph, lts_graph_get_node(graph, item));
  else if (graph)
    choose_arc(self, graph, lts_graph_get_arc(graph, item - graph->nodes->len));
}

static void on_activated(LtsGraphView *self, guint item) {
  const LtsGraph *graph = lts_graph_view_get_graph(self);
  on_chosen(self, item);
  if (graph && item < graph->nodes->len && lts_graph_get_node(graph, item)->kind != LTS_NODE_FOLD)
    focus_selection(self, NULL);
}

static void expand(gpointer view, GVariant *parameter) {
  LtsShowing showing = lts_graph_view_get_showing(view);
  if (showing != LTS_SHOW_CALLEES)
    gtk_widget_activate_action(view, "node.expand", "u", LTS_TOWARDS_CALLERS);
  if (showing != LTS_SHOW_CALLERS)
    gtk_widget_activate_action(view, "node.expand", "u", LTS_TOWARDS_CALLEES);
}

static void show_paths(gpointer view, GVariant *ends) {
  LtsSymbolId focus, other;
  g_variant_get(ends, "(uu)", &focus, &other);
  show(view, LTS_SHOW_PATHS, lts_selection_of_symbol(focus), other);
}

/* For the map, which stays on show. */
static void select_within(gpointer view, GVariant *parts) {
  LtsSelection selection;
  g_variant_get(parts, "(uuu)", &selection.symbol, &selection.caller, &selection.module);
  lts_view_select(view, selection);
}

static void save(gpointer view, GVariant *parameter) {
  lts_choose_files(view, LTS_CHOOSE_NEW_FILE, _("Save as SVG, PNG or DOT"), "graph.svg",
                   lts_graph_view_save);
}

static GArray *keep_array(gpointer view, const char *key, guint element_size) {
  GArray *array = g_array_new(FALSE, FALSE, element_size);
  g_object_set_data_full(view, key, array, (GDestroyNotify)g_array_unref);
  return array;
}

static void build(gpointer view) {
  LtsGraphView *self = view;
  self->focus = lts_selection_of_symbol(LTS_NONE);
  self->unfoldings = keep_array(self, "unfoldings", sizeof(LtsUnfolding));
  self->marks = keep_array(self, "marks", sizeof(LtsSymbolId));
  self->canvas = lts_drawing_new(LTS_TYPE_GRAPH_CANVAS, _("Call graph"), self,
                                 G_CALLBACK(on_chosen), G_CALLBACK(on_activated));
  lts_connect(self->canvas, "resized", G_CALLBACK(lts_graph_view_fit), self);
  gtk_box_prepend(lts_view_get(self, "picture"), GTK_WIDGET(self->canvas));
  gtk_stack_add_child(lts_view_get(self, "content"),
                      lts_split_fill(lts_view_get(self, "split"), lts_view_get(self, "picture"),
                                     lts_view_get(self, "list"), 0.55));
  lts_drawing_add_zoom(self->canvas, lts_view_get(self, "tools"));
  lts_graph_legends_fill(lts_view_get(self, "call_legend"), lts_view_get(self, "module_legend"));
  gtk_drop_down_set_selected(lts_view_get(self, "ranking"), LTS_RANK_BY_BYTES);
  lts_view_connect(self, "showing", "notify::selected", G_CALLBACK(on_showing));
  lts_view_connect(self, "depth", "notify::selected", G_CALLBACK(on_option));
  lts_view_connect(self, "ranking", "notify::selected", G_CALLBACK(on_option));
  lts_view_connect(self, "references", "toggled", G_CALLBACK(on_option));
  lts_graph_list_build(self);
  lts_graph_menu_build(self);
}

const LtsViewKind lts_graph_view = {"graph",
                                    "graph/view.ui",
                                    sizeof(LtsGraphView),
                                    build,
                                    refresh,
                                    take_look,
                                    .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_OWN_SELECTION |
                                               LTS_CHANGED_PROFILE | LTS_CHANGED_SETTINGS |
                                               LTS_CHANGED_WHAT_IF,
                                    .actions = {{"graph.expand", NULL, expand},
                                                {"graph.focus", NULL, focus_selection},
                                                {"graph.paths", "(uu)", show_paths},
                                                {"graph.select", "(uuu)", select_within},
                                                {"graph.save", NULL, save}},
                                    .give_look = give_look};
