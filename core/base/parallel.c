#include "core/base/parallel.h"

typedef struct {
  LtsParallelFunc func;
  gpointer data;
  guint n_items;
  int next_item;
  int next_thread;
} Loop;

static gpointer take_items(gpointer data) {
  Loop *loop = data;
  guint thread = (guint)g_atomic_int_add(&loop->next_thread, 1);
  for (;;) {
    guint item = (guint)g_atomic_int_add(&loop->next_item, 1);
    if (item >= loop->n_items)
      return NULL;
    loop->func(item, thread, loop->data);
  }
}

void lts_parallel_for(guint n_items, guint n_threads, LtsParallelFunc func, gpointer data) {
  Loop loop = {.func = func, .data = data, .n_items = n_items};
  g_autoptr(GPtrArray) others = g_ptr_array_new();
  for (guint i = 1; i < MIN(n_threads, n_items); i++)
    g_ptr_array_add(others, g_thread_new("ltoscope", take_items, &loop));
  take_items(&loop);
  for (guint i = 0; i < others->len; i++)
    g_thread_join(others->pdata[i]);
}
