/* The parent sends one request. The child answers with any number of "progress" and "warning"
 * messages, and then "done" or "failed". To cancel, the parent ends its half of the stream. */
#include "core/engine/subprocess.h"

#include "core/backend/workers/channel.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"

#include <sys/socket.h>

/* The workspace, the link's hash, the mode, the settings, then the rest in LtsBuild's order. An
 * absent text is empty. */
#define REQUEST_TYPE "(ayayuayuayayaybxay)"
#define ANSWER_TYPE "(sv)"

static LtsHashText hash_link(const LtsRecipe *recipe) {
  LtsHasher *hasher = lts_hasher_new("link");
  lts_recipe_hash_link(recipe, hasher);
  return lts_hash_format(lts_hasher_finish(hasher));
}

static const char *or_empty(const char *text) {
  return text ? text : "";
}

static const char *or_null(const char *text) {
  return *text ? text : NULL;
}

static GVariant *new_request(const LtsStore *store, const LtsBuild *build) {
  g_autofree char *settings = lts_settings_format(build->settings);
  return g_variant_new(
      "(^ay^ayu^ayu^ay^ay^aybx^ay)", lts_store_get_path(store), hash_link(build->recipe).text,
      build->settings->mode, settings, build->jobs, or_empty(build->output), or_empty(build->label),
      or_empty(build->first_module), build->fresh, build->repeat_of, or_empty(build->hosts));
}

/* Passes the child's news on. Returns how the build ended, or NULL if the child did not say. */
static GVariant *relay(int channel, const LtsBuild *build) {
  for (;;) {
    g_autoptr(GVariant) answer = lts_channel_receive(channel, ANSWER_TYPE);
    if (!answer)
      return NULL;
    const char *kind;
    g_autoptr(GVariant) content = NULL;
    g_variant_get(answer, "(&sv)", &kind, &content);
    if (g_str_equal(kind, "progress")) {
      LtsProgress progress;
      g_variant_get(content, "(&suud^&ay)", &progress.phase, &progress.n_done, &progress.n_total,
                    &progress.fraction, &progress.module);
      progress.module = or_null(progress.module);
      if (build->progress)
        build->progress(&progress, build->data);
    } else if (!g_str_equal(kind, "warning")) {
      return g_steal_pointer(&content);
    } else if (build->warn) {
      build->warn(g_variant_get_bytestring(content), build->data);
    }
  }
}

static void hang_up(GCancellable *cancellable, gpointer channel) {
  shutdown(GPOINTER_TO_INT(channel), SHUT_WR);
}

static GVariant *converse(int channel, const LtsStore *store, const LtsBuild *build,
                          GCancellable *cancellable) {
  if (!lts_channel_send(channel, new_request(store, build)))
    return NULL;
  gulong handler = cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(hang_up),
                                                       GINT_TO_POINTER(channel), NULL)
                               : 0;
  GVariant *end = relay(channel, build);
  g_cancellable_disconnect(cancellable, handler);
  return end;
}

static gint64 read_end(GVariant *end, GError **error) {
  if (g_variant_is_of_type(end, G_VARIANT_TYPE_INT64))
    return g_variant_get_int64(end);
  const char *domain, *message;
  int code;
  g_variant_get(end, "(&si^&ay)", &domain, &code, &message);
  g_set_error_literal(error, g_quark_from_string(domain), code, message);
  return 0;
}

gint64 lts_build_apart(LtsStore *store, const LtsBuild *build, GCancellable *cancellable,
                       GError **error) {
  g_assert(!build->printed);
  g_autofree char *program = lts_paths_dup_program("ltoscope");
  LtsProcessSpec spec = {.argv = (const char *[]){program, "apart", NULL}, .channel = TRUE};
  g_autoptr(LtsProcess) child = lts_process_start(&spec, error);
  if (!child)
    return 0;
  g_autoptr(GVariant) end = converse(lts_process_get_channel(child), store, build, cancellable);
  g_auto(LtsProcessResult) result = {0};
  if (!lts_process_wait(child, &result, NULL, error))
    return 0;
  if (end)
    return read_end(end, error);
  if (lts_process_check(&result, _("the build"), error))
    lts_fail(error, LTS_ERROR_TOOL, _("the build ended without a result"));
  return 0;
}

static void answer(const char *kind, GVariant *content) {
  lts_channel_send(LTS_CHANNEL_FD, g_variant_new(ANSWER_TYPE, kind, content));
}

static void send_progress(const LtsProgress *progress, gpointer data) {
  answer("progress",
         g_variant_new("(suud^ay)", progress->phase, progress->n_done, progress->n_total,
                       progress->fraction, or_empty(progress->module)));
}

static void send_warning(const char *message, gpointer data) {
  answer("warning", g_variant_new_bytestring(message));
}

static gpointer await_hanging_up(gpointer cancellable) {
  g_autoptr(GVariant) nothing = lts_channel_receive(LTS_CHANNEL_FD, REQUEST_TYPE);
  g_cancellable_cancel(cancellable);
  g_object_unref(cancellable);
  return NULL;
}

static gint64 build_as_asked(GVariant *request, GCancellable *cancellable, GError **error) {
  LtsBuild build = {.progress = send_progress, .warn = send_warning};
  const char *path, *link, *assignments;
  LtsMode mode;
  g_variant_get(request, "(^&ay^&ayu^&ayu^&ay^&ay^&aybx^&ay)", &path, &link, &mode, &assignments,
                &build.jobs, &build.output, &build.label, &build.first_module, &build.fresh,
                &build.repeat_of, &build.hosts);
  const char **optional[] = {&build.output, &build.label, &build.first_module, &build.hosts};
  for (gsize i = 0; i < G_N_ELEMENTS(optional); i++)
    *optional[i] = or_null(*optional[i]);

  g_autoptr(LtsStore) store = lts_store_open(path, LTS_STORE_EXISTING, error);
  g_autoptr(LtsRecipe) recipe = store ? lts_engine_load_recipe(store, FALSE, error) : NULL;
  g_autoptr(LtsSettings) settings = recipe ? lts_settings_parse(assignments, mode, error) : NULL;
  if (!settings)
    return 0;
  if (!g_str_equal(hash_link(recipe).text, link))
    return lts_fail(error, LTS_ERROR_INPUT,
                    _("%s: another link has been recorded in the meantime; start again"), path);
  build.recipe = recipe;
  build.settings = settings;
  return lts_engine_build(store, &build, cancellable, error);
}

gboolean lts_serve_build(GCancellable *cancellable, GError **error) {
  g_autoptr(GVariant) request = lts_channel_receive(LTS_CHANNEL_FD, REQUEST_TYPE);
  if (!request)
    return lts_fail(error, LTS_ERROR_USAGE, _("this command is for ltoscope’s own use"));
  g_thread_unref(g_thread_new("parent", await_hanging_up, g_object_ref(cancellable)));
  g_autoptr(GError) failure = NULL;
  gint64 run = build_as_asked(request, cancellable, &failure);
  if (run)
    answer("done", g_variant_new_int64(run));
  else
    answer("failed", g_variant_new("(si^ay)", g_quark_to_string(failure->domain), failure->code,
                                   failure->message));
  return TRUE;
}
