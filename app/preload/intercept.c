/* ltoscope loads this library into every process of a user's build. In a linker or a build tool, it
 * tells ltoscope of the command before that begins, and does as ltoscope answers. It uses nothing
 * but the C library, and if it cannot reach ltoscope the tool simply runs. */
#include "core/capture/command/intercept-protocol.h"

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

static LtsTool identify(const char *path) {
  static const char *const linkers[] = {LTS_LINKER_PATTERNS};
  const char *slash = strrchr(path, '/');
  const char *name = slash ? slash + 1 : path;
  for (size_t i = 0; i < sizeof linkers / sizeof *linkers; i++)
    if (fnmatch(linkers[i], name, 0) == 0)
      return LTS_TOOL_LINKER;
  if (strcmp(name, "make") == 0 || strcmp(name, "gmake") == 0)
    return LTS_TOOL_MAKE;
  if (strcmp(name, "ninja") == 0 || strcmp(name, "ninja-build") == 0)
    return LTS_TOOL_NINJA;
  return strcmp(name, "cargo") == 0 ? LTS_TOOL_CARGO : LTS_TOOL_OTHER;
}

/* A tool can also go by any name, through a symbolic link. */
static LtsTool identify_this_program(const char *name) {
  char program[PATH_MAX] = "";
  bool asks_kernel = !identify(name) && readlink("/proc/self/exe", program, sizeof program - 1) > 0;
  return identify(asks_kernel ? program : name);
}

static bool is_worth_reporting(LtsTool tool, int argc) {
  if (tool == LTS_TOOL_LINKER || tool == LTS_TOOL_OTHER)
    return tool == LTS_TOOL_LINKER && argc > 1;
  const char *above = getenv(LTS_BUILD_TOOL_VARIABLE);
  return (!above || *above != (char)tool) &&
         setenv(LTS_BUILD_TOOL_VARIABLE, (char[]){(char)tool, '\0'}, 1) == 0;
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

static char ask(int channel, LtsTool tool, char **argv) {
  char directory[PATH_MAX];
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands this address over as a number. */
  const char *program = (const char *)getauxval(AT_EXECFN);
  char self[16];
  char parent[16];
  (void)snprintf(self, sizeof self, "%d", getpid());
  (void)snprintf(parent, sizeof parent, "%d", getppid());
  bool sent = getcwd(directory, sizeof directory) &&
              send_text(channel, (char[]){(char)tool, '\0'}) && send_text(channel, self) &&
              send_text(channel, parent) && send_text(channel, directory) &&
              send_text(channel, program);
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
__attribute__((constructor)) static void report_command(int argc, char **argv) {
  const char *folder = getenv(LTS_INTERCEPT_VARIABLE);
  int saved_errno = errno;
  LtsTool tool = folder && argc > 0 ? identify_this_program(argv[0]) : LTS_TOOL_OTHER;
  int channel = is_worth_reporting(tool, argc) ? connect_to_ltoscope(folder) : -1;
  if (channel >= 0) {
    char verdict = ask(channel, tool, argv);
    close(channel);
    if (verdict != LTS_VERDICT_RUN)
      _exit(verdict == LTS_VERDICT_SUCCEED && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  if (folder && channel < 0)
    note_compile_level(folder, argv);
  errno = saved_errno;
}
