/* Reads from bitcode what core/backend/workers/facts.h describes. */
#include "app/worker/inspect/facts.h"

#include "app/worker/requests.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

LLVMModuleRef lts_load_bitcode(GBytes *bitcode, GError **error) {
  if (!bitcode) {
    lts_fail(error, LTS_ERROR_NOT_FOUND, _("its bitcode is no longer in the cache"));
    return NULL;
  }
  LtsLlvmFile file = {"module", g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode)};
  static LtsLlvmListener listener;
  LLVMModuleRef module = NULL;
  char *message = lts_llvm_load(lts_llvm_create_context(&listener), &file, &module);
  return lts_llvm_check(message, error) ? module : NULL;
}

/* The C API has no name for an attribute's number, so the names that matter are looked up. */
static const char *const plain_attributes[] = {
    "optnone",
    "inlinehint",
    "naked",
};

static char *dup_attributes(LLVMValueRef function) {
  GString *text = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(plain_attributes); i++)
    if (LLVMGetEnumAttributeAtIndex(function, LTS_ON_FUNCTION,
                                    lts_llvm_get_attribute_kind(plain_attributes[i])))
      g_string_append_printf(text, "%s\n", plain_attributes[i]);
  unsigned count = LLVMGetAttributeCountAtIndex(function, LTS_ON_FUNCTION);
  g_autofree LLVMAttributeRef *all = g_new(LLVMAttributeRef, count + 1);
  LLVMGetAttributesAtIndex(function, LTS_ON_FUNCTION, all);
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
  return g_string_free(text, FALSE);
}

#define DEEPEST_CONSTANT 8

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
  for (int i = 0; !search->obstacle && i < LLVMGetNumOperands(user); i++) {
    LLVMValueRef operand = LLVMGetOperand(user, (unsigned)i);
    if (LLVMIsAInlineAsm(operand) && search->assembly_is_risky)
      search->obstacle = LTS_OBSTACLE_ASSEMBLY;
    else if (LLVMIsAGlobalValue(operand))
      examine_global(search, operand);
    else if (LLVMIsABlockAddress(operand))
      search->obstacle = LTS_OBSTACLE_LABEL_ADDRESS;
    else if (LLVMIsAConstantExpr(operand) && depth < DEEPEST_CONSTANT)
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

/* Either kind of instrumentation gives an entry count, be it zero, exactly if the hash matches. */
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

static void add_function(GArray *functions, LLVMValueRef function, Search search) {
  find_obstacle(&search, function);
  LtsFunctionFacts facts = {
      lts_llvm_get_name(function), LLVMPrintTypeToString(LLVMGlobalGetValueType(function)),
      dup_attributes(function),    search.culprit ? lts_llvm_get_name(search.culprit) : "",
      get_flags(function),         search.obstacle};
  g_array_append_val(functions, facts);
}

/* A profile's summary is a module flag: a list of pairs, each of a name and a figure. */
static guint64 read_profile_summary(LLVMModuleRef module, const char *name) {
  LLVMMetadataRef flag = LLVMGetModuleFlag(module, "ProfileSummary", strlen("ProfileSummary"));
  LLVMValueRef pairs = flag ? LLVMMetadataAsValue(LLVMGetModuleContext(module), flag) : NULL;
  LLVMValueRef pair;
  for (unsigned i = 0; (pair = lts_get_operand(pairs, i)); i++)
    if (g_str_equal(lts_get_text(pair, 0), name) && LLVMIsAConstantInt(lts_get_operand(pair, 1)))
      return LLVMConstIntGetZExtValue(lts_get_operand(pair, 1));
  return 0;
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
  LtsFacts *facts = answer;
  *facts = (LtsFacts){g_array_new(FALSE, FALSE, sizeof(LtsFunctionFacts)),
                      g_array_new(FALSE, FALSE, sizeof(LtsSiteFacts)),
                      read_profile_summary(module, "TotalCount"),
                      read_profile_summary(module, "NumFunctions")};
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next)) {
    if (LLVMIsDeclaration(next))
      continue;
    add_function(facts->functions, next, search);
    lts_add_sites(facts->sites, next, owners);
  }
  g_array_sort(facts->functions, lts_function_facts_compare);
  return TRUE;
}
