/* ltoscope loads this library into every process of a user's build. In a linker, it
 * tells ltoscope of the link before the linker begins, and does as ltoscope answers. It uses
 * nothing but the C library, and if it cannot reach ltoscope the linker simply runs. */
#include "core/capture/record/intercept-protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static bool is_linker(const char *path) {
  static const char *const patterns[] = {LTS_LINKER_PATTERNS};
  const char *slash = strrchr(path, '/');
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
    if (fnmatch(patterns[i], slash ? slash + 1 : path, 0) == 0)
      return true;
  return false;
}

/* A linker can also go by any name, through a symbolic link. */
static bool is_this_a_linker(const char *name) {
  char program[PATH_MAX] = "";
  return is_linker(name) ||
         (readlink("/proc/self/exe", program, sizeof program - 1) > 0 && is_linker(program));
}

static int connect_to_ltoscope(const char *folder_path) {
  int folder = open(folder_path, O_PATH | O_CLOEXEC);
  int channel = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  (void)snprintf(address.sun_path, sizeof address.sun_path, LTS_INTERCEPT_ADDRESS, folder);
  if (channel >= 0 && connect(channel, (struct sockaddr *)&address, sizeof address) != 0) {
    close(channel);
    channel = -1;
  }
  if (folder >= 0)
    close(folder);
  return channel;
}

static bool send_text(int channel, const char *text) {
  for (size_t left = strlen(text) + 1; left > 0;) {
    ssize_t sent = TEMP_FAILURE_RETRY(send(channel, text, left, MSG_NOSIGNAL));
    if (sent < 0)
      return false;
    text += sent;
    left -= (size_t)sent;
  }
  return true;
}

static char ask(int channel, char **argv) {
  char directory[PATH_MAX];
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands this address over as a number. */
  const char *program = (const char *)getauxval(AT_EXECFN);
  char parent[16];
  (void)snprintf(parent, sizeof parent, "%d", getppid());
  bool sent = getcwd(directory, sizeof directory) && send_text(channel, parent) &&
              send_text(channel, directory) && send_text(channel, program);
  for (char **word = argv + 1; sent && *word; word++)
    sent = send_text(channel, *word);
  char verdict = LTS_VERDICT_RUN;
  /* If ltoscope hears us out and then says nothing, it was killed, and the build is to end too. */
  if (sent && shutdown(channel, SHUT_WR) == 0 &&
      TEMP_FAILURE_RETRY(recv(channel, &verdict, 1, 0)) == 0)
    verdict = LTS_VERDICT_FAIL;
  char text[BUFSIZ];
  for (ssize_t size;
       verdict != LTS_VERDICT_RUN && (size = recv(channel, text, sizeof text, 0)) > 0;)
    (void)fwrite(text, 1, (size_t)size, stdout);
  return verdict;
}

static void note_compile_level(const char *folder, char **argv) {
  const char *level = NULL;
  bool compiles = false;
  bool for_lto = false;
  for (; *argv; argv++) {
    compiles |= strcmp(*argv, "-c") == 0;
    for_lto |= strncmp(*argv, "-flto", strlen("-flto")) == 0;
    if (fnmatch("-O[0-3sz]", *argv, 0) == 0)
      level = *argv;
  }
  char path[PATH_MAX];
  if (compiles && for_lto && level &&
      snprintf(path, sizeof path, "%s/%s", folder, level) < PATH_MAX)
    (void)mknod(path, S_IFREG | S_IRUSR, 0);
}

/* The GNU C library passes main()'s arguments to constructors. */
__attribute__((constructor)) static void report_link(int argc, char **argv) {
  const char *folder = getenv(LTS_INTERCEPT_VARIABLE);
  int saved_errno = errno;
  int channel = folder && argc > 1 && is_this_a_linker(argv[0]) ? connect_to_ltoscope(folder) : -1;
  if (channel >= 0) {
    char verdict = ask(channel, argv);
    close(channel);
    if (verdict != LTS_VERDICT_RUN)
      _exit(verdict == LTS_VERDICT_SUCCEED && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  if (folder && channel < 0)
    note_compile_level(folder, argv);
  errno = saved_errno;
}
