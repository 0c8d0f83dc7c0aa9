/* A definition's fingerprint is a hash of all that an importer can see of it. To miss nothing, we
 * move it into an empty module, and hash that: body, attributes, types, metadata and debug info,
 * and the declarations that it needs. What comes along with any import has one more hash.
 *
 * One thing is left out: the checksum that debug info has of the module's source file, which any
 * edit changes, and which can be put right in a finished object. So can the numbers of literals,
 * which a second hash leaves out too.
 */
#include "app/worker/llvm/helpers.h"
#include "app/worker/requests.h"
#include "core/backend/plan/plan.h"
#include "core/base/i18n.h"
#include "core/base/usage.h"
#include "core/formats/guid.h"
#include "core/formats/promotion.h"
#include "core/summary/module.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define FILE_CHECKSUM_OPERAND 2

/* Leaves `checksum` alone unless the module has one compile unit, whose file has an MD5. */
static void find_checksum(LLVMModuleRef module, LtsChecksum *checksum) {
  LLVMValueRef unit;
  if (LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu") != 1)
    return;
  LLVMGetNamedMetadataOperands(module, "llvm.dbg.cu", &unit);
  LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMValueAsMetadata(unit));
  if (!file)
    return;
  LLVMValueRef node = LLVMMetadataAsValue(LLVMGetModuleContext(module), file);
  g_autofree LLVMValueRef *operands =
      g_new0(LLVMValueRef, LLVMGetMDNodeNumOperands(node) + FILE_CHECKSUM_OPERAND + 1);
  LLVMGetMDNodeOperands(node, operands);
  unsigned size = 0;
  LLVMValueRef operand = operands[FILE_CHECKSUM_OPERAND];
  const char *text = operand ? LLVMGetMDString(operand, &size) : NULL;
  if (size == sizeof checksum->digits)
    memcpy(checksum->digits, text, size);
}

static LtsHash hash_module(LLVMModuleRef module, const LtsChecksum *checksum) {
  g_autoptr(GString) bitcode = g_string_new(NULL);
  lts_llvm_write_exactly(module, lts_llvm_append, bitcode);
  char *digits = checksum->digits[0]
                     ? memmem(bitcode->str, bitcode->len, checksum->digits, sizeof checksum->digits)
                     : NULL;
  if (digits)
    memset(digits, 0, sizeof checksum->digits);
  return lts_hash_data(bitcode->str, bitcode->len);
}

static char *dup_label(LLVMValueRef literal) {
  char *text = LLVMPrintValueToString(LLVMGetInitializer(literal));
  LtsHash hash = lts_hash_data(text, strlen(text));
  LLVMDisposeMessage(text);
  return g_strconcat("literal ", lts_hash_format(hash).text, NULL);
}

/* From the name of a literal to one for what it holds. Twins get none, since
 * only their numbers tell them apart. */
static GHashTable *label_literals(LLVMModuleRef module) {
  GHashTable *labels = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) first_names = g_hash_table_new(g_str_hash, g_str_equal);
  for (LLVMValueRef next = LLVMGetFirstGlobal(module); next; next = LLVMGetNextGlobal(next)) {
    if (LLVMIsDeclaration(next) || !lts_llvm_is_local(next) ||
        !lts_name_is_numbered(lts_llvm_get_name(next)))
      continue;
    char *name = g_strdup(lts_llvm_get_name(next));
    char *label = dup_label(next);
    const char *twin = g_hash_table_lookup(first_names, label);
    if (twin) {
      g_hash_table_remove(labels, twin);
    } else {
      g_hash_table_insert(first_names, label, name);
      g_hash_table_insert(labels, name, label);
    }
  }
  return labels;
}

/* Returns whether there were any. */
static gboolean apply_labels(LLVMModuleRef module, GHashTable *labels) {
  gboolean any = FALSE;
  for (LLVMValueRef next = LLVMGetFirstGlobal(module); next; next = LLVMGetNextGlobal(next)) {
    const char *label = g_hash_table_lookup(labels, lts_llvm_get_name(next));
    if (label)
      LLVMSetValueName2(next, label, strlen(label));
    any |= label != NULL;
  }
  return any;
}

typedef struct {
  GHashTable *globals; /* By GUID. */
  GHashTable *labels;
  GHashTable *taken; /* From a global to its LtsFingerprint, since a body can be moved only once. */
  const LtsChecksum *checksum;
} Source;

static GHashTable *index_globals(LLVMModuleRef module) {
  size_t size;
  const char *text = LLVMGetSourceFileName(module, &size);
  g_autofree char *source_file = g_strndup(text, size);
  GHashTable *by_guid = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) globals = lts_llvm_list_globals(module);
  for (guint i = 0; i < globals->len; i++) {
    LLVMValueRef global = globals->pdata[i];
    guint64 guid =
        lts_guid_compute(lts_llvm_get_name(global), lts_llvm_is_local(global) ? source_file : NULL);
    g_hash_table_insert(by_guid, GSIZE_TO_POINTER(guid), global);
  }
  return by_guid;
}

static LtsHash join(LtsHash first, LtsHash second) {
  return lts_hash_data((LtsHash[]){first, second}, 2 * sizeof(LtsHash));
}

static const LtsFingerprint *take_fingerprint(const Source *source, LLVMValueRef global,
                                              GError **error) {
  LtsFingerprint *print = g_hash_table_lookup(source->taken, global);
  if (print)
    return print;
  LLVMModuleRef part;
  if (!lts_llvm_check(lts_llvm_extract(global, &part), error))
    return NULL;
  print = g_new0(LtsFingerprint, 1);
  g_hash_table_insert(source->taken, global, print);
  g_autoptr(GPtrArray) named = lts_llvm_list_globals(part);
  for (guint i = 0; i < named->len; i++)
    print->names_statics |= (guint64)lts_llvm_is_local(named->pdata[i]);
  print->exact = hash_module(part, source->checksum);
  print->unnumbered =
      apply_labels(part, source->labels) ? hash_module(part, source->checksum) : print->exact;
  LLVMDisposeModule(part);

  /* An alias is imported as a copy of its aliasee. */
  LLVMValueRef target = LLVMIsAGlobalAlias(global) ? LLVMAliasGetAliasee(global) : NULL;
  while (target && LLVMIsAConstantExpr(target))
    target = LLVMGetOperand(target, 0);
  if (!target || !LLVMIsAGlobalValue(target))
    return print;
  const LtsFingerprint *body = take_fingerprint(source, target, error);
  if (body)
    *print = (LtsFingerprint){0, join(print->exact, body->exact),
                              join(print->unnumbered, body->unnumbered),
                              print->names_statics | body->names_statics};
  return body ? print : NULL;
}

static gboolean take_fingerprints(GBytes *bitcode, const GArray *guids,
                                  LtsFingerprintAnswer *answer, GError **error) {
  static LtsLlvmListener listener;
  LtsLlvmFile file = {"source", g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode)};
  LLVMModuleRef module;
  if (!lts_llvm_check(lts_llvm_load_source(lts_llvm_create_context(&listener), &file, &module),
                      error))
    return FALSE;
  find_checksum(module, &answer->checksum);
  answer->common = hash_module(lts_llvm_extract_rest(module), &answer->checksum);
  answer->fingerprints = g_array_new(FALSE, FALSE, sizeof(LtsFingerprint));
  Source source = {index_globals(module), label_literals(module), g_hash_table_new(NULL, NULL),
                   &answer->checksum};
  for (guint i = 0; i < guids->len; i++) {
    guint64 guid = g_array_index(guids, guint64, i);
    LLVMValueRef global = g_hash_table_lookup(source.globals, GSIZE_TO_POINTER(guid));
    const LtsFingerprint *taken =
        global ? take_fingerprint(&source, global, error) : &(LtsFingerprint){0};
    if (!taken)
      return FALSE;
    LtsFingerprint print = {guid, taken->exact, taken->unnumbered, taken->names_statics};
    g_array_append_val(answer->fingerprints, print);
  }
  return TRUE;
}

gboolean lts_serve_fingerprint(gconstpointer data, gpointer answer, GError **error) {
  const LtsFingerprintRequest *request = data;
  LtsMeter meter;
  lts_meter_start(&meter);
  /* The snapshot of an earlier version may be gone. Its importers are then compiled again. */
  GBytes *bitcode = lts_bitcode_load(request->file, &request->bitcode, NULL);
  if (bitcode && !take_fingerprints(bitcode, request->guids, answer, error))
    return FALSE;
  ((LtsFingerprintAnswer *)answer)->usage = lts_meter_lap(&meter);
  return TRUE;
}
