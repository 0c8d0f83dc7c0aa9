/* A definition's fingerprint is a hash of all that importing it carries. To miss nothing, we let
 * LLVM import it into an empty module, and hash that: body, attributes, types, metadata and debug
 * info, the declarations that it needs, the module's flags.
 *
 * One thing is left out: the checksum that debug info has of the module's source file, which any
 * edit changes, and which can be put right in a finished object.
 */
#include "app/worker/llvm.h"
#include "app/worker/requests.h"
#include "core/backend/channel.h"
#include "core/backend/fingerprints.h"
#include "core/base/usage.h"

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

static gboolean take_fingerprint(const LtsLlvmFile *source, LtsFingerprint *fingerprint,
                                 LtsChecksum *checksum, GError **error) {
  LtsLlvmListener listener = {0};
  LLVMContextRef context = lts_llvm_create_context(&listener);
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
  if (!lts_llvm_check(lts_llvm_import(module, source, fingerprint->guid), error))
    return FALSE;
  g_autoptr(GString) bitcode = g_string_new(NULL);
  lts_llvm_write_exactly(module, lts_llvm_append, bitcode);
  find_checksum(module, checksum);
  char *digits = checksum->digits[0]
                     ? memmem(bitcode->str, bitcode->len, checksum->digits, sizeof checksum->digits)
                     : NULL;
  if (digits)
    memset(digits, 0, sizeof checksum->digits);
  fingerprint->hash = lts_hash_data(bitcode->str, bitcode->len);
  LLVMContextDispose(context);
  return TRUE;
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
  g_autoptr(GBytes) bitcode = lts_bitcode_map(path, &place, NULL);
  LtsChecksum checksum = {0};
  size = bitcode ? size : 0;
  for (gsize i = 0; i < size / sizeof *fingerprints; i++) {
    LtsLlvmFile source = {"source", g_bytes_get_data(bitcode, NULL), place.size};
    if (!take_fingerprint(&source, &fingerprints[i], &checksum, error))
      return NULL;
  }
  LtsUsage usage = lts_meter_lap(&meter);
  g_autoptr(GVariantDict) result = g_variant_dict_new(NULL);
  g_variant_dict_insert_value(result, "fingerprints", lts_variant_new_data(fingerprints, size));
  g_variant_dict_insert_value(result, "checksum", lts_variant_new_data(&checksum, sizeof checksum));
  g_variant_dict_insert_value(result, "usage", lts_variant_new_data(&usage, sizeof usage));
  return g_variant_dict_end(result);
}
