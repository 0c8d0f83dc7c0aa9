/* The cache has a note for each content: its checksum, then the fingerprints taken so far. */
#include "core/backend/reuse/fingerprints.h"

#include "core/backend/plan/backend-config.h"
#include "core/backend/workers/channel.h"
#include "core/base/i18n.h"

#include <string.h>

/* Few enough that one large module keeps several workers busy, and enough to be worth a fork. */
#define DEFINITIONS_PER_REQUEST 24

/* One version of one module. */
typedef struct {
  LtsBitcode bitcode;
  LtsHash key;
  LtsChecksum checksum;
  GHashTable *known; /* From a GUID to its LtsFingerprint; NULL while it is only wanted. */
  GArray *wanted;    /* LtsFingerprint, without hashes. */
} Version;

typedef struct {
  Version *version;
  guint first; /* In its `wanted`. */
} Request;

struct LtsFingerprints {
  LtsCache *cache;
  LtsHash toolchain;
  GHashTable *versions; /* By content. */
  GArray *requests;
  LtsUsage *usage;
};

static void free_version(gpointer data) {
  Version *version = data;
  g_hash_table_unref(version->known);
  g_array_unref(version->wanted);
  g_free(version);
}

LtsFingerprints *lts_fingerprints_new(LtsCache *cache) {
  LtsFingerprints *self = g_new0(LtsFingerprints, 1);
  self->cache = cache;
  self->toolchain = lts_toolchain_get_key();
  self->versions =
      g_hash_table_new_full(lts_hash_table_hash, lts_hash_table_equal, NULL, free_version);
  self->requests = g_array_new(FALSE, FALSE, sizeof(Request));
  return self;
}

void lts_fingerprints_free(LtsFingerprints *fingerprints) {
  g_hash_table_unref(fingerprints->versions);
  g_array_unref(fingerprints->requests);
  g_free(fingerprints);
}

static void learn(Version *version, const char *data, gsize size) {
  for (gsize at = 0; at + sizeof(LtsFingerprint) <= size; at += sizeof(LtsFingerprint)) {
    LtsFingerprint *fingerprint = g_memdup2(data + at, sizeof(LtsFingerprint));
    g_hash_table_insert(version->known, GSIZE_TO_POINTER(fingerprint->guid), fingerprint);
  }
}

static Version *get_version(LtsFingerprints *self, const LtsBitcode *bitcode) {
  Version *version = g_hash_table_lookup(self->versions, &bitcode->content);
  if (version)
    return version;
  LtsHasher *hasher = lts_hasher_new("fingerprints");
  lts_hasher_add_hash(hasher, self->toolchain);
  lts_hasher_add_hash(hasher, bitcode->content);
  version = g_new(Version, 1);
  *version = (Version){*bitcode, lts_hasher_finish(hasher),
                       .known = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       .wanted = g_array_new(FALSE, FALSE, sizeof(LtsFingerprint))};
  g_hash_table_insert(self->versions, &version->bitcode.content, version);

  g_autoptr(GBytes) note = lts_cache_load_note(self->cache, version->key);
  gsize size = 0;
  const char *data = note ? g_bytes_get_data(note, &size) : NULL;
  if (size >= sizeof version->checksum) {
    memcpy(&version->checksum, data, sizeof version->checksum);
    learn(version, data + sizeof version->checksum, size - sizeof version->checksum);
  }
  return version;
}

static gboolean save_version(LtsFingerprints *self, const Version *version, GError **error) {
  GByteArray *note = g_byte_array_new();
  g_byte_array_append(note, (const guint8 *)&version->checksum, sizeof version->checksum);
  GHashTableIter next;
  g_hash_table_iter_init(&next, version->known);
  for (gpointer fingerprint; g_hash_table_iter_next(&next, NULL, &fingerprint);)
    if (fingerprint)
      g_byte_array_append(note, fingerprint, sizeof(LtsFingerprint));
  g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(note);
  return lts_cache_save_note(self->cache, version->key, bytes, error);
}

void lts_fingerprints_want(LtsFingerprints *fingerprints, const LtsBitcode *bitcode, guint64 guid) {
  Version *version = get_version(fingerprints, bitcode);
  if (g_hash_table_contains(version->known, GSIZE_TO_POINTER(guid)))
    return;
  g_hash_table_insert(version->known, GSIZE_TO_POINTER(guid), NULL);
  if (version->wanted->len % DEFINITIONS_PER_REQUEST == 0) {
    Request request = {version, version->wanted->len};
    g_array_append_val(fingerprints->requests, request);
  }
  LtsFingerprint wanted = {.guid = guid};
  g_array_append_val(version->wanted, wanted);
}

static GVariant *prepare_request(guint item, gpointer data) {
  LtsFingerprints *self = data;
  Request request = g_array_index(self->requests, Request, item);
  const Version *version = request.version;
  guint count = MIN(version->wanted->len - request.first, DEFINITIONS_PER_REQUEST);
  g_autofree char *path = lts_cache_dup_file_path(self->cache, version->bitcode.file);
  g_autoptr(GVariantDict) fields = g_variant_dict_new(NULL);
  g_variant_dict_insert(fields, "path", "^ay", path);
  g_variant_dict_insert_value(fields, "bitcode",
                              lts_variant_new_data(&version->bitcode, sizeof version->bitcode));
  g_variant_dict_insert_value(
      fields, "fingerprints",
      lts_variant_new_data(&g_array_index(version->wanted, LtsFingerprint, request.first),
                           count * sizeof(LtsFingerprint)));
  return g_variant_dict_end(fields);
}

static gboolean finish_request(guint item, const LtsReply *reply, gpointer data, GError **error) {
  LtsFingerprints *self = data;
  Version *version = g_array_index(self->requests, Request, item).version;
  if (!lts_reply_check(reply, _("Comparing an edited module with its earlier version"), error))
    return FALSE;
  LtsUsage usage;
  if (lts_variant_lookup_data(reply->result, "usage", &usage, sizeof usage))
    lts_usage_include(self->usage, &usage);
  g_autoptr(GBytes) taken = lts_variant_lookup_bytes(reply->result, "fingerprints");
  if (g_bytes_get_size(taken) == 0)
    return TRUE;
  lts_variant_lookup_data(reply->result, "checksum", &version->checksum, sizeof version->checksum);
  learn(version, g_bytes_get_data(taken, NULL), g_bytes_get_size(taken));
  return save_version(self, version, error);
}

gboolean lts_fingerprints_take(LtsFingerprints *fingerprints, LtsWorkers *workers, LtsUsage *usage,
                               GCancellable *cancellable, GError **error) {
  fingerprints->usage = usage;
  LtsBatch batch = {"fingerprint", fingerprints->requests->len, prepare_request, finish_request,
                    fingerprints};
  return lts_workers_run(workers, &batch, cancellable, error);
}

const LtsFingerprint *lts_fingerprints_get(LtsFingerprints *fingerprints, const LtsBitcode *bitcode,
                                           guint64 guid) {
  return g_hash_table_lookup(get_version(fingerprints, bitcode)->known, GSIZE_TO_POINTER(guid));
}

LtsChecksum lts_fingerprints_get_checksum(LtsFingerprints *fingerprints,
                                          const LtsBitcode *bitcode) {
  return get_version(fingerprints, bitcode)->checksum;
}
