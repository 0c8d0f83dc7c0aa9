/* A menu is about what was clicked, which it selects first; the Menu key opens the selection's. */
#include "ui/views/graph/graph-view.h"

static LtsSelection get_selection(gpointer view) {
  return lts_session_get_selection(LTS_VIEW(view)->session);
}

static LtsUnfolding get_side(LtsGraphView *self, GVariant *direction) {
  const LtsNode *node = lts_graph_view_get_selected(self);
  return (LtsUnfolding){node ? lts_node_get_id(node) : LTS_NONE, g_variant_get_uint32(direction)};
}

static void expand(GSimpleAction *action, GVariant *direction, gpointer view) {
  LtsGraphView *self = view;
  LtsUnfolding side = get_side(self, direction);
  g_array_append_val(self->unfoldings, side);
  lts_graph_view_redraw(self, TRUE);
}

static void list(GSimpleAction *action, GVariant *direction, gpointer self) {
  if (lts_graph_view_get_selected(self))
    lts_graph_list_open(self, get_side(self, direction));
}

static void find_paths(GSimpleAction *action, GVariant *parameter, gpointer view) {
  gtk_widget_activate_action(view, "graph.paths", "(uu)", get_selection(view).symbol, LTS_NONE);
}

static void join(GSimpleAction *action, GVariant *parameter, gpointer view) {
  gtk_widget_activate_action(view, "graph.paths", "(uu)", ((LtsGraphView *)view)->focus.symbol,
                             get_selection(view).symbol);
}

static void show_code(GSimpleAction *action, GVariant *parameter, gpointer view) {
  gtk_widget_activate_action(view, "session.view", "s", "code");
}

static void show_decisions(GSimpleAction *action, GVariant *parameter, gpointer view) {
  lts_session_look(LTS_VIEW(view)->session, &(LtsLook){"decisions", "inlines-of-selection"});
}

static void copy_name(GSimpleAction *action, GVariant *parameter, gpointer view) {
  const LtsScene *scene = lts_view_get_scene(view);
  LtsSelection selection = get_selection(view);
  g_autofree char *name = g_utf8_make_valid(
      selection.symbol == LTS_NONE ? lts_scene_get_module_name(scene, selection.module)
                                   : lts_names_get_full(scene->names, selection.symbol),
      -1);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(view), name);
}

static void open_menu(LtsGraphView *self, const char *id, LtsXy at) {
  g_autoptr(GtkBuilder) menus = lts_layout_load("views/graph/menus.ui");
  if (!self->menu) {
    self->menu = lts_named("menu", gtk_popover_menu_new_from_model(NULL));
    g_object_set(self->menu, "has-arrow", FALSE, "position", GTK_POS_RIGHT, "valign",
                 GTK_ALIGN_START, NULL);
    gtk_widget_set_parent(self->menu, lts_view_get(self, "picture"));
  }
  GActionMap *actions = g_object_get_data(G_OBJECT(self), "node-actions");
  gboolean of_paths = lts_graph_view_get_showing(self) == LTS_SHOW_PATHS;
  g_object_set(g_action_map_lookup_action(actions, "expand"), "enabled", !of_paths, NULL);
  g_object_set(g_action_map_lookup_action(actions, "join"), "enabled",
               get_selection(self).symbol != self->focus.symbol, NULL);
  gtk_popover_menu_set_menu_model(GTK_POPOVER_MENU(self->menu), lts_layout_get(menus, id));
  gtk_popover_set_pointing_to(GTK_POPOVER(self->menu), &(GdkRectangle){(int)at.x, (int)at.y, 1, 1});
  gtk_popover_popup(GTK_POPOVER(self->menu));
}

static const char *choose_menu(const LtsNode *node) {
  return node->kind == LTS_NODE_MODULE ? "module" : "symbol";
}

static void on_click(LtsGraphView *self, int n_presses, double x, double y) {
  const LtsGraph *graph = lts_graph_view_get_graph(self);
  guint32 item = graph ? ((LtsDrawing *)self->canvas)->hovered : LTS_NONE;
  const char *id = "background";
  if (item != LTS_NONE && item < graph->nodes->len) {
    if (lts_graph_get_node(graph, item)->kind != LTS_NODE_FOLD)
      id = choose_menu(lts_graph_get_node(graph, item));
  } else if (item != LTS_NONE &&
             lts_graph_get_arc(graph, item - graph->nodes->len)->fate != LTS_FATE_FOLDED) {
    id = lts_graph_get_node(graph, 0)->kind == LTS_NODE_MODULE ? "module" : "call";
  }
  gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
  if (!g_str_equal(id, "background"))
    lts_drawing_choose(self->canvas, item, FALSE);
  open_menu(self, id, (LtsXy){x, y});
}

static gboolean on_key(LtsGraphView *self, guint key, guint code, GdkModifierType state) {
  if (key != GDK_KEY_Menu && !(key == GDK_KEY_F10 && state & GDK_SHIFT_MASK))
    return FALSE;
  const LtsNode *node = lts_graph_view_get_selected(self);
  open_menu(self, node ? choose_menu(node) : "background",
            node ? lts_graph_canvas_locate(self->canvas, lts_box_get_centre(node->box))
                 : (LtsXy){0});
  return TRUE;
}

void lts_graph_menu_build(LtsGraphView *self) {
  static const GActionEntry entries[] = {
      {"expand", expand, "u"}, {"list", list, "u"},           {"paths", find_paths}, {"join", join},
      {"code", show_code},     {"decisions", show_decisions}, {"copy", copy_name}};
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "node", G_ACTION_GROUP(actions));
  g_object_set_data(G_OBJECT(self), "node-actions", actions);
  GtkGesture *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL);
  gtk_widget_add_controller(GTK_WIDGET(self->canvas),
                            lts_connect(click, "released", G_CALLBACK(on_click), self));
  gtk_widget_add_controller(
      GTK_WIDGET(self->canvas),
      lts_connect(gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key), self));
}
