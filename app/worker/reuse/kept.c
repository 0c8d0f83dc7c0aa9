#include "app/worker/reuse/kept.h"

#include "app/worker/backend/orderings.h"
#include "app/worker/backend/reads.h"
#include "core/cache/packs.h"

#include <stdio.h>
#include <unistd.h>

struct LtsKept {
  const LtsReuseRules *rules;
  const LtsCompileAnswer *answer;
  LtsCache *cache;
  LtsPacks *packs;
  char *wrong;
};

typedef struct {
  guint64 build;
  GBytes *value;
} Entry;

static const LtsSchema entry_schema =
    LTS_SCHEMA(Entry, LTS_MEMBER(Entry, build), LTS_MEMBER(Entry, value));

LtsKept *lts_kept_open(const LtsCompileRequest *job, const LtsCompileAnswer *answer) {
  if (lts_hash_equal(job->reuse.settings, (LtsHash){0}))
    return NULL;
  lts_reads_set_paused(TRUE);
  LtsCache *cache = lts_cache_open(NULL);
  LtsKept kept = {&job->reuse, answer, cache, cache ? lts_packs_new(cache) : NULL};
  lts_reads_set_paused(FALSE);
  return cache ? g_memdup2(&kept, sizeof kept) : NULL;
}

gboolean lts_kept_close(LtsKept *kept, GError **error) {
  lts_reads_set_paused(TRUE);
  lts_packs_save(kept->packs, NULL);
  lts_packs_free(kept->packs);
  lts_cache_close(kept->cache);
  lts_reads_set_paused(FALSE);
  g_autofree char *wrong = kept->wrong;
  g_free(kept);
  return !wrong || lts_fail_wrong_hit(error, wrong);
}

const LtsReuseRules *lts_kept_get_rules(const LtsKept *kept) {
  return kept->rules;
}

gpointer lts_kept_load(LtsKept *kept, LtsHash key, const LtsSchema *schema, gboolean *is_earlier) {
  lts_reads_set_paused(TRUE);
  g_autoptr(GBytes) bytes = lts_packs_load(kept->packs, key);
  lts_reads_set_paused(FALSE);
  Entry *entry = lts_decode(&entry_schema, bytes);
  if (!entry)
    return NULL;
  *is_earlier = entry->build != kept->rules->build;
  gpointer value = lts_decode(schema, entry->value);
  lts_decoded_free(entry);
  return value;
}

void lts_kept_add(LtsKept *kept, LtsHash key, const LtsSchema *schema, gconstpointer value) {
  g_autoptr(GBytes) encoded = lts_encode(schema, value);
  g_autoptr(GBytes) entry = lts_encode(&entry_schema, &(Entry){kept->rules->build, encoded});
  lts_packs_add(kept->packs, key, entry);
}

guint64 lts_kept_count_side_effects(const LtsKept *kept) {
  (void)fflush(NULL);
  return (guint64)lseek(STDERR_FILENO, 0, SEEK_CUR) + kept->answer->reads->len +
         lts_orderings_count();
}

void lts_kept_report_wrong(LtsKept *kept, const char *name) {
  if (!kept->wrong)
    kept->wrong = g_strdup(name);
}
