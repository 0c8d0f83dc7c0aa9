/* ltoscope loads this library into the lld that it runs. It moves each path that LLVM hands to the
 * C library into a stage, so that lld can be given the user's own command, word for word, and yet
 * reads a snapshot and writes nothing outside it. It notes the files that lld writes, and those
 * that it has to fetch from the user's folders.
 *
 * Each function calls its `…at` twin, which LLVM does not use and which is left as it is. */
#include "core/capture/snapshot/stage-protocol.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/uio.h>
#include <unistd.h>

/* Gives a function the C library's name, which its headers have declared in their own way. */
#define REPLACE(name, function) \
  extern __typeof__(function) replace_##name __asm__(#name) __attribute__((alias(#function)))

typedef char Path[2 * PATH_MAX];

static const char *root;      /* NULL until the library is set up. */
static const char *directory; /* The link's own. */
static bool is_live;
static int journal = -1;

static const char *in_stage(const char *path, Path buffer) {
  if (!root || *path != '/' || lts_stage_is_system_path(path))
    return path;
  (void)snprintf(buffer, sizeof(Path), "%s%s", root, path);
  return buffer;
}

static const char *outside(const char *path, Path buffer) {
  if (*path == '/' || *path == '\0')
    return path;
  (void)snprintf(buffer, sizeof(Path), "%s/%s", directory, path);
  return buffer;
}

static const char *for_reading(const char *path, Path buffer) {
  if (is_live && faccessat(AT_FDCWD, outside(path, buffer), F_OK, 0) == 0)
    return outside(path, buffer);
  return in_stage(path, buffer);
}

/* One write, so that the entries of two threads do not mix. */
static void note(LtsFileUse use, const char *path) {
  char letter = (char)use;
  struct iovec entry[] = {{&letter, 1}, {(char *)path, strlen(path) + 1}};
  if (journal >= 0 && writev(journal, entry, 2) != (ssize_t)entry[1].iov_len + 1) {
    perror("ltoscope: " LTS_STAGE_JOURNAL);
    _exit(EXIT_FAILURE);
  }
}

static int note_if_open(LtsFileUse use, const char *path, int file) {
  if (file >= 0)
    note(use, path);
  return file;
}

/* A stage has only the folders that hold inputs. */
static void make_parents(const char *place) {
  Path folder;
  (void)snprintf(folder, sizeof folder, "%s", place);
  for (char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    (void)mkdirat(AT_FDCWD, folder, S_IRWXU);
    *slash = '/';
  }
}

static int open_to_write(const char *path, int flags, mode_t mode) {
  Path buffer;
  const char *place = in_stage(path, buffer);
  make_parents(place);
  /* An input there is a hard link into the cache. */
  if (flags & O_TRUNC)
    (void)unlinkat(AT_FDCWD, place, 0);
  return note_if_open(LTS_FILE_WRITTEN, path, openat(AT_FDCWD, place, flags, mode));
}

static int open_file(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  if (!root || lts_stage_is_system_path(path))
    return openat(AT_FDCWD, path, flags, mode);
  if ((flags & O_ACCMODE) != O_RDONLY)
    return open_to_write(path, flags, mode);
  Path buffer;
  int file = openat(AT_FDCWD, for_reading(path, buffer), flags);
  if (is_live)
    return note_if_open(LTS_FILE_READ, path, file);
  if (file >= 0 || errno != ENOENT)
    return file;
  return note_if_open(LTS_FILE_READ, path, openat(AT_FDCWD, outside(path, buffer), flags));
}
REPLACE(open, open_file);
REPLACE(open64, open_file);

/* This is how lld searches for a library or a script. */
static int check_access(const char *path, int mode) {
  int result = faccessat(AT_FDCWD, for_reading(path, (Path){0}), mode, 0);
  if (result != 0 && is_live)
    note(LTS_FILE_MISSED, path);
  return result;
}
REPLACE(access, check_access);

static int read_status(const char *path, struct stat *status) {
  return fstatat(AT_FDCWD, for_reading(path, (Path){0}), status, 0);
}
REPLACE(stat, read_status);
REPLACE(stat64, read_status);

/* LLVM asks this before it removes a file, which is always one in the stage. */
static int read_link_status(const char *path, struct stat *status) {
  return fstatat(AT_FDCWD, in_stage(path, (Path){0}), status, AT_SYMLINK_NOFOLLOW);
}
REPLACE(lstat, read_link_status);
REPLACE(lstat64, read_link_status);

static int read_file_system(const char *path, struct statfs *status) {
  int file = openat(AT_FDCWD, for_reading(path, (Path){0}), O_PATH | O_CLOEXEC);
  int result = file < 0 ? -1 : fstatfs(file, status);
  if (file >= 0)
    close(file);
  return result;
}
REPLACE(statfs, read_file_system);

static int make_folder(const char *path, mode_t mode) {
  return mkdirat(AT_FDCWD, in_stage(path, (Path){0}), mode);
}
REPLACE(mkdir, make_folder);

static int move_file(const char *from, const char *to) {
  return renameat(AT_FDCWD, in_stage(from, (Path){0}), AT_FDCWD, in_stage(to, (Path){0}));
}
REPLACE(rename, move_file);

static int remove_file(const char *path) {
  return unlinkat(AT_FDCWD, in_stage(path, (Path){0}), 0);
}
REPLACE(unlink, remove_file);
REPLACE(remove, remove_file);

static void *load_library(const char *path, int flags) {
  void *(*load)(const char *, int);
  *(void **)&load = dlsym(RTLD_NEXT, "dlopen");
  return load(path ? for_reading(path, (Path){0}) : NULL, flags);
}
REPLACE(dlopen, load_library);

/* For a distributor, lld makes its LTO object of the subclass DTLTO, which only copies archive
 * members and fat objects to files and renames their modules after those. Linker scripts, maps and
 * messages would all see the new names. Our distributor reads no bitcode, so the subclass gets the
 * virtual table of its base: this definition takes the place of LLVM's. */
void *dtlto_virtual_table[7] __asm__("_ZTVN4llvm3lto5DTLTOE");

__attribute__((constructor)) static void keep_module_names(void) {
  const void *base = dlsym(RTLD_NEXT, "_ZTVN4llvm3lto3LTOE");
  if (base)
    memcpy((void *)dtlto_virtual_table, base, sizeof dtlto_virtual_table);
}

/* LLVM takes $PWD for its working directory if the two are one folder, as they are here. */
__attribute__((constructor)) static void enter_stage(void) {
  directory = getenv("PWD");
  root = directory ? getenv(LTS_STAGE_ROOT_VARIABLE) : NULL;
  is_live = root && getenv(LTS_STAGE_LIVE_VARIABLE);
  journal =
      openat(AT_FDCWD, in_stage(LTS_STAGE_JOURNAL, (Path){0}), O_WRONLY | O_APPEND | O_CLOEXEC);
  /* What lld starts sees the files as they are. */
  unsetenv("LD_PRELOAD");
}
