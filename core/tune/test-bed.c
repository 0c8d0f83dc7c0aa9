/* The scratch folder stands for `/`, so that a search path such as $ORIGIN/../lib stays inside it.
 * Every program gets the same path for its turn, since even the length of that path shifts the
 * stack, and with it the time. */
#include "core/tune/test-bed.h"

#include "core/base/files.h"
#include "core/base/output.h"
#include "core/base/paths.h"
#include "core/formats/elf.h"

#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOG_NAME ".loader-log"

struct LtsTestBed {
  LtsScratch *scratch;
  char *original;
  char *origin; /* Its folder. */
  char *path;
  char *soname; /* NULL until a library that has one is installed. */
  gboolean has_links;
  int events; /* Of inotify. */
};

LtsTestBed *lts_test_bed_new(const char *original, LtsCache *cache, GError **error) {
  LtsScratch *scratch = lts_scratch_new(cache, error);
  if (!scratch)
    return NULL;
  g_autofree char *folder = g_path_get_dirname(original);
  g_autofree char *name = g_path_get_basename(original);
  g_autoptr(LtsTestBed) bed = g_new(LtsTestBed, 1);
  *bed = (LtsTestBed){scratch, g_strdup(original), lts_path_dup_physical(folder), .events = -1};
  g_autofree char *mirrored = g_strconcat(lts_scratch_get_path(scratch), bed->origin, NULL);
  bed->path = g_build_filename(mirrored, name, NULL);
  if (g_mkdir_with_parents(mirrored, 0700) != 0)
    lts_fail_errno(error, mirrored);
  else if ((bed->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) < 0)
    lts_fail_errno(error, "inotify");
  return bed->events >= 0 ? g_steal_pointer(&bed) : NULL;
}

void lts_test_bed_free(LtsTestBed *bed) {
  if (bed->events >= 0)
    close(bed->events);
  lts_scratch_free(bed->scratch);
  g_free(bed->original);
  g_free(bed->origin);
  g_free(bed->path);
  g_free(bed->soname);
  g_free(bed);
}

const char *lts_test_bed_get_path(const LtsTestBed *bed) {
  return bed->path;
}

/* Borrowed from `program`; NULL if its dynamic section has no such entry. */
static const char *find_dynamic_text(GBytes *program, Elf64_Sxword tag) {
  LtsElf elf;
  Elf64_Shdr dynamic;
  if (!lts_elf_open(&elf, g_bytes_get_data(program, NULL), g_bytes_get_size(program)) ||
      !lts_elf_find_section(&elf, ".dynamic", &dynamic) || dynamic.sh_link >= elf.n_sections)
    return NULL;
  Elf64_Shdr texts = lts_elf_get_section(&elf, dynamic.sh_link);
  Elf64_Dyn entry;
  for (gsize i = 0; i < dynamic.sh_size / sizeof entry; i++) {
    memcpy(&entry, elf.data + dynamic.sh_offset + i * sizeof entry, sizeof entry);
    if (entry.d_tag == tag)
      return lts_elf_get_string(&elf, &texts, entry.d_un.d_val);
  }
  return NULL;
}

/* The first link of a name stays. One that cannot be made shows when the benchmark needs it. */
static void add_link(const LtsTestBed *bed, const char *folder, const char *name,
                     const char *target) {
  g_autofree char *parent = g_strconcat(lts_scratch_get_path(bed->scratch), folder, NULL);
  g_autofree char *link = g_build_filename(parent, name, NULL);
  g_mkdir_with_parents(parent, 0700);
  G_GNUC_UNUSED int status = symlink(target, link);
}

/* Other files get no link, or a benchmark could overwrite them through it. */
static void link_libraries(const LtsTestBed *bed, const char *folder) {
  g_auto(GStrv) names = lts_folder_list(folder, NULL);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    if (lts_file_is_same(path, bed->original))
      add_link(bed, folder, *name, bed->path);
    else if (g_str_has_suffix(*name, ".so") || strstr(*name, ".so."))
      add_link(bed, folder, *name, path);
  }
}

static void add_links(LtsTestBed *bed, GBytes *program) {
  bed->soname = g_strdup(find_dynamic_text(program, DT_SONAME));
  if (bed->soname && !strchr(bed->soname, '/'))
    add_link(bed, bed->origin, bed->soname, bed->path);
  link_libraries(bed, bed->origin);
  const char *runpath = find_dynamic_text(program, DT_RUNPATH);
  g_autoptr(GString) search =
      g_string_new(runpath ? runpath : find_dynamic_text(program, DT_RPATH));
  g_string_replace(search, "${ORIGIN}", "$ORIGIN", 0);
  g_auto(GStrv) entries = g_strsplit(search->str, ":", -1);
  for (GStrv entry = entries; *entry; entry++)
    if (g_str_has_prefix(*entry, "$ORIGIN")) {
      g_autofree char *named = g_strconcat(bed->origin, *entry + strlen("$ORIGIN"), NULL);
      g_autofree char *folder = g_canonicalize_filename(named, NULL);
      link_libraries(bed, folder);
    }
  bed->has_links = TRUE;
}

gboolean lts_test_bed_was_opened(LtsTestBed *bed) {
  gboolean was_opened = FALSE;
  /* An event of a file has no name after it. */
  for (struct inotify_event event; read(bed->events, &event, sizeof event) > 0;)
    was_opened |= (event.mask & IN_OPEN) != 0;
  return was_opened;
}

gboolean lts_test_bed_install(LtsTestBed *bed, GBytes *program, GError **error) {
  (void)unlink(bed->path);
  if (!lts_output_save(bed->path, program, 0700, NULL, error))
    return FALSE;
  if (!bed->has_links)
    add_links(bed, program);
  lts_test_bed_was_opened(bed);
  return inotify_add_watch(bed->events, bed->path, IN_OPEN | IN_ONESHOT) >= 0 ||
         lts_fail_errno(error, "inotify");
}

GStrv lts_test_bed_dup_logging_environment(const LtsTestBed *bed) {
  g_autofree char *log = g_build_filename(lts_scratch_get_path(bed->scratch), LOG_NAME, NULL);
  GStrv environment = g_environ_setenv(g_get_environ(), "LD_DEBUG", "files", TRUE);
  return g_environ_setenv(environment, "LD_DEBUG_OUTPUT", log, TRUE);
}

/* A copy that the benchmark has made, and perhaps removed again, is as good as the file itself. */
static gboolean may_be_installed_one(const LtsTestBed *bed, const char *path) {
  struct stat own;
  struct stat other;
  if (stat(path, &other) != 0 || stat(bed->path, &own) != 0)
    return TRUE;
  return other.st_ctim.tv_sec != own.st_mtim.tv_sec ? other.st_ctim.tv_sec > own.st_mtim.tv_sec
                                                    : other.st_ctim.tv_nsec >= own.st_mtim.tv_nsec;
}

/* Adds the libraries that one process loaded. The loader writes a file for each. */
static void read_log(const char *path, const char *directory, GHashTable *loaded) {
  static const char mark[] = "calling init: ";
  g_autofree char *text = NULL;
  g_file_get_contents(path, &text, NULL, NULL);
  for (const char *next = text; next && (next = strstr(next, mark));) {
    next += strlen(mark);
    g_autofree char *library = g_strndup(next, strcspn(next, "\n"));
    g_hash_table_add(loaded, lts_path_resolve(directory, library));
  }
}

char *lts_test_bed_find_substitute(const LtsTestBed *bed, const char *directory) {
  g_autoptr(GHashTable) loaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GDir) listing = g_dir_open(lts_scratch_get_path(bed->scratch), 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(lts_scratch_get_path(bed->scratch), name, NULL);
    if (g_str_has_prefix(name, LOG_NAME))
      read_log(path, directory, loaded);
  }
  const char *substitute = NULL;
  g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(loaded, NULL);
  for (const char **path = paths; *path; path++) {
    const char *name = strrchr(*path, '/') + 1;
    if (g_strcmp0(name, bed->soname) != 0 && !g_str_equal(name, strrchr(bed->path, '/') + 1) &&
        !lts_file_is_same(*path, bed->original) && !lts_file_is_same(*path, bed->path))
      continue;
    if (may_be_installed_one(bed, *path))
      return NULL;
    substitute = *path;
  }
  return g_strdup(substitute);
}
