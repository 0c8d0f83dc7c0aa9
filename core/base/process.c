/* A child's streams are anonymous files, not pipes: it never blocks on us, and nothing is left
 * behind if we are killed. */
#include "core/base/process.h"

#include "core/base/i18n.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHILD_STACK_BYTES ((gsize)1 << 16)

struct LtsProcess {
  char *name;
  GPid pid; /* 0 once waited for. */
  gboolean own_group;
  int streams[3];
  int channel;
  gint64 start;
  gint64 deadline; /* 0 for none. */
};

static void close_if_open(int *fd) {
  if (*fd >= 0)
    close(*fd);
  *fd = -1;
}

typedef struct {
  const LtsProcessSpec *spec;
  int descriptors[LTS_CHANNEL_FD + 1]; /* What becomes 0, 1 and so on; -1 leaves one as it is. */
  int failure;                         /* The child's errno. */
  gboolean lacks_directory;
} Launch;

/* It runs in our memory until it has replaced it, so it makes nothing but system calls. */
static int run_child(void *data) {
  static const int signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM};
  Launch *launch = data;
  const LtsProcessSpec *spec = launch->spec;
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
    sigaction(signals[i], &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  /* A user's build stays in the terminal's group, where it can read input and gets Ctrl-C. */
  if (spec->inherit_streams)
    dup2(STDERR_FILENO, STDOUT_FILENO);
  else
    setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, spec->inherit_streams ? SIGTERM : SIGKILL);
  /* One of them can have the number that another is to get. */
  int copies[LTS_CHANNEL_FD + 1];
  for (int fd = 0; fd <= LTS_CHANNEL_FD; fd++)
    copies[fd] = fcntl(launch->descriptors[fd], F_DUPFD, LTS_CHANNEL_FD + 1);
  for (int fd = 0; fd <= LTS_CHANNEL_FD; fd++)
    if (launch->descriptors[fd] >= 0 && dup2(copies[fd], fd) < 0)
      launch->failure = EMFILE;
  closefrom(LTS_CHANNEL_FD + (spec->channel ? 1 : 0));
  if (spec->directory && chdir(spec->directory) < 0)
    launch->lacks_directory = TRUE;
  else if (!launch->failure)
    execvpe(spec->argv[0], (char *const *)spec->argv,
            spec->environment ? (char *const *)spec->environment : environ);
  launch->failure = launch->failure ? launch->failure : errno;
  return EXIT_FAILURE;
}

/* GLib would fork(), which stops a window of a gigabyte for 30 ms, and posix_spawn() cannot have
 * the child die with us. This returns once the program has been found and started. */
static gboolean spawn(LtsProcess *process, const LtsProcessSpec *spec, int channel,
                      GError **error) {
  Launch launch = {spec, {process->streams[0], process->streams[1], process->streams[2], channel}};
  /* execvpe() copies the arguments to the stack, to hand a script to the shell. */
  gsize size = CHILD_STACK_BYTES + 2 * sizeof(char *) * g_strv_length((GStrv)spec->argv);
  g_autofree char *stack = g_malloc(size);
  GPid pid = clone(run_child, stack + size, CLONE_VM | CLONE_VFORK | SIGCHLD, &launch);
  if (pid < 0)
    return lts_fail_errno(error, process->name);
  process->pid = pid;
  if (launch.lacks_directory)
    return lts_fail(error, LTS_ERROR_TOOL, _("“%s” cannot be run in %s: %s"), process->name,
                    spec->directory, g_strerror(launch.failure));
  return !launch.failure || lts_fail(error, LTS_ERROR_TOOL, _("“%s” cannot be run: %s"),
                                     process->name, g_strerror(launch.failure));
}

static gboolean open_streams(LtsProcess *process, GBytes *input, GError **error) {
  for (int i = 0; i < 3; i++)
    if ((process->streams[i] = memfd_create("ltoscope", MFD_CLOEXEC)) < 0)
      return lts_fail_errno(error, process->name);
  gsize size = 0;
  const void *data = input ? g_bytes_get_data(input, &size) : NULL;
  return size == 0 || pwrite(process->streams[STDIN_FILENO], data, size, 0) == (ssize_t)size ||
         lts_fail_errno(error, process->name);
}

LtsProcess *lts_process_start(const LtsProcessSpec *spec, GError **error) {
  g_autoptr(LtsProcess) process = g_new(LtsProcess, 1);
  *process = (LtsProcess){.name = g_strdup(spec->argv[0]),
                          .own_group = !spec->inherit_streams,
                          .streams = {-1, -1, -1},
                          .channel = -1,
                          .start = g_get_monotonic_time()};
  if (spec->deadline_seconds > 0)
    process->deadline = process->start + (gint64)(spec->deadline_seconds * G_USEC_PER_SEC);
  if (!spec->inherit_streams && !open_streams(process, spec->input, error))
    return NULL;
  int ends[2] = {-1, -1};
  if (spec->channel && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
    lts_fail_errno(error, process->name);
    return NULL;
  }
  process->channel = ends[0];

  gboolean started = spawn(process, spec, ends[1], error);
  close_if_open(&ends[1]);
  return started ? g_steal_pointer(&process) : NULL;
}

int lts_process_get_channel(const LtsProcess *process) {
  return process->channel;
}

static GString *read_stream(int fd) {
  gsize size = fd < 0 ? 0 : (gsize)MAX(lseek(fd, 0, SEEK_END), 0);
  GString *text = g_string_set_size(g_string_new(NULL), size);
  ssize_t count = pread(fd, text->str, size, 0);
  return g_string_truncate(text, (gsize)MAX(count, 0));
}

int lts_await_input(int fd, gint64 deadline, GCancellable *cancellable) {
  struct pollfd events[] = {{fd, POLLIN}, {g_cancellable_get_fd(cancellable), POLLIN}};
  int ready = TEMP_FAILURE_RETRY(
      poll(events, 2,
           deadline ? (int)CLAMP((deadline - g_get_monotonic_time()) / 1000, 0, G_MAXINT) : -1));
  if (events[1].fd >= 0)
    g_cancellable_release_fd(cancellable);
  return ready;
}

static gboolean await_exit(const LtsProcess *process, GCancellable *cancellable, GError **error) {
  int end = pidfd_open(process->pid, 0);
  int ready = end < 0 ? -1 : lts_await_input(end, process->deadline, cancellable);
  if (ready < 0)
    lts_fail_errno(error, process->name);
  else if (ready == 0)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, _("%s took too long"), process->name);
  close_if_open(&end);
  return ready > 0 && !g_cancellable_set_error_if_cancelled(cancellable, error);
}

static double to_seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

gboolean lts_process_wait(LtsProcess *process, LtsProcessResult *result, GCancellable *cancellable,
                          GError **error) {
  close_if_open(&process->channel);
  if (!await_exit(process, cancellable, error))
    return FALSE;
  struct rusage usage;
  if (TEMP_FAILURE_RETRY(wait4(process->pid, &result->wait_status, 0, &usage)) < 0)
    return lts_fail_errno(error, process->name);
  process->pid = 0;
  result->usage =
      (LtsUsage){process->start, (double)(g_get_monotonic_time() - process->start) / G_USEC_PER_SEC,
                 to_seconds(usage.ru_utime) + to_seconds(usage.ru_stime), usage.ru_maxrss * 1024,
                 LTS_UNMEASURED};
  result->output = read_stream(process->streams[STDOUT_FILENO]);
  result->errors = read_stream(process->streams[STDERR_FILENO]);
  return TRUE;
}

void lts_process_free(LtsProcess *process) {
  if (process->pid) {
    if (process->own_group)
      kill(-process->pid, SIGKILL);
    else
      kill(process->pid, SIGTERM);
    TEMP_FAILURE_RETRY(waitpid(process->pid, NULL, 0));
  }
  for (int i = 0; i < 3; i++)
    close_if_open(&process->streams[i]);
  close_if_open(&process->channel);
  g_free(process->name);
  g_free(process);
}

gboolean lts_process_run(const LtsProcessSpec *spec, LtsProcessResult *result,
                         GCancellable *cancellable, GError **error) {
  g_autoptr(LtsProcess) process = lts_process_start(spec, error);
  return process && lts_process_wait(process, result, cancellable, error);
}

gboolean lts_process_check(const LtsProcessResult *result, const char *what, GError **error) {
  int status = result->wait_status;
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
    return TRUE;
  g_autofree char *messages = g_strstrip(g_strdup(result->errors->str));
  const char *separator = *messages ? ":\n" : "";
  if (WIFSIGNALED(status))
    return lts_fail(error, LTS_ERROR_TOOL, _("%s was ended by signal %d (%s)%s%s"), what,
                    WTERMSIG(status), g_strsignal(WTERMSIG(status)), separator, messages);
  return lts_fail(error, LTS_ERROR_TOOL, _("%s failed with status %d%s%s"), what,
                  WEXITSTATUS(status), separator, messages);
}

void lts_process_result_clear(LtsProcessResult *result) {
  if (result->output)
    g_string_free(result->output, TRUE);
  if (result->errors)
    g_string_free(result->errors, TRUE);
  *result = (LtsProcessResult){0};
}
