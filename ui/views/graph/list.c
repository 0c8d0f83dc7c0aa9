#include "core/analysis/graph/neighbours.h"
#include "core/analysis/graph/paths.h"
#include "core/base/format.h"
#include "core/report/graph/words.h"
#include "ui/views/graph/graph-view.h"

#include <string.h>

#define MOST_NEIGHBOURS 5000
#define MOST_ENDS 300

typedef struct {
  LtsGraphRequest request;
  LtsShowing showing;
  LtsUnfolding listed;
  const char *filter;
  guint n_found;
} Listing;

static LtsRow *add_symbol(GPtrArray *rows, const LtsScene *scene, LtsSymbolId symbol) {
  LtsRow *row = lts_row_new(lts_selection_of_symbol(symbol));
  LtsModuleId module = lts_scene_get_module(scene, symbol);
  row->id = symbol;
  const char *name = lts_names_get_short(scene->names, symbol);
  const char *distinct = lts_names_get_distinct(scene->names, symbol);
  lts_row_add_text(row, g_str_has_prefix(distinct, name) ? distinct : name);
  lts_row_add_text(row, module == LTS_NONE ? NULL : lts_scene_get_module_label(scene, module));
  g_ptr_array_add(rows, row);
  return row;
}

static void add_neighbour(GPtrArray *rows, const LtsScene *scene, const LtsNeighbour *neighbour,
                          LtsDirection direction) {
  const LtsArc *arc = &neighbour->arc;
  LtsRow *row = add_symbol(rows, scene, neighbour->id);
  LtsSymbolId caller = direction == LTS_TOWARDS_CALLEES ? neighbour->of : neighbour->id;
  row->selection = (LtsSelection){direction == LTS_TOWARDS_CALLEES ? neighbour->id : neighbour->of,
                                  caller, lts_scene_get_module(scene, caller)};
  lts_row_add_text(row, lts_arc_get_label(arc))->style = arc->fate == LTS_FATE_INLINED   ? "taken"
                                                         : arc->fate == LTS_FATE_REFUSED ? "refused"
                                                                                         : NULL;
  lts_row_add_number(row, (double)neighbour->bytes,
                     neighbour->bytes ? lts_format_count((gint64)neighbour->bytes).text : NULL);
  g_autofree char *inlined = g_strconcat(arc->is_estimate ? "≈" : "",
                                         lts_format_count((gint64)arc->inlined_bytes).text, NULL);
  lts_row_add_number(row, (double)arc->inlined_bytes, arc->inlined_bytes ? inlined : NULL);
  lts_row_add_number(row, neighbour->calls ? (double)neighbour->calls : arc->hotness,
                     neighbour->calls ? lts_format_count((gint64)neighbour->calls).text
                                      : lts_hotness_get_label(arc->hotness));
}

static void add_module(GPtrArray *rows, const LtsScene *scene, const LtsNeighbour *neighbour) {
  LtsRow *row = lts_row_new(lts_selection_of_module(neighbour->id));
  row->id = LTS_NONE;
  lts_row_add_text(row, NULL);
  lts_row_add_text(row, lts_scene_get_module_label(scene, neighbour->id));
  guint count = neighbour->arc.count;
  g_autofree char *imports =
      g_strdup_printf(lts_plural("%u function imported", "%u functions imported", count), count);
  lts_row_add_text(row, imports);
  g_ptr_array_add(rows, row);
}

static void add_ends(GPtrArray *rows, LtsScene *scene, const Listing *listing) {
  g_autoptr(GArray) ends =
      lts_paths_list_ends(scene, &listing->request, listing->filter, MOST_ENDS);
  for (guint i = 0; i < ends->len; i++) {
    const LtsPathEnd *end = &g_array_index(ends, LtsPathEnd, i);
    g_autofree char *way =
        end->n_calls == LTS_NONE
            ? g_strdup(_("No path"))
            : g_strdup_printf(
                  end->direction == LTS_TOWARDS_CALLEES
                      ? lts_plural("Reached in %u step", "Reached in %u steps", end->n_calls)
                      : lts_plural("Leads here in %u step", "Leads here in %u steps", end->n_calls),
                  end->n_calls);
    lts_row_add_text(add_symbol(rows, scene, end->symbol), way)->style =
        end->n_calls == LTS_NONE ? "dim-label" : NULL;
  }
}

static gboolean add_neighbours(GPtrArray *rows, LtsJob *job, GError **error) {
  Listing *listing = job->input;
  LtsScene *scene = job->scene;
  LtsUnfolding listed = listing->listed;
  gboolean of_modules = listing->showing == LTS_SHOW_MODULE;
  g_autoptr(GArray) neighbours =
      of_modules ? lts_neighbours_find_modules(scene->run->link, listed.id, listed.direction)
                 : lts_neighbours_list(scene, job->store, &listing->request, listed.id,
                                       listed.direction, error);
  for (guint i = 0; neighbours && i < neighbours->len; i++) {
    const LtsNeighbour *neighbour = &g_array_index(neighbours, LtsNeighbour, i);
    const char *name = of_modules ? lts_scene_get_module_label(scene, neighbour->id)
                                  : lts_names_get_short(scene->names, neighbour->id);
    if (!strcasestr(name, listing->filter) || listing->n_found++ >= MOST_NEIGHBOURS)
      continue;
    if (of_modules)
      add_module(rows, scene, neighbour);
    else
      add_neighbour(rows, scene, neighbour, listed.direction);
  }
  return neighbours != NULL;
}

static const LtsColumn columns[] = {{N_("Symbol"), LTS_COLUMN_CODE, 12},
                                    {N_("Module"), LTS_COLUMN_MODULE, 8},
                                    {N_("Result"), LTS_COLUMN_TEXT, 7},
                                    {N_("Bytes"), LTS_COLUMN_NUMBER, 4},
                                    {N_("Bytes inlined"), LTS_COLUMN_NUMBER, 4},
                                    {N_("Hotness"), LTS_COLUMN_NUMBER, 4},
                                    {NULL}};

static gpointer list(LtsJob *job, GError **error) {
  const Listing *listing = job->input;
  g_autoptr(GPtrArray) rows = lts_row_array_new();
  if (listing->showing == LTS_SHOW_PATHS && listing->listed.id == LTS_NONE)
    add_ends(rows, job->scene, listing);
  else if (!add_neighbours(rows, job, error))
    return NULL;
  for (guint i = 0; i < rows->len; i++)
    while (LTS_ROW(rows->pdata[i])->cells->len < G_N_ELEMENTS(columns) - 1)
      lts_row_add_text(rows->pdata[i], NULL);
  return g_steal_pointer(&rows);
}

static char *dup_title(const LtsScene *scene, const Listing *listing) {
  guint32 id = listing->listed.id;
  guint count = listing->n_found;
  if (id == LTS_NONE)
    return g_strdup_printf(_("Paths between %s and…"),
                           lts_names_get_short(scene->names, listing->request.focus));
  gboolean outwards = listing->listed.direction == LTS_TOWARDS_CALLEES;
  if (listing->showing == LTS_SHOW_MODULE)
    return g_strdup_printf(outwards
                               ? lts_plural("%s source of %s", "%s sources of %s", count)
                               : lts_plural("%s importer from %s", "%s importers from %s", count),
                           lts_format_count(count).text, lts_scene_get_module_label(scene, id));
  return g_strdup_printf(outwards ? lts_plural("%s callee of %s", "%s callees of %s", count)
                                  : lts_plural("%s caller of %s", "%s callers of %s", count),
                         lts_format_count(count).text, lts_names_get_short(scene->names, id));
}

static void on_chosen(LtsGraphView *self, LtsRow *row) {
  lts_view_select(self, row->selection);
  const LtsGraph *graph = lts_graph_view_get_graph(self);
  gboolean is_end = self->listed.id == LTS_NONE;
  if (!is_end && (row->id == LTS_NONE || lts_graph_view_get_showing(self) == LTS_SHOW_PATHS ||
                  (graph && lts_graph_find_node(graph, (guint32)row->id) != LTS_NONE)))
    return;
  self->picked = (LtsSymbolId)row->id;
  lts_graph_view_redraw(self, !is_end);
}

/* Enter in the filter takes the first row. */
static void take_first(LtsGraphView *self) {
  g_autoptr(LtsRow) row = g_list_model_get_item(lts_table_view_get_model(self->list), 0);
  if (row) {
    lts_table_view_reveal_row(self->list, 0);
    on_chosen(self, row);
  }
}

static void show_list(gpointer view, LtsJob *job) {
  LtsGraphView *self = view;
  const Listing *listing = job->input;
  if (job->error) {
    lts_session_fail(self->view.session, job->error);
    return;
  }
  g_autofree char *title = dup_title(job->scene, listing);
  if (listing->n_found > MOST_NEIGHBOURS)
    lts_label_printf(lts_view_get(self, "list_title"), _("%s; the first %s are listed"), title,
                     lts_format_count(MOST_NEIGHBOURS).text);
  else
    lts_label_set(lts_view_get(self, "list_title"), title);
  lts_table_view_mark(self->list, listing->filter);
  lts_table_view_set_rows(self->list, job->result);
  if (((GPtrArray *)job->result)->len > 0)
    lts_table_view_hide_empty_columns(self->list);
  if (self->enter_is_pending)
    take_first(self);
  self->enter_is_pending = FALSE;
}

static const LtsJobKind listing_kind = {list, show_list, LTS_JOB_READS,
                                        (GDestroyNotify)g_ptr_array_unref};

void lts_graph_list_update(LtsGraphView *self) {
  if (!gtk_widget_get_visible(lts_view_get(self, "list")))
    return;
  Listing *listing = g_new(Listing, 1);
  LtsJob *job = lts_view_new_job(self, &listing_kind, listing);
  *listing = (Listing){
      lts_graph_view_make_request(self, job), lts_graph_view_get_showing(self), self->listed,
      lts_job_keep(job, lts_entry_dup_text(lts_view_get(self, "list_filter")), g_free)};
  listing->request.partner = LTS_NONE;
  lts_job_start(job);
}

static void on_activated(LtsGraphView *self, LtsRow *row) {
  if (self->listed.id == LTS_NONE)
    return;
  lts_view_select(self, row->id == LTS_NONE ? row->selection
                                            : lts_selection_of_symbol((LtsSymbolId)row->id));
  gtk_widget_activate_action(GTK_WIDGET(self), "graph.focus", NULL);
}

static void on_enter(LtsGraphView *self) {
  self->enter_is_pending = lts_jobs_are_running(self, &listing_kind);
  if (!self->enter_is_pending)
    take_first(self);
}

void lts_graph_list_open(LtsGraphView *self, LtsUnfolding listed) {
  if (!self->list) {
    self->list = lts_table_view_new(_("Neighbours"), columns, self, G_CALLBACK(on_chosen),
                                    G_CALLBACK(on_activated));
    lts_add_filling(lts_view_get(self, "list"), GTK_WIDGET(self->list));
  }
  lts_graph_list_close(self);
  self->listed = listed;
  gtk_editable_set_text(lts_view_get(self, "list_filter"), "");
  gtk_widget_set_visible(lts_view_get(self, "list"), TRUE);
  gtk_widget_grab_focus(lts_view_get(self, "list_filter"));
  lts_graph_list_update(self);
}

void lts_graph_list_close(LtsGraphView *self) {
  GtkWidget *pane = lts_view_get(self, "list");
  if (!gtk_widget_get_visible(pane))
    return;
  lts_jobs_cancel(self, &listing_kind);
  self->enter_is_pending = FALSE;
  if (gtk_widget_get_focus_child(pane))
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
  lts_table_view_set_model(self->list, NULL);
  gtk_widget_set_visible(pane, FALSE);
}

void lts_graph_list_build(LtsGraphView *self) {
  lts_view_connect(self, "list_filter", "changed", G_CALLBACK(lts_graph_list_update));
  lts_view_connect(self, "list_filter", "activate", G_CALLBACK(on_enter));
  lts_view_connect(self, "list_filter", "stop-search", G_CALLBACK(lts_graph_list_close));
  lts_view_connect(self, "list_close", "clicked", G_CALLBACK(lts_graph_list_close));
}
