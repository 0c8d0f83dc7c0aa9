#include "ui/session/totals.h"

#define TOTALS_KEY "lts-totals"

struct LtsTotals {
  GMutex lock; /* Of all below. A quick job may wait for it, so the trees are read without. */
  LtsFunctionTable *plain;
  LtsFunctionTable *whole;
  LtsScene *baseline;
  GArray *changes;
  GMutex reading; /* Held while the trees are read, so that two views do not both do it. */
};

static void clear_totals(gpointer data) {
  LtsTotals *self = data;
  g_clear_pointer(&self->plain, lts_function_table_unref);
  lts_clear_aside(&self->whole, lts_function_table_unref);
  g_clear_pointer(&self->baseline, lts_scene_unref);
  g_clear_pointer(&self->changes, g_array_unref);
  g_mutex_clear(&self->lock);
  g_mutex_clear(&self->reading);
}

static void release(gpointer self) {
  g_atomic_rc_box_release_full(self, clear_totals);
}

/* What the session holds. Views hear of a new run before or after it does, so it knows its own. */
typedef struct {
  LtsScene *scene;
  LtsTotals *totals;
} Holder;

static void empty(Holder *holder) {
  g_clear_pointer(&holder->scene, lts_scene_unref);
  g_clear_pointer(&holder->totals, release);
}

static void drop_if_stale(LtsSession *session, LtsChange changes, Holder *holder) {
  if (holder->scene != lts_session_get_scene(session))
    empty(holder);
}

static void free_holder(gpointer holder) {
  empty(holder);
  g_free(holder);
}

LtsTotals *lts_totals_lend(LtsSession *session, LtsJob *job) {
  Holder *holder = g_object_get_data(G_OBJECT(session), TOTALS_KEY);
  if (!holder) {
    g_object_set_data_full(G_OBJECT(session), TOTALS_KEY, holder = g_new0(Holder, 1), free_holder);
    g_signal_connect(session, "changed", G_CALLBACK(drop_if_stale), holder);
  }
  drop_if_stale(session, LTS_CHANGED_RUN, holder);
  if (!holder->totals) {
    *holder = (Holder){lts_scene_ref(job->scene), g_atomic_rc_box_new0(LtsTotals)};
    g_mutex_init(&holder->totals->lock);
    g_mutex_init(&holder->totals->reading);
  }
  return lts_job_keep(job, g_atomic_rc_box_acquire(holder->totals), release);
}

static LtsFunctionTable *load_best(LtsTotals *self, LtsJob *job, GError **error) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->lock);
  if (!self->plain && !(self->plain = lts_function_table_load(job->store, job->scene, error)))
    return NULL;
  return lts_job_keep(job, lts_function_table_ref(self->whole ? self->whole : self->plain),
                      lts_function_table_unref);
}

static LtsFunctionTable *read_trees(LtsTotals *self, LtsJob *job, LtsEffort effort,
                                    GError **error) {
  LtsFunctionTable *whole =
      lts_function_table_add_trees(self->plain, job->store, effort, job->cancellable, error);
  if (!whole)
    return NULL;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->lock);
  g_clear_pointer(&self->whole, lts_function_table_unref);
  self->whole = lts_function_table_ref(whole);
  return lts_job_keep(job, whole, lts_function_table_unref);
}

LtsFunctionTable *lts_totals_load(LtsTotals *self, LtsJob *job, gboolean with_trees,
                                  GError **error) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED =
      with_trees ? g_mutex_locker_new(&self->reading) : NULL;
  LtsFunctionTable *table = load_best(self, job, error);
  return table && with_trees && !table->code ? read_trees(self, job, (LtsEffort){0}, error) : table;
}

LtsFunctionTable *lts_totals_measure(LtsTotals *self, LtsJob *job, GError **error) {
  const LtsConsent *consent = lts_store_check_trust(job->store, FALSE, error);
  return consent && lts_totals_load(self, job, TRUE, error)
             ? read_trees(self, job, (LtsEffort){consent, LTS_ANY_EFFORT}, error)
             : NULL;
}

void lts_totals_announce(LtsSession *session) {
  lts_session_emit(session, LTS_CHANGED_TREES);
}

GArray *lts_totals_compare(LtsTotals *self, LtsJob *job, GError **error) {
  if (!load_best(self, job, error))
    return NULL;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->lock);
  if (self->baseline != job->baseline) {
    GArray *changes = lts_function_table_compare(self->plain, job->store, job->baseline, error);
    if (!changes)
      return NULL;
    g_clear_pointer(&self->baseline, lts_scene_unref);
    g_clear_pointer(&self->changes, g_array_unref);
    self->baseline = lts_scene_ref(job->baseline);
    self->changes = changes;
  }
  return lts_job_keep(job, g_array_ref(self->changes), g_array_unref);
}
