/* A definition's fingerprint is a hash of all that importing it carries. To miss nothing, we let
 * LLVM import it into an empty module, and hash that: body, attributes, types, metadata and debug
 * info, the declarations that it needs, the module's flags.
 *
 * One thing is left out: the checksum that debug info has of the module's source file, which any
 * edit changes, and which can be put right in a finished object. So can the numbers of literals,
 * which a second hash leaves out too.
 */
#include "app/worker/llvm.h"
#include "app/worker/requests.h"
#include "core/backend/plan/literals.h"
#include "core/backend/reuse/fingerprints.h"
#include "core/backend/workers/channel.h"
#include "core/base/i18n.h"
#include "core/base/usage.h"
#include "core/formats/promotion.h"

#include <llvm-c/BitReader.h>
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

/* From the name that a literal is imported under to one for what it holds. Twins get none, since
 * only their numbers tell them apart. */
static GHashTable *label_literals(const LtsLlvmFile *source, GError **error) {
  LtsLlvmListener listener = {0};
  LLVMContextRef context = lts_llvm_create_context(&listener);
  LLVMModuleRef module;
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange(source->data, source->size, source->path, FALSE);
  /* This leaves the functions' bodies unread. */
  if (LLVMGetBitcodeModuleInContext2(context, buffer, &module)) {
    lts_fail(error, LTS_ERROR_TOOL, _("LLVM reported an error"));
    return NULL;
  }
  GHashTable *labels = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) first_names = g_hash_table_new(g_str_hash, g_str_equal);
  for (LLVMValueRef next = LLVMGetFirstGlobal(module); next; next = LLVMGetNextGlobal(next)) {
    if (LLVMIsDeclaration(next) || !lts_name_is_numbered(lts_llvm_get_name(next)))
      continue;
    char *name = lts_name_dup_promoted(lts_llvm_get_name(next), 0);
    char *label = dup_label(next);
    const char *twin = g_hash_table_lookup(first_names, label);
    if (twin) {
      g_hash_table_remove(labels, twin);
    } else {
      g_hash_table_insert(first_names, label, name);
      g_hash_table_insert(labels, name, label);
    }
  }
  LLVMContextDispose(context);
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

static gboolean take_fingerprint(const LtsLlvmFile *source, GHashTable *labels,
                                 LtsFingerprint *fingerprint, LtsChecksum *checksum,
                                 GError **error) {
  LtsLlvmListener listener = {0};
  LLVMContextRef context = lts_llvm_create_context(&listener);
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
  if (!lts_llvm_check(lts_llvm_import(module, source, fingerprint->guid), error))
    return FALSE;
  find_checksum(module, checksum);
  fingerprint->exact = hash_module(module, checksum);
  fingerprint->unnumbered =
      apply_labels(module, labels) ? hash_module(module, checksum) : fingerprint->exact;
  LLVMContextDispose(context);
  return TRUE;
}

static gboolean take_fingerprints(GBytes *bitcode, LtsFingerprint *fingerprints, gsize count,
                                  LtsChecksum *checksum, GError **error) {
  LtsLlvmFile source = {"source", g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode)};
  g_autoptr(GHashTable) labels = label_literals(&source, error);
  for (gsize i = 0; labels && i < count; i++)
    if (!take_fingerprint(&source, labels, &fingerprints[i], checksum, error))
      return FALSE;
  return labels != NULL;
}

GVariant *lts_serve_fingerprint(GVariant *request, GError **error) {
  LtsMeter meter;
  lts_meter_start(&meter);
  const char *path = "";
  LtsBitcode place = {0};
  g_variant_lookup(request, "path", "^&ay", &path);
  lts_variant_lookup_data(request, "bitcode", &place, sizeof place);
  g_autoptr(GBytes) wanted = lts_variant_lookup_bytes(request, "fingerprints");
  gsize size;
  g_autofree LtsFingerprint *fingerprints = g_bytes_unref_to_data(g_steal_pointer(&wanted), &size);

  /* The snapshot of an earlier version may be gone. Its importers are then compiled again. */
  g_autoptr(GBytes) bitcode = lts_bitcode_load(path, &place, NULL);
  LtsChecksum checksum = {0};
  size = bitcode ? size : 0;
  if (bitcode &&
      !take_fingerprints(bitcode, fingerprints, size / sizeof *fingerprints, &checksum, error))
    return NULL;
  LtsUsage usage = lts_meter_lap(&meter);
  g_autoptr(GVariantDict) result = g_variant_dict_new(NULL);
  g_variant_dict_insert_value(result, "fingerprints", lts_variant_new_data(fingerprints, size));
  g_variant_dict_insert_value(result, "checksum", lts_variant_new_data(&checksum, sizeof checksum));
  g_variant_dict_insert_value(result, "usage", lts_variant_new_data(&usage, sizeof usage));
  return g_variant_dict_end(result);
}
