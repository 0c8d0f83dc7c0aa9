/* What makes the dynamic loader take the program to measure, and the check that it did. */
#include "core/tune/bench/bench-private.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/formats/elf.h"

#include <glib/gstdio.h>

#define LOG_NAME ".loader-log"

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
static void add_link(const LtsBench *bench, const char *folder, const char *name,
                     const char *target) {
  g_autofree char *parent = g_strconcat(lts_scratch_get_path(bench->scratch), folder, NULL);
  g_autofree char *link = g_build_filename(parent, name, NULL);
  g_mkdir_with_parents(parent, 0700);
  G_GNUC_UNUSED int status = symlink(target, link);
}

/* Other files get no link, or a benchmark could overwrite them through it. */
static void link_libraries(const LtsBench *bench, const char *folder) {
  g_auto(GStrv) names = lts_folder_list(folder, NULL);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    if (lts_file_is_same(path, bench->original))
      add_link(bench, folder, *name, bench->path);
    else if (g_str_has_suffix(*name, ".so") || strstr(*name, ".so."))
      add_link(bench, folder, *name, path);
  }
}

void lts_loader_add_links(LtsBench *bench, GBytes *program) {
  bench->soname = g_strdup(find_dynamic_text(program, DT_SONAME));
  if (bench->soname && !strchr(bench->soname, '/'))
    add_link(bench, bench->origin, bench->soname, bench->path);
  link_libraries(bench, bench->origin);
  const char *runpath = find_dynamic_text(program, DT_RUNPATH);
  g_autoptr(GString) search =
      g_string_new(runpath ? runpath : find_dynamic_text(program, DT_RPATH));
  g_string_replace(search, "${ORIGIN}", "$ORIGIN", 0);
  g_auto(GStrv) entries = g_strsplit(search->str, ":", -1);
  for (GStrv entry = entries; *entry; entry++)
    if (g_str_has_prefix(*entry, "$ORIGIN")) {
      g_autofree char *named = g_strconcat(bench->origin, *entry + strlen("$ORIGIN"), NULL);
      g_autofree char *folder = g_canonicalize_filename(named, NULL);
      link_libraries(bench, folder);
    }
  bench->has_links = TRUE;
}

/* A copy that the benchmark has made, and perhaps removed again, is as good as the file itself. */
static gboolean may_be_installed_one(const LtsBench *bench, const char *path) {
  struct stat own;
  struct stat other;
  if (stat(path, &other) != 0 || stat(bench->path, &own) != 0)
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

char *lts_loader_find_substitute(const LtsBench *bench) {
  g_autoptr(GHashTable) loaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GDir) listing = g_dir_open(lts_scratch_get_path(bench->scratch), 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(lts_scratch_get_path(bench->scratch), name, NULL);
    if (g_str_has_prefix(name, LOG_NAME))
      read_log(path, bench->spec->directory ? bench->spec->directory : ".", loaded);
  }
  const char *substitute = NULL;
  g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(loaded, NULL);
  for (const char **path = paths; *path; path++) {
    const char *name = strrchr(*path, '/') + 1;
    if (g_strcmp0(name, bench->soname) != 0 && !g_str_equal(name, strrchr(bench->path, '/') + 1) &&
        !lts_file_is_same(*path, bench->original) && !lts_file_is_same(*path, bench->path))
      continue;
    if (may_be_installed_one(bench, *path))
      return NULL;
    substitute = *path;
  }
  return g_strdup(substitute);
}

GStrv lts_loader_dup_environment(const LtsBench *bench) {
  g_autofree char *log = g_build_filename(lts_scratch_get_path(bench->scratch), LOG_NAME, NULL);
  GStrv environment = g_environ_setenv(g_get_environ(), "LD_DEBUG", "files", TRUE);
  return g_environ_setenv(environment, "LD_DEBUG_OUTPUT", log, TRUE);
}
