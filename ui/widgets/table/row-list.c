#include "ui/widgets/table/row-list.h"

struct _LtsRowList {
  GObject parent;
  guint first;
  guint n_rows;
  LtsMakeRowFunc make;
  gpointer data;
  GDestroyNotify free_data;
  GWeakRef *rows; /* A position keeps its row for as long as that is in use. */
};

static gpointer get_item(GListModel *list, guint position) {
  LtsRowList *self = LTS_ROW_LIST(list);
  if (position >= self->n_rows)
    return NULL;
  LtsRow *row = g_weak_ref_get(&self->rows[position]);
  if (!row)
    g_weak_ref_set(&self->rows[position], row = self->make(self->data, self->first + position));
  return row;
}

static guint get_n_items(GListModel *list) {
  return LTS_ROW_LIST(list)->n_rows;
}

static GType get_item_type(GListModel *list) {
  return LTS_TYPE_ROW;
}

static void init_list_model(GListModelInterface *interface) {
  *interface = (GListModelInterface){interface->g_iface, get_item_type, get_n_items, get_item};
}

G_DEFINE_FINAL_TYPE_WITH_CODE(LtsRowList, lts_row_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, init_list_model))

static void finalize(GObject *object) {
  LtsRowList *self = LTS_ROW_LIST(object);
  for (guint i = 0; i < self->n_rows; i++)
    g_weak_ref_clear(&self->rows[i]);
  g_free(self->rows);
  self->free_data(self->data);
  G_OBJECT_CLASS(lts_row_list_parent_class)->finalize(object);
}

static void lts_row_list_class_init(LtsRowListClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void lts_row_list_init(LtsRowList *self) {}

GListModel *lts_row_list_new(guint first, guint n_rows, LtsMakeRowFunc make, gpointer data,
                             GDestroyNotify free_data) {
  LtsRowList *self = g_object_new(LTS_TYPE_ROW_LIST, NULL);
  self->first = first;
  self->n_rows = n_rows;
  self->make = make;
  self->data = data;
  self->free_data = free_data;
  self->rows = g_new0(GWeakRef, n_rows);
  return G_LIST_MODEL(self);
}
