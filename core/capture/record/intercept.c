#include "core/capture/record/intercept.h"

#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/base/shell.h"
#include "core/capture/command/arguments.h"
#include "core/capture/command/build-system.h"
#include "core/capture/record/linker.h"
#include "core/capture/snapshot/stat-cache.h"

#include <fcntl.h>
#include <gio/gunixsocketaddress.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  const char *folder;
  GStrv environment; /* The command's own. */
  LtsToolFunc func;
  gpointer data;
  GCancellable *cancellable;
  GCancellable *ended;
  LtsProcessSpec spec; /* The user's command, which a thread of its own sees through. */
  GError *failure;     /* That thread's. */
  GError *refusal;
} Server;

/* The words that a message begins with. */
enum {
  WORD_TOOL,
  WORD_PROCESS,
  WORD_PARENT,
  WORD_DIRECTORY,
  WORD_PROGRAM,
  WORD_ARGUMENTS,
};

static gpointer run_command(gpointer data) {
  Server *server = data;
  g_auto(LtsProcessResult) result = {0};
  if (lts_process_run(&server->spec, &result, server->cancellable, &server->failure)) {
    /* Ninja passes its commands' complaints on to its standard output. */
    g_string_prepend(result.errors, result.output->str);
    lts_process_check(&result, server->spec.argv[0], &server->failure);
  }
  g_cancellable_cancel(server->ended);
  return NULL;
}

static GSocket *listen_in(const char *path, GError **error) {
  g_autoptr(GSocket) listener = g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, 0, error);
  if (!listener)
    return NULL;
  int folder = open(path, O_PATH | O_CLOEXEC);
  g_autofree char *name = g_strdup_printf(LTS_INTERCEPT_ADDRESS, folder);
  g_autoptr(GSocketAddress) address = g_unix_socket_address_new(name);
  gboolean listening =
      g_socket_bind(listener, address, FALSE, error) && g_socket_listen(listener, error);
  close(folder);
  return listening ? g_steal_pointer(&listener) : NULL;
}

static const char *find_compile_level(const char *folder) {
  static const char *const levels[] = {LTS_COMPILE_LEVELS};
  for (gsize i = 0; i < G_N_ELEMENTS(levels); i++) {
    g_autofree char *mark = g_strconcat(folder, "/-O", levels[i], NULL);
    if (g_file_test(mark, G_FILE_TEST_EXISTS))
      return levels[i];
  }
  return NULL;
}

static GStrv read_process_words(const char *process, const char *name) {
  g_autofree char *path = g_build_filename("/proc", process, name, NULL);
  g_autofree char *text = NULL;
  gsize size = 0;
  g_file_get_contents(path, &text, &size, NULL);
  return lts_words_unpack(text, size);
}

static GStrv read_environment(const Server *server, const char *process) {
  static const char *const ours[] = {"LD_PRELOAD", "ASAN_OPTIONS", LTS_INTERCEPT_VARIABLE,
                                     LTS_BUILD_TOOL_VARIABLE};
  GStrv environment = read_process_words(process, "environ");
  for (gsize i = 0; i < G_N_ELEMENTS(ours); i++) {
    const char *value = g_environ_getenv(server->environment, ours[i]);
    environment = value ? g_environ_setenv(environment, ours[i], value, TRUE)
                        : g_environ_unsetenv(environment, ours[i]);
  }
  return environment;
}

static LtsVerdict judge(Server *server, const char *const *message, GString *output) {
  g_auto(GStrv) parent = read_process_words(message[WORD_PARENT], "cmdline");
  g_auto(GStrv) environment = read_environment(server, message[WORD_PROCESS]);
  LtsToolCall call = {.tool = (LtsTool)*message[WORD_TOOL],
                      .directory = message[WORD_DIRECTORY],
                      .program = message[WORD_PROGRAM],
                      .arguments = message + WORD_ARGUMENTS,
                      .environment = environment,
                      .parent = (const char *const *)parent,
                      .compile_level = find_compile_level(server->folder),
                      .output = output};
  if ((call.tool == LTS_TOOL_MAKE || call.tool == LTS_TOOL_NINJA) &&
      !lts_build_system_check_folder(call.arguments, call.directory,
                                     server->refusal ? NULL : &server->refusal))
    return LTS_VERDICT_FAIL;
  return server->func(&call, server->data);
}

static void answer(Server *server, GSocket *tool) {
  g_autoptr(GString) message = g_string_new(NULL);
  char block[16384];
  gssize size;
  while ((size = g_socket_receive(tool, block, sizeof block, server->cancellable, NULL)) > 0)
    g_string_append_len(message, block, size);
  g_auto(GStrv) words = lts_words_unpack(message->str, message->len);
  if (size < 0 || g_strv_length(words) < WORD_ARGUMENTS)
    return;
  g_autoptr(GString) reply = g_string_new(NULL);
  LtsVerdict verdict = judge(server, (const char *const *)words, reply);
  g_string_prepend_c(reply, (char)verdict);
  for (gsize sent = 0; sent < reply->len && size >= 0; sent += (gsize)size)
    size = g_socket_send(tool, reply->str + sent, reply->len - sent, server->cancellable, NULL);
}

static GStrv extend(GStrv environment, const char *name, const char *item) {
  const char *present = g_environ_getenv(environment, name);
  g_autofree char *value =
      present && *present ? g_strconcat(present, ":", item, NULL) : g_strdup(item);
  return g_environ_setenv(environment, name, value, TRUE);
}

static GStrv dup_environment(GStrv own, const char *folder, const char *library, int open_library) {
  /* LD_PRELOAD has no way to quote these. */
  g_autofree char *path = strpbrk(library, " :$")
                              ? g_strdup_printf("/proc/%d/fd/%d", getpid(), open_library)
                              : g_strdup(library);
  GStrv environment = g_environ_unsetenv(g_strdupv(own), LTS_BUILD_TOOL_VARIABLE);
  environment = extend(environment, "LD_PRELOAD", path);
  /* A program built with AddressSanitizer would refuse to run beside a preloaded library. */
  environment = extend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
  return g_environ_setenv(environment, LTS_INTERCEPT_VARIABLE, folder, TRUE);
}

gboolean lts_intercept(const LtsUserCommand *command, LtsCache *cache, LtsToolFunc func,
                       gpointer data, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsScratch) scratch = lts_scratch_new(cache, error);
  g_autoptr(GSocket) listener = scratch ? listen_in(lts_scratch_get_path(scratch), error) : NULL;
  if (!listener)
    return FALSE;
  g_autofree char *library = lts_paths_dup_program("ltoscope-preload.so");
  int open_library = open(library, O_RDONLY | O_CLOEXEC);
  if (open_library < 0)
    return lts_fail_errno(error, library);

  g_auto(GStrv) own = command->environment ? g_strdupv(command->environment) : g_get_environ();
  g_auto(GStrv) environment =
      dup_environment(own, lts_scratch_get_path(scratch), library, open_library);
  g_autoptr(GCancellable) ended = g_cancellable_new();
  LtsProcessSpec spec = {command->words, command->directory, (const char *const *)environment,
                         .inherit_streams = !command->quiet};
  Server server = {lts_scratch_get_path(scratch), own, func, data, cancellable, ended, spec};
  GThread *thread = g_thread_new("command", run_command, &server);
  for (GSocket *tool; (tool = g_socket_accept(listener, ended, NULL)); g_object_unref(tool))
    answer(&server, tool);
  /* Any tool that still waits is let go. */
  g_socket_close(listener, NULL);
  g_thread_join(thread);
  close(open_library);
  if (server.refusal)
    g_clear_error(&server.failure);
  GError *failure = server.refusal ? server.refusal : server.failure;
  if (failure)
    g_propagate_error(error, failure);
  return !failure;
}

LtsRecipe *lts_tool_call_dup_recipe(const LtsToolCall *call, const LtsUserCommand *command,
                                    GError **error) {
  const char *const *words = call->arguments;
  /* This is how rustc tells its own lld to be ld.lld. */
  if (g_strcmp0(words[0], "-flavor") == 0 && words[1])
    words += 2;
  g_autoptr(LtsRecipe) recipe = lts_recipe_new();
  recipe->directory = g_strdup(call->directory);
  recipe->arguments = lts_response_files_expand(words, call->directory, NULL, error);
  if (!recipe->arguments)
    return NULL;
  if (!g_strv_equal(words, (const char *const *)recipe->arguments)) {
    recipe->written = g_strdupv((GStrv)words);
    lts_linker_locate_plugins(recipe->written, call->directory, call->environment);
  }
  lts_linker_locate_plugins(recipe->arguments, call->directory, call->environment);
  recipe->linker = lts_path_resolve(call->directory, call->program);
  recipe->command_directory = g_strdup(command->directory);
  recipe->command = g_strdupv((GStrv)command->words);
  recipe->owner = lts_consent_dup_own_name();
  recipe->driver = lts_driver_is_command(call->parent) ? g_strdupv((GStrv)call->parent) : NULL;
  recipe->compile_level = g_strdup(call->compile_level);
  return g_steal_pointer(&recipe);
}

/* 0 if there is no such file. */
static gint64 read_modification_time(const char *directory, const char *path) {
  g_autofree char *place = lts_path_resolve(directory, path);
  struct stat status;
  return stat(place, &status) == 0
             ? status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000
             : 0;
}

static void look_at_files(LtsObservedLink *link, GArray *arguments, GPtrArray *paths) {
  const char *directory = link->recipe->directory;
  gint64 linked = read_modification_time(directory, lts_arguments_get_output(arguments));
  link->earlier_output = linked;
  link->outdated = linked == 0;
  /* rustc writes its objects anew for each link, so their age says nothing. */
  gboolean ages_count = !lts_build_system_is_rust(link->recipe);
  for (guint i = 0; i < paths->len; i++) {
    lts_survey_add_file(&link->survey, directory, paths->pdata[i]);
    link->outdated |= ages_count && read_modification_time(directory, paths->pdata[i]) > linked;
  }
  link->uses_lto = link->survey.has_bitcode ||
                   (link->survey.fat_object && lts_arguments_get_flag(arguments, "fat", FALSE));
}

LtsObservedLink *lts_observed_link_new(LtsRecipe *recipe, LtsCache *cache, GError **error) {
  g_autoptr(LtsObservedLink) link = g_new0(LtsObservedLink, 1);
  link->recipe = recipe;
  link->output = lts_recipe_dup_output(recipe);
  const char *const *words = (const char *const *)recipe->arguments;
  g_autoptr(GArray) arguments = lts_arguments_split(words, NULL);
  if (!arguments || g_strv_contains(words, "--version"))
    return NULL;
  g_autoptr(LtsStatCache) stats = lts_stat_cache_open(LTS_RESOLVED_INPUTS, recipe, cache);
  g_autoptr(GPtrArray) paths = lts_stat_cache_find_named(stats, arguments);
  if (paths->len == 0)
    return NULL;
  look_at_files(link, arguments, paths);
  if (link->uses_lto && !(link->inputs = lts_stat_cache_copy(stats, paths, error)))
    return NULL;
  return g_steal_pointer(&link);
}

void lts_observed_link_free(LtsObservedLink *link) {
  g_clear_pointer(&link->recipe, lts_recipe_free);
  g_free(link->output);
  lts_survey_clear(&link->survey);
  g_clear_pointer(&link->inputs, g_ptr_array_unref);
  g_free(link);
}

gboolean lts_observed_link_has_written(const LtsObservedLink *link) {
  gint64 written = read_modification_time("/", link->output);
  return written != 0 && written != link->earlier_output;
}

gboolean lts_observed_link_keep_lost_inputs(LtsObservedLink *link, LtsCache *cache,
                                            GError **error) {
  LtsRecipe *recipe = link->recipe;
  const char *const *written = (const char *const *)recipe->written;
  g_auto(GStrv) words =
      written ? lts_response_files_expand(written, recipe->directory, NULL, NULL) : NULL;
  if (!words || !g_strv_equal((const char *const *)words, (const char *const *)recipe->arguments))
    g_clear_pointer(&recipe->written, g_strfreev);

  for (guint i = 0; link->inputs && i < link->inputs->len; i++) {
    const LtsInput *input = link->inputs->pdata[i];
    g_autofree char *place = lts_path_resolve(link->recipe->directory, input->path);
    if (g_file_test(place, G_FILE_TEST_EXISTS))
      continue;
    g_autoptr(GBytes) content = lts_input_load(input, cache, error);
    if (!content)
      return FALSE;
    lts_recipe_keep(link->recipe, input->path, content);
  }
  return TRUE;
}
