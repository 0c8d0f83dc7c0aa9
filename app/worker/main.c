/* The worker: answers requests until its channel closes, each in a fork of its own.
 *
 * ltoscope starts it with --channel. Without that it reads standard input and writes standard
 * output, which is how it is run on another machine.
 */
#include "app/worker/llvm/bridge.h"
#include "app/worker/requests.h"
#include "core/backend/plan/backend-config.h"
#include "core/backend/workers/channel.h"
#include "core/backend/workers/classes.h"
#include "core/backend/workers/interfaces.h"
#include "core/backend/workers/listing.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"

#include <errno.h>
#include <llvm-c/Core.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
  const LtsRequestKind *kind;
  LtsServeFunc *serve;
} services[] = {
    {&lts_request_classes, lts_serve_classes}, {&lts_request_compile, lts_serve_compile},
    {&lts_request_costs, lts_serve_costs},     {&lts_request_demangle, lts_serve_demangle},
    {&lts_request_facts, lts_serve_facts},     {&lts_request_fingerprint, lts_serve_fingerprint},
    {&lts_request_layout, lts_serve_layout},   {&lts_request_list, lts_serve_list},
    {&lts_request_remarks, lts_serve_remarks}, {&lts_request_interface, lts_serve_interface},
};

/* Returns the answer, encoded. */
static GBytes *serve(const LtsRequest *request, GError **error) {
  for (gsize i = 0; i < G_N_ELEMENTS(services); i++) {
    const LtsRequestKind *kind = services[i].kind;
    gpointer body = g_strcmp0(kind->name, request->kind) == 0
                        ? lts_decode(&kind->request, request->body)
                        : NULL;
    g_autofree gpointer answer = body ? g_malloc0(kind->answer.size) : NULL;
    if (body)
      return services[i].serve(body, answer, error) ? lts_encode(&kind->answer, answer) : NULL;
  }
  lts_fail(error, LTS_ERROR_UNSUPPORTED, _("this worker is of another release: it lacks “%s”"),
           request->kind);
  return NULL;
}

G_GNUC_NORETURN static void run_fork(const LtsRequest *request, int messages, int result) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(messages, STDOUT_FILENO);
  dup2(messages, STDERR_FILENO);
  g_autoptr(GError) error = NULL;
  GBytes *answer = serve(request, &error);
  FILE *file = fdopen(result, "w");
  if (!answer)
    (void)fprintf(stderr, "%s\n", error->message);
  else if (file)
    (void)fwrite(g_bytes_get_data(answer, NULL), 1, g_bytes_get_size(answer), file);
  (void)fflush(NULL);
  _exit(answer && file && !ferror(file) ? 0 : 1);
}

static GBytes *map_and_close(int fd) {
  g_autoptr(GMappedFile) file = fd < 0 ? NULL : g_mapped_file_new_from_fd(fd, FALSE, NULL);
  close(fd);
  return file && g_mapped_file_get_length(file) ? g_mapped_file_get_bytes(file)
                                                : g_bytes_new_static("", 0);
}

static gboolean respond(const LtsRequest *request, int channel) {
  int messages = memfd_create("messages", MFD_CLOEXEC);
  int result = memfd_create("result", MFD_CLOEXEC);
  pid_t child = messages >= 0 && result >= 0 ? fork() : -1;
  if (child == 0)
    run_fork(request, messages, result);
  const char *failure = child < 0 ? g_strerror(errno) : NULL;
  int status = W_EXITCODE(1, 0);
  if (child > 0)
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  g_autoptr(GBytes) printed = map_and_close(messages);
  g_autoptr(GBytes) answer = map_and_close(result);
  g_autofree char *text = g_strndup(g_bytes_get_data(printed, NULL), g_bytes_get_size(printed));
  LtsResponse response = {status, failure ? failure : text, status == 0 ? answer : NULL};
  return lts_channel_send(channel, &lts_response_schema, &response);
}

/* core/backend/remote/hosts.c reads this. The version is that of the library that was loaded. */
static int print_version(void) {
  unsigned major;
  unsigned minor;
  unsigned patch;
  LLVMGetVersion(&major, &minor, &patch);
  printf("ltoscope %s (LLVM %u.%u.%u, toolchain %.12s)\n%u\n", LTS_VERSION, major, minor, patch,
         lts_hash_format(lts_toolchain_get_key()).text, g_get_num_processors());
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  if (argc > 1 && g_str_equal(argv[1], "--version"))
    return print_version();
  lts_paths_bind_locale();
  /* LLVM reads and prints fractions with the C library. */
  (void)setlocale(LC_NUMERIC, "C");
  lts_llvm_initialize();
  gboolean channel = argc > 1 && g_str_equal(argv[1], "--channel");
  for (;;) {
    g_autoptr(LtsRequest) request =
        lts_channel_receive(channel ? LTS_CHANNEL_FD : STDIN_FILENO, &lts_request_schema);
    if (!request)
      return EXIT_SUCCESS;
    if (!respond(request, channel ? LTS_CHANNEL_FD : STDOUT_FILENO))
      return EXIT_FAILURE;
  }
}
