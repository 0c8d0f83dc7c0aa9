/* The worker: answers requests until its channel closes, each in a fork of its own.
 *
 * ltoscope starts it with --channel. Without that it reads standard input and writes standard
 * output, which is how it is run on another machine.
 */
#include "app/worker/llvm/bridge.h"
#include "app/worker/requests.h"
#include "core/backend/workers/channel.h"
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
  const char *name;
  GVariant *(*serve)(GVariant *request, GError **error);
} kinds[] = {
    {"compile", lts_serve_compile},         {"costs", lts_serve_costs},
    {"demangle", lts_serve_demangle},       {"facts", lts_serve_facts},
    {"fingerprint", lts_serve_fingerprint}, {"profile-marks", lts_serve_profile_marks},
    {"layout", lts_serve_layout},           {"locate", lts_serve_locate},
};

static GVariant *serve(GVariant *request, GError **error) {
  const char *kind;
  g_autoptr(GVariant) payload = NULL;
  g_variant_get(request, "(&sv)", &kind, &payload);
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (g_str_equal(kinds[i].name, kind))
      return kinds[i].serve(payload, error);
  lts_fail(error, LTS_ERROR_UNSUPPORTED, _("this worker is of another release: it lacks “%s”"),
           kind);
  return NULL;
}

G_GNUC_NORETURN static void run_fork(GVariant *request, int messages, int result) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(messages, STDOUT_FILENO);
  dup2(messages, STDERR_FILENO);
  g_autoptr(GError) error = NULL;
  GVariant *answer = serve(request, &error);
  if (!answer)
    (void)fprintf(stderr, "%s\n", error->message);
  (void)fflush(NULL);
  _exit(answer && lts_channel_send(result, g_variant_new_variant(answer)) ? 0 : 1);
}

static char *read_messages(int fd) {
  g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);
  gsize size = file ? g_mapped_file_get_length(file) : 0;
  return g_strndup(size ? g_mapped_file_get_contents(file) : "", size);
}

static GVariant *answer_request(GVariant *request) {
  int messages = memfd_create("messages", MFD_CLOEXEC);
  int result = memfd_create("result", MFD_CLOEXEC);
  pid_t child = messages >= 0 && result >= 0 ? fork() : -1;
  if (child == 0)
    run_fork(request, messages, result);
  int status = W_EXITCODE(1, 0);
  if (child > 0)
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  g_autofree char *text = child > 0 ? read_messages(messages) : g_strdup(g_strerror(errno));
  g_autoptr(GVariant) boxed =
      status == 0 && lseek(result, 0, SEEK_SET) == 0 ? lts_channel_receive(result, "v") : NULL;
  g_autoptr(GVariant) answer = boxed ? g_variant_get_variant(boxed) : NULL;
  close(messages);
  close(result);
  return g_variant_new("(i^aymv)", status, text, answer);
}

/* core/backend/remote/hosts.c reads this. The version is that of the library that was loaded. */
static int print_version(void) {
  unsigned major;
  unsigned minor;
  unsigned patch;
  LLVMGetVersion(&major, &minor, &patch);
  printf("ltoscope %s (LLVM %u.%u.%u)\n%u\n", LTS_VERSION, major, minor, patch,
         g_get_num_processors());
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
    g_autoptr(GVariant) request =
        lts_channel_receive(channel ? LTS_CHANNEL_FD : STDIN_FILENO, LTS_REQUEST_TYPE);
    if (!request)
      return EXIT_SUCCESS;
    if (!lts_channel_send(channel ? LTS_CHANNEL_FD : STDOUT_FILENO, answer_request(request)))
      return EXIT_FAILURE;
  }
}
