#include "app/cli/patience.h"

#include "app/cli/cli.h"

#include <unistd.h>

struct LtsPatience {
  const char *message;
  GAsyncQueue *done;
  GThread *thread;
};

static gpointer wait_a_second(gpointer data) {
  LtsPatience *patience = data;
  if (!g_async_queue_timeout_pop(patience->done, G_USEC_PER_SEC) && isatty(STDERR_FILENO))
    lts_cli_note("%s", patience->message);
  return NULL;
}

LtsPatience *lts_patience_new(const char *message) {
  LtsPatience *patience = g_new(LtsPatience, 1);
  *patience = (LtsPatience){message, g_async_queue_new()};
  patience->thread = g_thread_new("patience", wait_a_second, patience);
  return patience;
}

void lts_patience_free(LtsPatience *patience) {
  g_async_queue_push(patience->done, patience);
  g_thread_join(patience->thread);
  g_async_queue_unref(patience->done);
  g_free(patience);
}
