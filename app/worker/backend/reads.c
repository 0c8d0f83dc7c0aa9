/* The dynamic linker prefers the executable's functions to the C library's, so the ones below see
 * what every library in the worker opens. */
#include "app/worker/backend/reads.h"

#include "core/base/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const LtsCompileRequest *job;
static GArray *opened;
static GHashTable *offered; /* From a path to its LtsJobFile. */
static GHashTable *noted;   /* Paths. */
static gboolean watching;

void lts_reads_watch(const LtsCompileRequest *request, GArray *reads) {
  job = request;
  opened = reads;
  offered = g_hash_table_new(g_str_hash, g_str_equal);
  noted = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < request->files->len; i++) {
    LtsJobFile *file = &g_array_index(request->files, LtsJobFile, i);
    g_hash_table_insert(offered, (gpointer)file->path, file);
  }
  watching = TRUE;
}

void lts_reads_set_paused(gboolean paused) {
  watching = !paused;
}

static gboolean describes_machine(const char *path) {
  return g_str_has_prefix(path, "/proc/") || g_str_has_prefix(path, "/sys/") ||
         (g_str_has_prefix(path, "/dev/") && !g_str_has_prefix(path, "/dev/shm/"));
}

static LtsHash hash_file(const char *path) {
  watching = FALSE;
  g_autoptr(GBytes) bytes = lts_file_map(path, NULL);
  watching = TRUE;
  return bytes ? lts_hash_bytes(bytes) : (LtsHash){0};
}

/* What to open for `path`. The empty path, which names no file, stands for a missing one. */
static const char *redirect(const char *path) {
  if (!watching || describes_machine(path))
    return path;
  const LtsJobFile *known = g_hash_table_lookup(offered, path);
  if (!known && !job->directory)
    _exit(LTS_EXIT_LACKS_FILE);
  if (!g_hash_table_contains(noted, path)) {
    LtsJobFile read = {g_strdup(path), known ? known->content : hash_file(path)};
    g_hash_table_add(noted, (gpointer)read.path);
    g_array_append_val(opened, read);
  }
  if (!known)
    return path;
  return known->copy ? known->copy : "";
}

int lts_open(const char *path, int flags, mode_t mode) __asm__("open");
int lts_open64(const char *path, int flags, mode_t mode) __asm__("open64")
    __attribute__((alias("open")));
FILE *lts_fopen(const char *path, const char *mode) __asm__("fopen");
FILE *lts_fopen64(const char *path, const char *mode) __asm__("fopen64")
    __attribute__((alias("fopen")));
void *lts_dlopen(const char *path, int flags) __asm__("dlopen");

int lts_open(const char *path, int flags, mode_t mode) {
  gboolean reads = (flags & (O_ACCMODE | O_DIRECTORY | O_PATH)) == O_RDONLY;
  return (int)syscall(SYS_openat, AT_FDCWD, reads ? redirect(path) : path, flags, mode);
}

FILE *lts_fopen(const char *path, const char *mode) {
  FILE *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
  return next(*mode == 'r' && !strchr(mode, '+') ? redirect(path) : path, mode);
}

/* A name without a slash is left to the search path, unless the snapshot has found it. */
void *lts_dlopen(const char *path, int flags) {
  void *(*next)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
  gboolean is_file =
      watching && path && (strchr(path, '/') || g_hash_table_contains(offered, path));
  const char *place = is_file ? redirect(path) : path;
  return next(is_file && !*place ? path : place, flags);
}
