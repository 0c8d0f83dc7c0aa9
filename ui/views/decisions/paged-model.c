#include "ui/views/decisions/paged-model.h"

#include "ui/widgets/widgets.h"

#define PAGE_ROWS 64

struct _LtsPagedModel {
  GObject parent;
  guint n_rows;
  LtsJob *listing;
  const LtsDecisionQuery *query;
  LtsDecisionList *list;
  GHashTable *rows; /* The rows that are alive, by position. It owns none of them. */
  guint idle;
};

static void init_list_model(GListModelInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(LtsPagedModel, lts_paged_model, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, init_list_model))

typedef struct {
  guint first;
  guint count;
  GPtrArray *rows;
} Page;

static void read_next_page(gpointer data);

static void add_row(const LtsListedDecision *decision, gpointer data) {
  const LtsJob *job = data;
  const LtsPagedModel *self = job->owner;
  g_ptr_array_add(((Page *)job->input)->rows,
                  lts_decision_row_new(self->listing->scene, self->query, decision));
}

static gpointer read_page(LtsJob *job, GError **error) {
  const LtsPagedModel *self = job->owner;
  Page *page = job->input;
  page->rows = lts_job_keep(job, lts_row_array_new(), g_ptr_array_unref);
  return lts_decision_list_read(self->list, page->first, page->count, add_row, job, error) ? page
                                                                                           : NULL;
}

static void fill_rows(gpointer owner, LtsJob *job) {
  LtsPagedModel *self = owner;
  const Page *page = job->input;
  if (job->error) {
    g_signal_emit_by_name(self, "failed", job->error);
    return;
  }
  g_assert(page->rows->len == page->count);
  for (guint i = 0; i < page->count; i++) {
    LtsRow *row = g_hash_table_lookup(self->rows, GUINT_TO_POINTER(page->first + i));
    if (row && row->cells->len == 0)
      lts_row_fill(row, page->rows->pdata[i]);
  }
  if (!self->idle)
    read_next_page(self);
}

static void read_next_page(gpointer data) {
  static const LtsJobKind reading = {read_page, fill_rows};
  LtsPagedModel *self = data;
  self->idle = 0;
  guint first = G_MAXUINT;
  GHashTableIter rows;
  gpointer position, row;
  g_hash_table_iter_init(&rows, self->rows);
  while (g_hash_table_iter_next(&rows, &position, &row))
    if (((LtsRow *)row)->cells->len == 0)
      first = MIN(first, GPOINTER_TO_UINT(position));
  if (first == G_MAXUINT || lts_jobs_are_running(self, NULL))
    return;
  Page page = {first, MIN(PAGE_ROWS, self->n_rows - first)};
  lts_job_start(lts_job_new(self, &reading, g_memdup2(&page, sizeof page)));
}

static gboolean is_row(gpointer position, gpointer row, gpointer wanted) {
  return row == wanted;
}

static void forget_row(gpointer self, GObject *row) {
  g_hash_table_foreach_remove(LTS_PAGED_MODEL(self)->rows, is_row, row);
}

static gpointer get_item(GListModel *list, guint position) {
  LtsPagedModel *self = LTS_PAGED_MODEL(list);
  if (position >= self->n_rows)
    return NULL;
  LtsRow *row = g_hash_table_lookup(self->rows, GUINT_TO_POINTER(position));
  if (row)
    return g_object_ref(row);
  row = lts_row_new(lts_selection_of_symbol(LTS_NONE));
  g_hash_table_insert(self->rows, GUINT_TO_POINTER(position), row);
  g_object_weak_ref(G_OBJECT(row), forget_row, self);
  if (!self->idle)
    self->idle = g_idle_add_once(read_next_page, self);
  return row;
}

static guint get_n_items(GListModel *list) {
  return LTS_PAGED_MODEL(list)->n_rows;
}

static GType get_item_type(GListModel *list) {
  return LTS_TYPE_ROW;
}

static void init_list_model(GListModelInterface *interface) {
  interface->get_item = get_item;
  interface->get_n_items = get_n_items;
  interface->get_item_type = get_item_type;
}

static void release_row(gpointer position, gpointer row, gpointer self) {
  g_object_weak_unref(row, forget_row, self);
}

static void finalize(GObject *object) {
  LtsPagedModel *self = LTS_PAGED_MODEL(object);
  g_clear_handle_id(&self->idle, g_source_remove);
  g_hash_table_foreach(self->rows, release_row, self);
  g_hash_table_unref(self->rows);
  lts_job_unref(self->listing);
  G_OBJECT_CLASS(lts_paged_model_parent_class)->finalize(object);
}

static void lts_paged_model_class_init(LtsPagedModelClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  lts_signal_new(class, "failed", G_TYPE_ERROR);
}

static void lts_paged_model_init(LtsPagedModel *self) {
  self->rows = g_hash_table_new(NULL, NULL);
}

LtsPagedModel *lts_paged_model_new(LtsJob *listing, const LtsDecisionQuery *query,
                                   LtsDecisionList *list) {
  LtsPagedModel *self = g_object_new(LTS_TYPE_PAGED_MODEL, NULL);
  self->n_rows = lts_decision_list_get_length(list);
  self->listing = lts_job_ref(listing);
  self->query = query;
  self->list = list;
  return self;
}
