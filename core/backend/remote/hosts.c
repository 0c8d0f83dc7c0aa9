#include "core/backend/remote/hosts.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"

#include <string.h>
#include <sys/wait.h>

#define HOST_PATTERN \
  "^(?:([0-9]{1,9})/)?(?:(.*\\S)\\s+)?(?:((?:\\w[\\w.-]*@)?\\w[\\w.-]*)(?::([0-9]{1,5}))?|:)$"
#define SSH_FAILURE 255
#define CHECK_DEADLINE_SECONDS 60

enum {
  PART_SLOTS = 1,
  PART_COMMAND,
  PART_HOST,
  PART_PORT,
};

/* Nobody is there to type a password, and a host that falls silent has to count as lost. */
static const char *ssh_options[] = {"-oBatchMode=yes", "-oConnectTimeout=10",
                                    "-oServerAliveInterval=10", NULL};

static void free_host(gpointer data) {
  LtsHost *host = data;
  g_free(host->name);
  g_strfreev(host->ssh);
  g_free(host);
}

static GStrv dup_ssh_command(const GMatchInfo *match, const char *address) {
  g_autofree char *written = g_match_info_fetch(match, PART_COMMAND);
  g_autofree char *port = g_match_info_fetch(match, PART_PORT);
  const char *usual = g_getenv("PARALLEL_SSH");
  g_auto(GStrv) program = NULL;
  if (!g_shell_parse_argv(*written          ? written
                          : usual && *usual ? usual
                                            : "ssh",
                          NULL, &program, NULL))
    return NULL;
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_addv(words, (const char **)program);
  g_strv_builder_addv(words, ssh_options);
  if (port && *port)
    g_strv_builder_add_many(words, "-p", port, NULL);
  g_strv_builder_add(words, address);
  return g_strv_builder_end(words);
}

static gboolean read_host(LtsHost *host, const GRegex *pattern) {
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(pattern, host->name, 0, &match))
    return FALSE;
  g_autofree char *slots = g_match_info_fetch(match, PART_SLOTS);
  g_autofree char *address = g_match_info_fetch(match, PART_HOST);
  if (slots && *slots) {
    host->slots = (guint)g_ascii_strtoull(slots, NULL, 10);
    if (host->slots == 0 || host->slots > LTS_MAX_SLOTS)
      return FALSE;
  }
  return !address || !*address || (host->ssh = dup_ssh_command(match, address));
}

GPtrArray *lts_hosts_parse(const char *list, GError **error) {
  g_autoptr(GRegex) pattern = g_regex_new(HOST_PATTERN, G_REGEX_RAW, 0, NULL);
  g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(free_host);
  g_auto(GStrv) names = g_strsplit_set(list, ",\n", -1);
  for (GStrv name = names; *name; name++) {
    if (!*g_strstrip(*name))
      continue;
    LtsHost *host = g_new0(LtsHost, 1);
    host->name = g_strdup(*name);
    g_ptr_array_add(hosts, host);
    if (!read_host(host, pattern)) {
      lts_fail(error, LTS_ERROR_USAGE,
               _("“%s” is no host: write [SLOTS/][USER@]HOST[:PORT], with 1 to %d slots"), *name,
               LTS_MAX_SLOTS);
      return NULL;
    }
  }
  if (hosts->len > 0 && hosts->len <= LTS_MAX_HOSTS)
    return g_steal_pointer(&hosts);
  lts_fail(error, LTS_ERROR_USAGE, _("--hosts takes 1 to %d hosts, parted by commas"),
           LTS_MAX_HOSTS);
  return NULL;
}

/* A host that has ltoscope where this machine has it needs no setting up. */
char *lts_hosts_dup_worker_command(void) {
  g_autofree char *program = lts_paths_dup_program("ltoscope");
  g_autofree char *folder = g_path_get_dirname(program);
  g_autofree char *quoted = g_shell_quote(folder);
  return g_strdup_printf("env PATH=%s:\"$PATH\" ltoscope worker", quoted);
}

static LtsProcess *ask(GStrv ssh, GError **error) {
  g_autofree char *worker = lts_hosts_dup_worker_command();
  g_autofree char *command = g_strconcat(worker, " --version", NULL);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, ssh ? (const char **)ssh : (const char *[]){"sh", "-c", NULL});
  g_strv_builder_add(builder, command);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  LtsProcessSpec spec = {.argv = (const char *const *)words,
                         .deadline_seconds = CHECK_DEADLINE_SECONDS};
  return lts_process_start(&spec, error);
}

/* The answer is the toolchain, and on a second line the number of processors. Leaves the first. */
static guint split_answer(GString *answer) {
  char *end = strchr(answer->str, '\n');
  if (end)
    *end = '\0';
  return end ? (guint)CLAMP(g_ascii_strtoull(end + 1, NULL, 10), 1, LTS_MAX_SLOTS) : 1;
}

/* Leaves `slots` at 0 if the host cannot be reached. */
static gboolean hear(LtsHost *host, LtsProcess *process, const char *ours, GString *warnings,
                     GCancellable *cancellable, GError **error) {
  g_auto(LtsProcessResult) result = {0};
  g_autoptr(GError) silence = NULL;
  if (!lts_process_wait(process, &result, cancellable, &silence) ||
      result.wait_status == W_EXITCODE(SSH_FAILURE, 0)) {
    g_string_append_printf(warnings, _("%s cannot be reached, and is left out: %s\n"), host->name,
                           silence ? silence->message : g_strstrip(result.errors->str));
    host->slots = 0;
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
  }
  if (result.wait_status != 0)
    return lts_fail(error, LTS_ERROR_HOST,
                    _("%s cannot run “ltoscope worker”; install ltoscope there: %s"), host->name,
                    g_strstrip(result.errors->str));
  guint n_processors = split_answer(result.output);
  if (!g_str_equal(result.output->str, ours))
    return lts_fail(error, LTS_ERROR_HOST,
                    _("%s answers “%s”, but this machine has “%s”; its code could differ, so "
                      "install the same ltoscope and lld there"),
                    host->name, result.output->str, ours);
  host->slots = host->slots ? host->slots : n_processors;
  return TRUE;
}

gboolean lts_hosts_check(GPtrArray *hosts, GString *warnings, GCancellable *cancellable,
                         GError **error) {
  g_autoptr(LtsProcess) here = ask(NULL, error);
  g_auto(LtsProcessResult) ours = {0};
  if (!here || !lts_process_wait(here, &ours, cancellable, error) ||
      !lts_process_check(&ours, "ltoscope worker", error))
    return FALSE;
  split_answer(ours.output);
  g_autoptr(GPtrArray) questions = g_ptr_array_new_with_free_func((GDestroyNotify)lts_process_free);
  for (guint i = 0; i < hosts->len; i++) {
    LtsProcess *question = ask(((LtsHost *)hosts->pdata[i])->ssh, error);
    if (!question)
      return FALSE;
    g_ptr_array_add(questions, question);
  }
  for (guint i = hosts->len; i-- > 0;) {
    LtsHost *host = hosts->pdata[i];
    if (!hear(host, questions->pdata[i], ours.output->str, warnings, cancellable, error))
      return FALSE;
    if (host->slots == 0)
      g_ptr_array_remove_index(hosts, i);
  }
  return hosts->len > 0 ||
         lts_fail(error, LTS_ERROR_HOST, _("no host is left:\n%s"), g_strchomp(warnings->str));
}
