/* A builder holds a lock on one byte, picked at random, of the workspace's folder. The kernel drops
 * it when the process ends, and shows it to every user and container, which a process number does
 * not do. The workspace itself cannot be locked so: closing it would drop SQLite's locks too.
 *
 * Only the builder's own kernel knows of the lock. Under another, the builder is known to be dead
 * only if this is its machine, and has been started again since.
 */
#include "core/store/tables/builder.h"

#include "core/base/i18n.h"
#include "core/capture/command/recipe.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>

/* The words of an identity. Format 1 had a process number, its start and the boot. */
enum {
  WORD_BYTE,
  WORD_DEVICE, /* Of the folder. Two mounts of a network share do not see each other's locks. */
  WORD_BOOT,
  WORD_TIME,
  WORD_MACHINE,
  N_WORDS,
};

static char *dup_boot(void) {
  char *boot = NULL;
  g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL);
  return boot ? g_strchomp(boot) : g_uuid_string_random();
}

static char *dup_machine(void) {
  g_autofree char *owner = lts_consent_dup_own_name();
  return g_strconcat(g_get_host_name(), " ", owner, NULL);
}

/* Runs a lock command on the folder. Returns its descriptor, and sets `device` if all went well. */
static int lock_folder(LtsStore *store, int command, struct flock *lock, gint64 *device) {
  g_autofree char *path = g_path_get_dirname(store->file);
  int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  struct stat status;
  gboolean done = folder >= 0 && fstat(folder, &status) == 0 && fcntl(folder, command, lock) == 0;
  *device = done ? (gint64)status.st_dev : -1;
  return folder;
}

char *lts_builder_announce(LtsStore *store) {
  gint64 byte = (gint64)g_random_int() << 30 ^ g_random_int();
  gint64 device;
  if (store->builder_lock >= 0)
    close(store->builder_lock);
  store->builder_lock = lock_folder(
      store, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK, .l_start = byte, .l_len = 1}, &device);
  g_autofree char *boot = dup_boot();
  g_autofree char *machine = dup_machine();
  return g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s %" G_GINT64_FORMAT " %s",
                         byte, device, boot, g_get_real_time() / G_USEC_PER_SEC, machine);
}

static gint64 get_number(GStrv words, guint word) {
  return g_ascii_strtoll(words[word], NULL, 10);
}

static LtsBuilderState probe_lock(LtsStore *store, GStrv words) {
  struct flock lock = {.l_type = F_WRLCK, .l_start = get_number(words, WORD_BYTE), .l_len = 1};
  gint64 device;
  int folder = lock_folder(store, F_OFD_GETLK, &lock, &device);
  if (folder >= 0)
    close(folder);
  if (device < 0 || device != get_number(words, WORD_DEVICE))
    return LTS_BUILDER_ELSEWHERE;
  return lock.l_type == F_UNLCK ? LTS_BUILDER_DEAD : LTS_BUILDER_ALIVE;
}

static gboolean has_restarted(GStrv words) {
  g_autofree char *machine = dup_machine();
  struct sysinfo system;
  return g_str_equal(words[WORD_MACHINE], machine) && sysinfo(&system) == 0 &&
         get_number(words, WORD_TIME) < g_get_real_time() / G_USEC_PER_SEC - system.uptime;
}

LtsBuilderState lts_builder_get_state(LtsStore *store, const char *identity) {
  g_auto(GStrv) words = g_strsplit(identity, " ", N_WORDS);
  g_autofree char *boot = dup_boot();
  guint n_words = g_strv_length(words);
  gboolean is_here = n_words > WORD_BOOT && g_str_equal(words[WORD_BOOT], boot);
  /* A builder of format 1 cannot finish its run in this format. */
  if (n_words < N_WORDS)
    return is_here ? LTS_BUILDER_DEAD : LTS_BUILDER_ELSEWHERE;
  if (is_here)
    return probe_lock(store, words);
  return has_restarted(words) ? LTS_BUILDER_DEAD : LTS_BUILDER_ELSEWHERE;
}

const char *lts_builder_describe_death(void) {
  return _("the process that was building it ended before it was done");
}
