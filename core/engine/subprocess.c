/* The parent sends one order. The child answers with any number of news about progress and
 * warnings, and then about its end. To cancel, the parent ends its half of the stream. */
#include "core/engine/subprocess.h"

#include "core/backend/workers/channel.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/store/targets.h"

#include <sys/socket.h>

typedef struct {
  const char *workspace;
  LtsHash link;
  LtsMode mode;
  const char *settings;
  LtsBuild build; /* Only what is plain or text. */
  const char *target;
} Order;

typedef struct {
  LtsProgress progress; /* Unless its phase is NULL. */
  const char *warning;
  gint64 run; /* Either this or the error ends the build. */
  const char *error_domain;
  int error_code;
  const char *error_message;
} News;

static const LtsSchema order_schema = LTS_SCHEMA(
    Order, LTS_MEMBER(Order, workspace), LTS_MEMBER(Order, link), LTS_MEMBER(Order, target),
    LTS_MEMBER(Order, mode), LTS_MEMBER(Order, settings), LTS_MEMBER(Order, build.jobs),
    LTS_MEMBER(Order, build.output), LTS_MEMBER(Order, build.label),
    LTS_MEMBER(Order, build.first_module), LTS_MEMBER(Order, build.fresh),
    LTS_MEMBER(Order, build.repeat_of), LTS_MEMBER(Order, build.hosts));

static const LtsSchema news_schema =
    LTS_SCHEMA(News, LTS_MEMBER(News, progress.phase), LTS_MEMBER(News, progress.n_done),
               LTS_MEMBER(News, progress.n_total), LTS_MEMBER(News, progress.fraction),
               LTS_MEMBER(News, progress.module), LTS_MEMBER(News, progress.text_bytes),
               LTS_MEMBER(News, warning), LTS_MEMBER(News, run), LTS_MEMBER(News, error_domain),
               LTS_MEMBER(News, error_code), LTS_MEMBER(News, error_message));

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Order, lts_decoded_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(News, lts_decoded_free)

static LtsHash hash_link(const LtsRecipe *recipe) {
  LtsHasher *hasher = lts_hasher_new("link");
  lts_recipe_hash_link(recipe, hasher);
  return lts_hasher_finish(hasher);
}

/* Passes the child's news on. Returns how the build ended, or NULL if the child did not say. */
static News *relay(int channel, const LtsBuild *build) {
  for (;;) {
    g_autoptr(News) news = lts_channel_receive(channel, &news_schema);
    if (!news || news->run || news->error_message)
      return g_steal_pointer(&news);
    if (news->progress.phase && build->progress)
      build->progress(&news->progress, build->data);
    if (news->warning && build->warn)
      build->warn(news->warning, build->data);
  }
}

static void hang_up(GCancellable *cancellable, gpointer channel) {
  shutdown(GPOINTER_TO_INT(channel), SHUT_WR);
}

static News *converse(int channel, const LtsStore *store, const LtsBuild *build,
                      GCancellable *cancellable) {
  g_autofree char *settings = lts_settings_format(build->settings);
  Order order = {
      lts_store_get_path(store),  hash_link(build->recipe), build->settings->mode, settings, *build,
      lts_store_get_target(store)};
  if (!lts_channel_send(channel, &order_schema, &order))
    return NULL;
  gulong handler = cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(hang_up),
                                                       GINT_TO_POINTER(channel), NULL)
                               : 0;
  News *end = relay(channel, build);
  g_cancellable_disconnect(cancellable, handler);
  return end;
}

gint64 lts_build_in_subprocess(LtsStore *store, const LtsBuild *build, GCancellable *cancellable,
                               GError **error) {
  g_assert(!build->printed);
  g_autofree char *program = lts_paths_dup_program("ltoscope");
  LtsProcessSpec spec = {.argv = (const char *[]){program, "subprocess", NULL}, .channel = TRUE};
  g_autoptr(LtsProcess) child = lts_process_start(&spec, error);
  if (!child)
    return 0;
  g_autoptr(News) end = converse(lts_process_get_channel(child), store, build, cancellable);
  g_auto(LtsProcessResult) result = {0};
  if (!lts_process_wait(child, &result, NULL, error))
    return 0;
  if (end && end->error_message)
    g_set_error_literal(error, g_quark_from_string(end->error_domain), end->error_code,
                        end->error_message);
  else if (!end && lts_process_check(&result, _("the build"), error))
    lts_fail(error, LTS_ERROR_TOOL, _("the build ended without a result"));
  return end ? end->run : 0;
}

static void tell(News news) {
  lts_channel_send(LTS_CHANNEL_FD, &news_schema, &news);
}

static void send_progress(const LtsProgress *progress, gpointer data) {
  tell((News){*progress});
}

static void send_warning(const char *message, gpointer data) {
  tell((News){.warning = message});
}

static gpointer await_hanging_up(gpointer cancellable) {
  lts_decoded_free(lts_channel_receive(LTS_CHANNEL_FD, &order_schema));
  g_cancellable_cancel(cancellable);
  g_object_unref(cancellable);
  return NULL;
}

static gint64 build_as_ordered(const Order *order, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsStore) store = lts_store_open(order->workspace, LTS_STORE_EXISTING, error);
  if (store)
    lts_store_narrow(store, order->target);
  g_autoptr(LtsRecipe) recipe = store ? lts_engine_load_recipe(store, FALSE, error) : NULL;
  g_autoptr(LtsSettings) settings =
      recipe ? lts_settings_parse(order->settings, order->mode, error) : NULL;
  if (!settings)
    return 0;
  if (!lts_hash_equal(hash_link(recipe), order->link))
    return lts_fail(error, LTS_ERROR_INPUT,
                    _("%s: another link has been recorded in the meantime; start again"),
                    order->workspace);
  LtsBuild build = order->build;
  build.recipe = recipe;
  build.settings = settings;
  build.progress = send_progress;
  build.warn = send_warning;
  build.tells_sizes = build.withdraws = TRUE;
  return lts_engine_build(store, &build, cancellable, error);
}

gboolean lts_serve_build(GCancellable *cancellable, GError **error) {
  g_autoptr(Order) order = lts_channel_receive(LTS_CHANNEL_FD, &order_schema);
  if (!order)
    return lts_fail(error, LTS_ERROR_USAGE, _("this command is for ltoscope’s own use"));
  g_thread_unref(g_thread_new("parent", await_hanging_up, g_object_ref(cancellable)));
  g_autoptr(GError) failure = NULL;
  gint64 run = build_as_ordered(order, cancellable, &failure);
  tell(run ? (News){.run = run}
           : (News){.error_domain = g_quark_to_string(failure->domain),
                    .error_code = failure->code,
                    .error_message = failure->message});
  return TRUE;
}
