/* Reads from bitcode what core/backend/workers/facts.h describes. */
#include "app/worker/inspect/facts.h"

#include "app/worker/requests.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

LLVMModuleRef lts_load_bitcode(GBytes *bitcode, GError **error) {
  LtsLlvmFile file = {"module", g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode)};
  static LtsLlvmListener listener;
  LLVMModuleRef module = NULL;
  char *message = lts_llvm_load(lts_llvm_create_context(&listener), &file, &module);
  return lts_llvm_check(message, error) ? module : NULL;
}

void lts_block_add_text(GString *block, const char *text, gsize length) {
  g_string_append_c(g_string_append_len(block, text, length ? (gssize)strnlen(text, length) : 0),
                    0);
}

void lts_block_add_number(GString *block, guint number) {
  g_string_append_printf(block, "%u%c", number, '\0');
}

/* The C API has no name for an attribute's number, so the names that matter are looked up. */
static const char *const plain_attributes[] = {
    "strictfp",
    "noprofile",
    "safestack",
    "sanitize_address",
    "sanitize_thread",
    "sanitize_type",
    "sanitize_memory",
    "sanitize_realtime",
    "sanitize_hwaddress",
    "sanitize_numerical_stability",
    "optnone",
    "inlinehint",
    "naked",
};

static void add_attributes(GString *block, LLVMValueRef function) {
  const LLVMAttributeIndex whole = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
  g_autoptr(GString) text = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(plain_attributes); i++) {
    unsigned kind =
        LLVMGetEnumAttributeKindForName(plain_attributes[i], strlen(plain_attributes[i]));
    if (LLVMGetEnumAttributeAtIndex(function, whole, kind))
      g_string_append_printf(text, "%s\n", plain_attributes[i]);
  }
  unsigned count = LLVMGetAttributeCountAtIndex(function, whole);
  g_autofree LLVMAttributeRef *all = g_new(LLVMAttributeRef, count + 1);
  LLVMGetAttributesAtIndex(function, whole, all);
  for (unsigned i = 0; i < count; i++) {
    if (!LLVMIsStringAttribute(all[i]))
      continue;
    unsigned key_length;
    unsigned value_length;
    const char *key = LLVMGetStringAttributeKind(all[i], &key_length);
    const char *value = LLVMGetStringAttributeValue(all[i], &value_length);
    g_string_append_printf(text, "%.*s%s%.*s\n", (int)key_length, key, value_length ? "=" : "",
                           (int)value_length, value_length ? value : "");
  }
  lts_block_add_text(block, text->str, text->len);
}

typedef struct {
  GHashTable *used; /* The statics in llvm.used and llvm.compiler.used. */
  gboolean assembly_is_risky;
  LtsObstacle obstacle;
  LLVMValueRef culprit;
} Search;

static void note_used(LLVMModuleRef module, const char *name, GHashTable *used) {
  LLVMValueRef list = LLVMGetNamedGlobal(module, name);
  LLVMValueRef items = list ? LLVMGetInitializer(list) : NULL;
  for (int i = 0; items && i < LLVMGetNumOperands(items); i++)
    if (LLVMIsAGlobalValue(LLVMGetOperand(items, i)) && lts_llvm_is_local(LLVMGetOperand(items, i)))
      g_hash_table_add(used, LLVMGetOperand(items, i));
}

static void examine_global(Search *search, LLVMValueRef global) {
  if (!lts_llvm_is_local(global))
    return;
  const char *section = LLVMIsAGlobalObject(global) ? LLVMGetSection(global) : NULL;
  if (LLVMIsAGlobalIFunc(global))
    search->obstacle = LTS_OBSTACLE_IFUNC;
  else if (g_hash_table_contains(search->used, global))
    search->obstacle = LTS_OBSTACLE_USED;
  else if (section && *section)
    search->obstacle = LTS_OBSTACLE_SECTION;
  else
    return;
  search->culprit = global;
}

static void examine_operands(Search *search, LLVMValueRef user, guint depth) {
  enum {
    DEEPEST = 8
  };
  for (int i = 0; !search->obstacle && i < LLVMGetNumOperands(user); i++) {
    LLVMValueRef operand = LLVMGetOperand(user, (unsigned)i);
    if (LLVMIsAInlineAsm(operand) && search->assembly_is_risky)
      search->obstacle = LTS_OBSTACLE_ASSEMBLY;
    else if (LLVMIsAGlobalValue(operand))
      examine_global(search, operand);
    else if (LLVMIsABlockAddress(operand))
      search->obstacle = LTS_OBSTACLE_LABEL_ADDRESS;
    else if (LLVMIsAConstantExpr(operand) && depth < DEEPEST)
      examine_operands(search, operand, depth + 1);
  }
}

static void find_obstacle(Search *search, LLVMValueRef function) {
  examine_global(search, function);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef next = LLVMGetFirstInstruction(block); next && !search->obstacle;
         next = LLVMGetNextInstruction(next)) {
      if (LLVMIsAIndirectBrInst(next))
        search->obstacle = LTS_OBSTACLE_LABEL_ADDRESS;
      examine_operands(search, next, 0);
    }
}

static gboolean is_address_taken(LLVMValueRef function) {
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!lts_is_call(user) || use != LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1))
      return TRUE;
  }
  return FALSE;
}

static gboolean has_count(LLVMValueRef function) {
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
  LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
  unsigned profile = LLVMGetMDKindIDInContext(context, "prof", strlen("prof"));
  gboolean found = FALSE;
  for (unsigned i = 0; i < count; i++)
    found |= LLVMValueMetadataEntriesGetKind(entries, i) == profile;
  LLVMDisposeValueMetadataEntries(entries);
  return found;
}

static guint get_flags(LLVMValueRef function) {
  return (lts_llvm_is_local(function) ? LTS_FUNCTION_LOCAL : 0) |
         (LLVMGetFunctionCallConv(function) == LLVMFastCallConv ? LTS_FUNCTION_FAST_CALL : 0) |
         (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) ? LTS_FUNCTION_VARIADIC : 0) |
         (is_address_taken(function) ? LTS_FUNCTION_ADDRESS_TAKEN : 0) |
         (LLVMGetSubprogram(function) ? LTS_FUNCTION_HAS_LINES : 0) |
         (has_count(function) ? LTS_FUNCTION_PROFILED : 0);
}

static void add_function(GString *block, LLVMValueRef function, Search search, GHashTable *owners) {
  find_obstacle(&search, function);
  g_string_append_c(block, LTS_FACTS_FUNCTION);
  lts_block_add_text(block, lts_llvm_get_name(function), G_MAXINT);
  lts_block_add_text(block, LLVMPrintTypeToString(LLVMGlobalGetValueType(function)), G_MAXINT);
  add_attributes(block, function);
  lts_block_add_text(block, search.culprit ? lts_llvm_get_name(search.culprit) : "", G_MAXINT);
  lts_block_add_number(block, get_flags(function));
  lts_block_add_number(block, search.obstacle);
  lts_block_add_sites(block, function, owners);
}

gboolean lts_serve_facts(gconstpointer request, gpointer answer, GError **error) {
  LLVMModuleRef module = lts_load_bitcode(((const LtsBlob *)request)->bytes, error);
  if (!module)
    return FALSE;
  g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
  note_used(module, "llvm.used", used);
  note_used(module, "llvm.compiler.used", used);
  size_t assembly_size;
  LLVMGetModuleInlineAsm(module, &assembly_size);
  g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    if (LLVMGetSubprogram(next))
      g_hash_table_insert(owners, LLVMGetSubprogram(next), next);
  Search search = {used, assembly_size > 0 || g_hash_table_size(used) > 0};
  g_autoptr(GString) block = g_string_new(NULL);
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    if (!LLVMIsDeclaration(next))
      add_function(block, next, search, owners);
  ((LtsBlob *)answer)->bytes = g_string_free_to_bytes(g_steal_pointer(&block));
  return TRUE;
}
