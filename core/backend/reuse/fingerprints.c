/* The cache has a note for each content: an answer, with all fingerprints that were taken so far.
 */
#include "core/backend/reuse/fingerprints.h"

#include "core/backend/plan/backend-config.h"
#include "core/base/i18n.h"
#include "core/base/order.h"

typedef struct {
  LtsModulePrints prints;
  LtsBitcode bitcode;
  LtsHash key;
  GHashTable *wanted; /* GUIDs. */
} Version;

struct LtsFingerprints {
  LtsCache *cache;
  LtsHash toolchain;
  GHashTable *versions; /* By content. */
  GPtrArray *lacking;   /* Those that want any. */
  LtsUsage *usage;
};

static int compare_guids(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsFingerprint *)a)->guid, ((const LtsFingerprint *)b)->guid);
}

const LtsFingerprint *lts_module_prints_find(const LtsModulePrints *prints, guint64 guid) {
  guint at;
  return g_array_binary_search(prints->taken, &(LtsFingerprint){guid}, compare_guids, &at)
             ? &g_array_index(prints->taken, LtsFingerprint, at)
             : NULL;
}

static void free_version(gpointer data) {
  Version *version = data;
  g_array_unref(version->prints.taken);
  g_hash_table_unref(version->wanted);
  g_free(version);
}

LtsFingerprints *lts_fingerprints_new(LtsCache *cache) {
  LtsFingerprints *self = g_new(LtsFingerprints, 1);
  *self = (LtsFingerprints){
      cache, lts_toolchain_get_key(),
      g_hash_table_new_full(lts_hash_table_hash, lts_hash_table_equal, NULL, free_version),
      g_ptr_array_new()};
  return self;
}

void lts_fingerprints_free(LtsFingerprints *fingerprints) {
  g_hash_table_unref(fingerprints->versions);
  g_ptr_array_unref(fingerprints->lacking);
  g_free(fingerprints);
}

static void learn(LtsModulePrints *prints, const LtsFingerprintAnswer *answer) {
  prints->common = answer->common;
  prints->checksum = answer->checksum;
  g_array_append_vals(prints->taken, answer->fingerprints->data, answer->fingerprints->len);
  g_array_sort(prints->taken, compare_guids);
}

static Version *get_version(LtsFingerprints *self, const LtsBitcode *bitcode) {
  Version *version = g_hash_table_lookup(self->versions, &bitcode->content);
  if (version)
    return version;
  LtsHasher *hasher = lts_hasher_new("fingerprints");
  lts_hasher_add_hash(hasher, self->toolchain);
  lts_hasher_add_hash(hasher, bitcode->content);
  version = g_new(Version, 1);
  *version = (Version){{.taken = g_array_new(FALSE, FALSE, sizeof(LtsFingerprint))},
                       *bitcode,
                       lts_hasher_finish(hasher),
                       g_hash_table_new(NULL, NULL)};
  g_hash_table_insert(self->versions, &version->bitcode.content, version);
  g_autoptr(GBytes) note = lts_cache_load_note(self->cache, version->key);
  g_autoptr(LtsFingerprintAnswer) earlier = lts_decode(&lts_request_fingerprint.answer, note);
  if (earlier)
    learn(&version->prints, earlier);
  return version;
}

const LtsModulePrints *lts_fingerprints_get(LtsFingerprints *fingerprints,
                                            const LtsBitcode *bitcode) {
  return &get_version(fingerprints, bitcode)->prints;
}

void lts_fingerprints_want(LtsFingerprints *fingerprints, const LtsBitcode *bitcode, guint64 guid) {
  Version *version = get_version(fingerprints, bitcode);
  if (!lts_module_prints_find(&version->prints, guid) &&
      g_hash_table_add(version->wanted, GSIZE_TO_POINTER(guid)) &&
      g_hash_table_size(version->wanted) == 1)
    g_ptr_array_add(fingerprints->lacking, version);
}

static GBytes *prepare_request(guint item, gpointer data) {
  LtsFingerprints *self = data;
  const Version *version = self->lacking->pdata[item];
  g_autofree char *path = lts_cache_dup_file_path(self->cache, version->bitcode.file);
  guint count;
  g_autofree gpointer *wanted = g_hash_table_get_keys_as_array(version->wanted, &count);
  g_autoptr(GArray) guids = g_array_new(FALSE, FALSE, sizeof(guint64));
  LtsFingerprintRequest request = {path, version->bitcode,
                                   g_array_append_vals(guids, (gconstpointer)wanted, count)};
  return lts_encode(&lts_request_fingerprint.request, &request);
}

static gboolean finish_request(guint item, const LtsReply *reply, gpointer data, GError **error) {
  LtsFingerprints *self = data;
  Version *version = self->lacking->pdata[item];
  if (!lts_reply_check(reply, _("Comparing an edited module with its earlier version"), error))
    return FALSE;
  LtsFingerprintAnswer answer = *(const LtsFingerprintAnswer *)reply->answer;
  lts_usage_include(self->usage, &answer.usage);
  if (!answer.fingerprints)
    return TRUE;
  learn(&version->prints, &answer);
  answer.fingerprints = version->prints.taken;
  g_autoptr(GBytes) note = lts_encode(&lts_request_fingerprint.answer, &answer);
  return lts_cache_save_note(self->cache, version->key, note, error);
}

gboolean lts_fingerprints_take(LtsFingerprints *fingerprints, LtsWorkers *workers, LtsUsage *usage,
                               GCancellable *cancellable, GError **error) {
  fingerprints->usage = usage;
  LtsBatch batch = {&lts_request_fingerprint, fingerprints->lacking->len, prepare_request,
                    finish_request, fingerprints};
  return lts_workers_run(workers, &batch, cancellable, error);
}
