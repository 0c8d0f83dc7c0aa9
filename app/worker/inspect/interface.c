/* Reads from bitcode what core/backend/workers/interfaces.h describes. */
#include "app/worker/inspect/facts.h"
#include "app/worker/inspect/trials.h"
#include "app/worker/requests.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef struct {
  LtsInterface *interface;
  LLVMTargetDataRef layout;
  gboolean pads_variables;
  GHashTable *seen; /* Each callee with each type that it is called by. */
} Reader;

/* Without the \1 that tells the code generator to leave it alone. */
static const char *get_name(LLVMValueRef global) {
  const char *name = lts_llvm_get_name(global);
  return name + (*name == '\1');
}

static guint get_linkage_flags(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  if (linkage == LLVMLinkOnceODRLinkage || linkage == LLVMWeakODRLinkage)
    return LTS_USE_ODR;
  return linkage == LLVMLinkOnceAnyLinkage || linkage == LLVMWeakAnyLinkage ? LTS_USE_WEAK : 0;
}

static LtsUse start_use(LLVMValueRef global, LtsUseKind kind, LLVMValueRef placed) {
  unsigned length = 0;
  gboolean has_place =
      LLVMIsAInstruction(placed) || LLVMIsAFunction(placed) || LLVMIsAGlobalVariable(placed);
  const char *file = has_place ? LLVMGetDebugLocFilename(placed, &length) : NULL;
  return (LtsUse){get_name(global), kind, kind == LTS_USE_CALL ? 0 : get_linkage_flags(global),
                  .file = length ? g_strndup(file, length) : NULL,
                  .line = length ? LLVMGetDebugLocLine(placed) : 0};
}

static LLVMAttributeRef get_attribute(LLVMValueRef holder, unsigned parameter, const char *name) {
  unsigned kind = lts_llvm_get_attribute_kind(name);
  return LLVMIsAFunction(holder) ? LLVMGetEnumAttributeAtIndex(holder, parameter + 1, kind)
                                 : LLVMGetCallSiteEnumAttribute(holder, parameter + 1, kind);
}

static void append_type(GString *text, LLVMTypeRef type) {
  /* A struct's name is its module's own affair. */
  if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      append_type(g_string_append(text, i ? ", " : "{"), LLVMStructGetTypeAtIndex(type, i));
    g_string_append(text, LLVMCountStructElementTypes(type) ? "}" : "{}");
    return;
  }
  char *printed = LLVMPrintTypeToString(type);
  g_string_append(text, printed);
  LLVMDisposeMessage(printed);
}

/* A struct in memory is a pointer in the type, so its size goes with it. `holder` is a function or
 * a call. */
static char *dup_signature(const Reader *reader, LLVMTypeRef type, LLVMValueRef holder,
                           gboolean is_variadic) {
  static const char *const in_memory[] = {"byval", "sret"};
  GString *text = g_string_new(NULL);
  unsigned convention = LLVMIsAFunction(holder) ? LLVMGetFunctionCallConv(holder)
                                                : LLVMGetInstructionCallConv(holder);
  if (convention != LLVMCCallConv && convention != LLVMX8664SysVCallConv)
    g_string_append_printf(text, "cc%u ", convention);
  append_type(text, LLVMGetReturnType(type));
  unsigned count = LLVMCountParamTypes(type);
  g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count + 1);
  LLVMGetParamTypes(type, parameters);
  g_string_append(text, " (");
  for (unsigned i = 0; i < count; i++) {
    append_type(g_string_append(text, i ? ", " : ""), parameters[i]);
    for (gsize k = 0; k < G_N_ELEMENTS(in_memory); k++) {
      LLVMAttributeRef attribute = LLVMGetTypeKind(parameters[i]) == LLVMPointerTypeKind
                                       ? get_attribute(holder, i, in_memory[k])
                                       : NULL;
      if (attribute)
        g_string_append_printf(
            text, " %s(%llu bytes)", in_memory[k],
            LLVMABISizeOfType(reader->layout, LLVMGetTypeAttributeValue(attribute)));
    }
  }
  g_string_append(text, !is_variadic ? ")" : count ? ", ...)" : "...)");
  return g_string_free(text, FALSE);
}

static void add_call(Reader *reader, LLVMValueRef call, LLVMValueRef caller) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (LLVMIsAInlineAsm(callee)) {
    size_t size;
    const char *text = LLVMGetInlineAsmAsmString(callee, &size);
    LtsInlineAssembly piece = {get_name(caller), g_strndup(text, size)};
    if (size > 0 && g_hash_table_add(reader->seen, g_strdup_printf("%p", (void *)callee)))
      g_array_append_val(reader->interface->assembly, piece);
    return;
  }
  /* A thunk forwards what it is given, whatever its own type says. */
  if (!LLVMIsAGlobalValue(callee) || lts_llvm_is_local(callee) || LLVMIsAIntrinsicInst(call) ||
      (LLVMIsACallInst(call) && LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail))
    return;
  LLVMTypeRef type = LLVMGetCalledFunctionType(call);
  if (!g_hash_table_add(reader->seen, g_strdup_printf("%p %p", (void *)callee, (void *)type)))
    return;
  /* C's `int f();` is declared as `i32 (...)`, and called with the arguments' types before that. */
  LLVMTypeRef declared = LLVMGlobalGetValueType(callee);
  gboolean is_unprototyped = LLVMGetTypeKind(declared) == LLVMFunctionTypeKind &&
                             LLVMIsFunctionVarArg(type) &&
                             LLVMGetNumArgOperands(call) == LLVMCountParamTypes(type) &&
                             (declared != type || LLVMCountParamTypes(type) == 0);
  LtsUse use = start_use(callee, LTS_USE_CALL, call);
  use.flags = is_unprototyped ? LTS_USE_UNPROTOTYPED : 0;
  use.type = dup_signature(reader, type, call, LLVMIsFunctionVarArg(type) && !is_unprototyped);
  use.caller = get_name(caller);
  g_array_append_val(reader->interface->uses, use);
}

/* 0 unless it is a number, or the address of a string. */
static guint64 digest_constant(LLVMValueRef value) {
  LLVMBool is_inexact;
  if (LLVMIsAConstantInt(value) && lts_scalar_get_width(LLVMTypeOf(value)))
    return lts_mix(1, LLVMConstIntGetZExtValue(value));
  if (LLVMIsAConstantFP(value))
    return lts_mix(
        2,
        lts_scalar_from_real(LLVMConstRealGetDouble(value, &is_inexact), LLVMTypeOf(value)).bits);
  LLVMValueRef text = LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value) &&
                              g_str_has_prefix(lts_llvm_get_name(value), ".str")
                          ? LLVMGetInitializer(value)
                          : NULL;
  if (!text || !LLVMIsAConstantDataArray(text) || !LLVMIsConstantString(text))
    return 0;
  size_t size;
  const char *letters = LLVMGetAsString(text, &size);
  g_autofree char *ended = g_strndup(letters, size);
  return lts_digest_text(ended);
}

/* Constants are summed, since the optimizer may put like instructions in any order. */
static void digest_instruction(LLVMValueRef instruction, LtsUse *use) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  use->shape = lts_mix(lts_mix(use->shape, opcode), lts_scalar_get_width(LLVMTypeOf(instruction)));
  use->shape = lts_mix(use->shape,
                       LLVMGetICmpPredicate(instruction) + 64U * LLVMGetFCmpPredicate(instruction));
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    guint64 constant = digest_constant(operand);
    use->constants += constant;
    use->shape = lts_mix(use->shape, LLVMIsAFunction(operand) ? lts_digest_text(get_name(operand))
                                                              : constant != 0);
  }
  for (unsigned i = 1; opcode == LLVMSwitch && i < LLVMGetNumSuccessors(instruction); i++)
    use->constants += digest_constant(LLVMGetSwitchCaseValue(instruction, i));
}

/* NULL after the function's last. */
static LLVMValueRef get_next(LLVMValueRef function, LLVMValueRef instruction) {
  if (instruction && LLVMGetNextInstruction(instruction))
    return LLVMGetNextInstruction(instruction);
  LLVMBasicBlockRef block = instruction
                                ? LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction))
                                : LLVMGetFirstBasicBlock(function);
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

static guint64 digest_style(LLVMValueRef function) {
  static const char *const marks[] = {"optnone",        "optsize",          "minsize",
                                      "noinline",       "sanitize_address", "sanitize_thread",
                                      "sanitize_memory"};
  guint64 digest = 1;
  for (gsize i = 0; i < G_N_ELEMENTS(marks); i++)
    digest =
        lts_mix(digest, LLVMGetEnumAttributeAtIndex(function, LTS_ON_FUNCTION,
                                                    lts_llvm_get_attribute_kind(marks[i])) != NULL);
  return digest;
}

/* clang says how large the object behind `this`, or a first reference, is. */
static guint64 measure_object(LLVMValueRef function) {
  unsigned first = LLVMCountParams(function) > 0 && get_attribute(function, 0, "sret") ? 1 : 0;
  LLVMAttributeRef size =
      first < LLVMCountParams(function) ? get_attribute(function, first, "dereferenceable") : NULL;
  return size ? LLVMGetEnumAttributeValue(size) : 0;
}

static void add_function(Reader *reader, LLVMValueRef global, LLVMValueRef body) {
  LLVMTypeRef type = LLVMGlobalGetValueType(body);
  LtsUse use = start_use(global, LTS_USE_FUNCTION, body);
  use.type = dup_signature(reader, type, body, LLVMIsFunctionVarArg(type));
  /* The wrapper of a thread-local variable differs by whether its module has the definition. */
  if (global != body || g_str_has_prefix(use.name, "_ZTW"))
    use.flags &= ~(guint)LTS_USE_ODR;
  if (use.flags & LTS_USE_ODR) {
    use.size = measure_object(body);
    for (LLVMValueRef next = NULL; (next = get_next(body, next));)
      digest_instruction(next, &use);
    use.style = digest_style(body);
    use.trials = lts_run_trials(body, reader->layout);
  }
  g_array_append_val(reader->interface->uses, use);
}

static gboolean is_open_ended(LLVMTypeRef type) {
  while (LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMCountStructElementTypes(type) > 0)
    type = LLVMStructGetTypeAtIndex(type, LLVMCountStructElementTypes(type) - 1);
  return LLVMGetTypeKind(type) == LLVMArrayTypeKind && LLVMGetArrayLength2(type) == 0;
}

/* Padding may follow such an array, in a type that clang has laid out itself. */
static gboolean may_be_open_ended(LLVMTypeRef type) {
  unsigned count =
      LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMCountStructElementTypes(type) : 0;
  return is_open_ended(type) ||
         (count > 1 && is_open_ended(LLVMStructGetTypeAtIndex(type, count - 2)));
}

/* The compiler declares type information as a mere pointer, and its counters go by its flags. */
static gboolean is_compilers_own(const char *name) {
  static const char *const prefixes[] = {"_ZTI", "_ZTS", "llvm.", "__llvm_", "__prof", "__covrec"};
  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
    if (g_str_has_prefix(name, prefixes[i]))
      return TRUE;
  return FALSE;
}

static void add_variable(Reader *reader, LLVMValueRef global) {
  gboolean is_declared =
      LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage;
  LtsUse use =
      start_use(global, is_declared ? LTS_USE_DECLARED_VARIABLE : LTS_USE_VARIABLE, global);
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  if (is_compilers_own(use.name) || !LLVMTypeIsSized(type))
    return;
  use.size = LLVMABISizeOfType(reader->layout, type);
  use.flags |= (may_be_open_ended(type) ? LTS_USE_AT_LEAST : 0) |
               (reader->pads_variables && !is_declared ? LTS_USE_AT_MOST : 0);
  LLVMValueRef value = (use.flags & LTS_USE_ODR) && LLVMIsAGlobalVariable(global)
                           ? LLVMGetInitializer(global)
                           : NULL;
  /* Whether a value is there from the start, or only zero until it is computed, goes by flags. */
  if (value && !LLVMIsNull(value) &&
      (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) || LLVMIsAConstantDataArray(value))) {
    const char *text = LLVMPrintValueToString(value);
    use.constants = lts_hash_data(text, strlen(text)).low | 1;
  }
  g_array_append_val(reader->interface->uses, use);
}

static void add_alias(Reader *reader, LLVMValueRef alias) {
  LLVMValueRef target = LLVMAliasGetAliasee(alias);
  if (LLVMIsAFunction(target))
    add_function(reader, alias, target);
  else if (LLVMIsAGlobalVariable(target))
    add_variable(reader, alias);
}

gboolean lts_serve_interface(gconstpointer request, gpointer answer, GError **error) {
  LLVMModuleRef module = lts_load_bitcode(((const LtsBlob *)request)->bytes, error);
  if (!module)
    return FALSE;
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Reader reader = {answer, LLVMGetModuleDataLayout(module),
                   LLVMGetNamedFunction(module, "asan.module_ctor") != NULL, seen};
  *reader.interface = (LtsInterface){g_array_new(FALSE, FALSE, sizeof(LtsUse)),
                                     g_array_new(FALSE, FALSE, sizeof(LtsInlineAssembly))};
  g_autoptr(GPtrArray) globals = lts_llvm_list_globals(module);
  for (guint i = 0; i < globals->len; i++) {
    LLVMValueRef global = globals->pdata[i];
    for (LLVMValueRef next = NULL; LLVMIsAFunction(global) && (next = get_next(global, next));)
      if (lts_is_call(next) || LLVMIsACallBrInst(next))
        add_call(&reader, next, global);
    if (lts_llvm_is_local(global))
      continue;
    if (LLVMIsAGlobalVariable(global))
      add_variable(&reader, global);
    else if (LLVMIsAGlobalAlias(global))
      add_alias(&reader, global);
    else if (LLVMIsAFunction(global) && !LLVMIsDeclaration(global) &&
             LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage)
      add_function(&reader, global, global);
  }
  return TRUE;
}
