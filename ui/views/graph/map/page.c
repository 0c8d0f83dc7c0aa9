#include "ui/views/graph/map/page.h"

#include "core/base/format.h"
#include "core/report/graph/map-words.h"
#include "ui/views/graph/map/canvas.h"
#include "ui/widgets/split.h"
#include "ui/widgets/table/table-view.h"

#define MOST_FUNCTIONS 5000

typedef struct {
  LtsView view;
  LtsMapCanvas *canvas;
  LtsTableView *pairs;
  LtsTableView *functions;
  /* These name groups by their paths, and so last from run to run. */
  GHashTable *opened;
  const char *importers; /* Of the chosen cell; NULL before there is one. */
  const char *sources;
  gboolean reveals; /* The next matrix is scrolled to the chosen cell. */
} MapPage;

typedef struct {
  LtsModuleMap *map; /* NULL if it has to be made. */
  LtsThinLink *what_if;
  GHashTable *opened;
  GPtrArray *pairs; /* The rows of a new map. */
} Mapping;

typedef struct {
  LtsModuleMap *map;
  LtsMapCell cell;
  LtsTraffic sum;
  guint n_functions;
} Listing;

/* NULL while the canvas still has a matrix of another run. */
static LtsModuleMap *get_map(MapPage *self) {
  const LtsMatrix *matrix = lts_map_canvas_get_matrix(self->canvas);
  return matrix && matrix->map->scene == lts_view_get_scene(self) ? matrix->map : NULL;
}

static void add_count(LtsRow *row, guint32 count, const char *style) {
  lts_row_add_number(row, count, lts_format_count(count).text)->style = count ? style : "dim-label";
}

static gpointer list_functions(LtsJob *job, GError **error) {
  Listing *listing = job->input;
  const LtsScene *scene = listing->map->scene;
  const LtsDef *defs = scene->index->defs;
  g_autoptr(GArray) crossings = lts_module_map_list_crossings(listing->map, listing->cell);
  GPtrArray *rows = lts_row_array_new();
  listing->n_functions = crossings->len;
  for (guint i = 0; i < crossings->len; i++) {
    const LtsCrossing *crossing = &g_array_index(crossings, LtsCrossing, i);
    LtsTraffic traffic = crossing->traffic;
    lts_traffic_add(&listing->sum, traffic);
    if (i >= MOST_FUNCTIONS)
      continue;
    LtsRow *row =
        lts_row_new(traffic.taken + traffic.refused == 1
                        ? (LtsSelection){crossing->symbol, defs[crossing->import.caller].symbol,
                                         crossing->importer}
                        : lts_selection_of_symbol(crossing->symbol));
    g_autofree char *result = lts_crossing_describe(crossing);
    lts_row_add_text(row, lts_names_get_distinct(scene->names, crossing->symbol));
    lts_row_add_text(row, result)->style = traffic.foreseen != traffic.taken ? "warning"
                                           : traffic.taken                   ? "taken"
                                                                             : "refused";
    add_count(row, defs[defs[crossing->import.copy].base].instructions, NULL);
    g_ptr_array_add(rows, row);
  }
  return rows;
}

static void show_functions(gpointer view, LtsJob *job) {
  MapPage *self = view;
  const Listing *listing = job->input;
  g_autofree char *title = lts_map_cell_dup_title(listing->map, listing->cell);
  g_autofree char *sum = lts_traffic_describe(listing->sum);
  lts_label_set(lts_view_get(self, "cell"), title);
  if (listing->n_functions > MOST_FUNCTIONS)
    lts_label_printf(lts_view_get(self, "sum"), _("%s · the first %s of %s functions"), sum,
                     lts_format_count(MOST_FUNCTIONS).text,
                     lts_format_count(listing->n_functions).text);
  else
    lts_label_set(lts_view_get(self, "sum"), sum);
  lts_table_view_set_rows(self->functions, job->result);
}

static const LtsJobKind listing_functions = {list_functions, show_functions, LTS_JOB_PLAIN,
                                             (GDestroyNotify)g_ptr_array_unref};

static const char *keep_path(MapPage *self, const char *key, guint32 group) {
  char *path = g_strdup(lts_module_map_get(get_map(self), group)->path);
  g_object_set_data_full(G_OBJECT(self), key, path, g_free);
  return path;
}

static LtsMapCell find_chosen(MapPage *self) {
  return (LtsMapCell){lts_module_map_find(get_map(self), self->importers),
                      lts_module_map_find(get_map(self), self->sources)};
}

static void choose_cell(MapPage *self, LtsMapCell cell, gboolean scrolls) {
  LtsModuleMap *map = get_map(self);
  self->importers = keep_path(self, "importers", cell.importers);
  self->sources = keep_path(self, "sources", cell.sources);
  lts_map_canvas_select(self->canvas, cell, scrolls);
  Listing *listing = g_new(Listing, 1);
  LtsJob *job = lts_view_new_job(self, &listing_functions, listing);
  *listing = (Listing){lts_job_keep(job, lts_module_map_ref(map), lts_module_map_unref), cell};
  lts_job_start(job);
}

static LtsMapCell get_cell_of_pair(const LtsModuleMap *map, gint64 position) {
  const LtsPair *pair = &g_array_index(map->busiest, LtsPair, position);
  return (LtsMapCell){map->group_of[pair->importer], map->group_of[pair->source]};
}

static GPtrArray *list_pairs(const LtsModuleMap *map) {
  GPtrArray *rows = lts_row_array_new();
  for (guint i = 0; i < map->busiest->len; i++) {
    const LtsPair *pair = &g_array_index(map->busiest, LtsPair, i);
    LtsRow *row = lts_row_new(lts_selection_of_module(pair->importer));
    row->id = i;
    lts_row_add_text(row, lts_scene_get_module_label(map->scene, pair->importer));
    lts_row_add_text(row, lts_scene_get_module_label(map->scene, pair->source));
    add_count(row, pair->traffic.taken, NULL);
    add_count(row, pair->traffic.refused, NULL);
    g_ptr_array_add(rows, row);
  }
  return rows;
}

static gpointer make_matrix(LtsJob *job, GError **error) {
  Mapping *mapping = job->input;
  if (!mapping->map) {
    mapping->map =
        lts_job_keep(job, lts_module_map_new(job->scene, mapping->what_if), lts_module_map_unref);
    mapping->pairs = lts_job_keep(job, list_pairs(mapping->map), g_ptr_array_unref);
  }
  return lts_matrix_new(mapping->map, mapping->opened);
}

static void show_matrix(gpointer view, LtsJob *job) {
  MapPage *self = view;
  const Mapping *mapping = job->input;
  const LtsModuleMap *map = mapping->map;
  gtk_widget_set_sensitive(lts_view_get(self, "tools"), map->pairs->len > 0);
  if (map->pairs->len == 0) {
    lts_view_show_message(self, _("No Imports"),
                          _("In this run no module considered importing a function from another."));
    lts_label_set(lts_view_get(self, "count"), NULL);
    return;
  }
  /* A what-if leaves the pairs as they are. */
  gboolean is_new = get_map(self) == NULL;
  lts_map_canvas_set_matrix(self->canvas, g_steal_pointer(&job->result));
  if (is_new) {
    guint n_modules = map->scene->index->n_modules, n_pairs = map->pairs->len;
    g_autofree char *modules = g_strdup_printf(lts_plural("%s module", "%s modules", n_modules),
                                               lts_format_count(n_modules).text);
    g_autofree char *pairs =
        g_strdup_printf(lts_plural("%s pair", "%s pairs", n_pairs), lts_format_count(n_pairs).text);
    lts_label_printf(lts_view_get(self, "count"), "%s · %s", modules, pairs);
    lts_table_view_set_rows(self->pairs, mapping->pairs);
    gtk_widget_set_visible(lts_view_get(self, "open"), map->groups->len > n_modules + 1);
  }
  gtk_widget_set_visible(lts_view_get(self, "changes"), map->what_if != NULL);
  LtsMapCell cell = find_chosen(self);
  if (cell.importers == LTS_NONE || cell.sources == LTS_NONE) {
    cell = map->busiest->len ? get_cell_of_pair(map, 0) : (LtsMapCell){1, 0};
    gboolean descending;
    if (lts_table_view_get_order(self->pairs, &descending) < 0)
      lts_table_view_reveal_row(self->pairs, 0);
  }
  choose_cell(self, cell, self->reveals);
  self->reveals = FALSE;
}

static GHashTable *new_opened(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void copy_entry(gpointer path, gpointer is_open, gpointer copy) {
  g_hash_table_insert(copy, g_strdup(path), is_open);
}

static void remake(MapPage *self) {
  static const LtsJobKind kind = {make_matrix, show_matrix, LTS_JOB_PLAIN,
                                  (GDestroyNotify)lts_matrix_free};
  LtsThinLink *link = lts_session_get_link(self->view.session);
  LtsModuleMap *map = get_map(self);
  Mapping *mapping = g_new0(Mapping, 1);
  LtsJob *job = lts_view_new_job(self, &kind, mapping);
  if (link->imports != job->scene->run->link->imports)
    mapping->what_if = lts_job_keep(job, lts_thin_link_ref(link), lts_thin_link_unref);
  if (map && map->what_if == mapping->what_if)
    mapping->map = lts_job_keep(job, lts_module_map_ref(map), lts_module_map_unref);
  mapping->opened = lts_job_keep(job, new_opened(), g_hash_table_unref);
  g_hash_table_foreach(self->opened, copy_entry, mapping->opened);
  lts_view_start(job);
}

static void set_open(MapPage *self, guint32 position, gboolean is_open) {
  const LtsMapGroup *group = lts_module_map_get(get_map(self), position);
  if (position > 0 && group->module == LTS_NONE)
    copy_entry((gpointer)group->path, GINT_TO_POINTER(is_open), self->opened);
}

/* Opens the folders that hide it. */
static void reveal_cell(MapPage *self, LtsMapCell cell) {
  for (guint32 at = cell.importers; at > 0; at = lts_module_map_get(get_map(self), at)->parent)
    set_open(self, at, TRUE);
  for (guint32 at = cell.sources; at > 0; at = lts_module_map_get(get_map(self), at)->parent)
    set_open(self, at, TRUE);
  choose_cell(self, cell, FALSE);
  self->reveals = TRUE;
  remake(self);
}

static void refresh(gpointer view, LtsChange changes) {
  MapPage *self = view;
  LtsSelection selection = lts_session_get_selection(self->view.session);
  if (changes & LTS_CHANGED_RUN) {
    lts_jobs_cancel(self, &listing_functions);
    lts_table_view_set_model(self->functions, NULL);
  }
  guint32 selected = changes & LTS_CHANGED_SELECTION && get_map(self) &&
                             selection.symbol == LTS_NONE && selection.module != LTS_NONE
                         ? get_map(self)->group_of[selection.module]
                         : LTS_NONE;
  if (selected != LTS_NONE && find_chosen(self).importers != selected &&
      find_chosen(self).sources != selected)
    reveal_cell(self, (LtsMapCell){selected, 0});
  else if (changes & (LTS_CHANGED_RUN | LTS_CHANGED_WHAT_IF))
    remake(self);
}

/* The module of a header, or LTS_NONE. */
static LtsModuleId get_headed_module(MapPage *self, LtsMapCell cell) {
  return cell.importers && cell.sources
             ? LTS_NONE
             : lts_module_map_get(get_map(self), cell.importers + cell.sources)->module;
}

static void on_moved(MapPage *self, guint item) {
  if (!get_map(self))
    return;
  LtsMapCell cell = lts_map_canvas_get_cell(self->canvas, item);
  lts_table_view_reveal_row(self->pairs, GTK_INVALID_LIST_POSITION);
  choose_cell(self, cell, FALSE);
  if (get_headed_module(self, cell) != LTS_NONE)
    gtk_widget_activate_action(GTK_WIDGET(self), "graph.select", "(uuu)", LTS_NONE, LTS_NONE,
                               get_headed_module(self, cell));
}

/* A folder's header opens or closes it. */
static void on_chosen(MapPage *self, guint item) {
  on_moved(self, item);
  LtsMapCell cell = lts_map_canvas_get_cell(self->canvas, item);
  if (!get_map(self) || (cell.importers && cell.sources) ||
      get_headed_module(self, cell) != LTS_NONE)
    return;
  const LtsMatrix *matrix = lts_map_canvas_get_matrix(self->canvas);
  guint32 folder = cell.importers + cell.sources;
  set_open(self, folder, !lts_matrix_get_line(matrix, matrix->line_of[folder])->is_open);
  remake(self);
}

static void on_activated(MapPage *self, guint item) {
  on_moved(self, item);
  LtsMapCell cell = lts_map_canvas_get_cell(self->canvas, item);
  if (get_map(self) && get_headed_module(self, cell) != LTS_NONE)
    gtk_widget_activate_action(GTK_WIDGET(self), "graph.focus", NULL);
  else if (get_map(self))
    reveal_cell(self, cell);
}

static void on_pair(MapPage *self, LtsRow *row) {
  if (get_map(self))
    reveal_cell(self, get_cell_of_pair(get_map(self), row->id));
}

static void on_function(GtkWidget *view, LtsRow *row) {
  LtsSelection call = row->selection;
  gtk_widget_activate_action(view, "graph.select", "(uuu)", call.symbol, call.caller, call.module);
}

static void open_function(GtkWidget *view, LtsRow *row) {
  on_function(view, row);
  gtk_widget_activate_action(view, "graph.focus", NULL);
}

static void open_all(MapPage *self, gboolean is_open) {
  for (guint32 i = 0; get_map(self) && i < get_map(self)->groups->len; i++)
    set_open(self, i, is_open);
  remake(self);
}

static void on_open_all(MapPage *self) {
  open_all(self, TRUE);
}

static void on_close_all(MapPage *self) {
  open_all(self, FALSE);
}

static void build(gpointer view) {
  static const LtsColumn pairs[] = {{N_("Into"), LTS_COLUMN_MODULE, 8},
                                    {N_("From"), LTS_COLUMN_MODULE, 8},
                                    {N_("Taken"), LTS_COLUMN_NUMBER, 3},
                                    {N_("Refused"), LTS_COLUMN_NUMBER, 3},
                                    {NULL}};
  static const LtsColumn functions[] = {{N_("Function"), LTS_COLUMN_CODE, 10},
                                        {N_("Result"), LTS_COLUMN_TEXT, 8},
                                        {N_("Size"), LTS_COLUMN_NUMBER, 3},
                                        {NULL}};
  MapPage *self = view;
  self->opened = new_opened();
  g_object_set_data_full(view, "opened", self->opened, (GDestroyNotify)g_hash_table_unref);
  self->canvas = lts_drawing_new(LTS_TYPE_MAP_CANVAS, _("Imports between modules"), self,
                                 G_CALLBACK(on_chosen), G_CALLBACK(on_activated));
  lts_connect(self->canvas, "moved", G_CALLBACK(on_moved), self);
  self->pairs = lts_table_view_new(_("Busiest pairs"), pairs, self, G_CALLBACK(on_pair), NULL);
  self->functions = lts_table_view_new(_("Functions that cross the cell"), functions, self,
                                       G_CALLBACK(on_function), G_CALLBACK(open_function));
  gtk_box_prepend(lts_view_get(self, "matrix"), lts_map_canvas_frame(self->canvas));
  lts_add_filling(lts_view_get(self, "pairs"), lts_named("pairs", GTK_WIDGET(self->pairs)));
  lts_add_filling(lts_view_get(self, "crossings"),
                  lts_named("crossings", GTK_WIDGET(self->functions)));
  lts_split_fill(lts_view_get(self, "lists"), lts_view_get(self, "pairs"),
                 lts_view_get(self, "crossings"), 0.38);
  lts_split_fill(lts_view_get(self, "content"), lts_view_get(self, "matrix"),
                 lts_view_get(self, "lists"), 0.54);
  lts_drawing_add_zoom(self->canvas, lts_view_get(self, "tools"));
  g_object_bind_property(lts_view_get(self, "open"), "visible", lts_view_get(self, "close"),
                         "visible", G_BINDING_DEFAULT);
  lts_view_connect(self, "open", "clicked", G_CALLBACK(on_open_all));
  lts_view_connect(self, "close", "clicked", G_CALLBACK(on_close_all));
}

const LtsViewKind lts_map_page = {
    "map",           "graph/map/page.ui",
    sizeof(MapPage), build,
    refresh,         .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_WHAT_IF};
