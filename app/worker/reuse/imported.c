#include "app/worker/reuse/imported.h"

#include "app/worker/llvm/helpers.h"
#include "app/worker/llvm/step.h"

static const LtsSchema schema =
    LTS_SCHEMA(LtsImported, LTS_MEMBER(LtsImported, bitcode), LTS_MEMBER(LtsImported, statics),
               LTS_MEMBER(LtsImported, name_counter));

/* A file of the cache is named after its content. */
static LtsHash make_key(const LtsCompileRequest *job) {
  LtsHasher *hasher = lts_hasher_new("module after importing");
  lts_hasher_add_hash(hasher, job->reuse.settings);
  for (guint i = 0; i < job->modules->len; i++) {
    const LtsJobModule *module = &g_array_index(job->modules, LtsJobModule, i);
    lts_hasher_add_text(hasher, module->path);
    lts_hasher_add_text(hasher, module->file);
    lts_hasher_add_number(hasher, module->offset);
    lts_hasher_add_hash(hasher, module->plan ? lts_hash_bytes(module->plan) : (LtsHash){0});
  }
  return lts_hasher_finish(hasher);
}

LtsImported *lts_imported_load(LtsKept *kept, const LtsCompileRequest *job) {
  gboolean is_earlier;
  return lts_kept_load(kept, make_key(job), &schema, &is_earlier);
}

void lts_imported_keep(LtsKept *kept, const LtsCompileRequest *job, LLVMModuleRef module,
                       const char *const *statics, const LtsImported *earlier) {
  GString *text = g_string_new(NULL);
  lts_llvm_write_exactly(module, lts_llvm_append, text);
  g_autoptr(GBytes) bitcode = g_string_free_to_bytes(text);
  LtsImported now = {bitcode, statics, *lts_llvm_get_name_counter(module)};
  if (!earlier)
    lts_kept_add(kept, make_key(job), &schema, &now);
  else if (!g_bytes_equal(earlier->bitcode, bitcode) || earlier->name_counter != now.name_counter)
    lts_kept_report_wrong(kept, g_array_index(job->modules, LtsJobModule, 0).source_file);
}

guint64 lts_imported_digest_machine(LLVMModuleRef module) {
  static const char *const names[] = {"Code Model", "Large Data Threshold", "PIC Level",
                                      "target-abi"};
  LLVMMetadataRef flags[G_N_ELEMENTS(names)];
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    flags[i] = LLVMGetModuleFlag(module, names[i], strlen(names[i]));
  return lts_hash_data((const void *)flags, sizeof flags).low;
}
