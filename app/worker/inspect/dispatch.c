/* How a call through a pointer finds its callee.
 *
 * A virtual call loads the vtable from its object, and the callee from a slot of that. With
 * -fwhole-program-vtables the compiler marks it with its class. Otherwise only that shape, and the
 * types that alias analysis has for the loads, tell it from any other call through a pointer.
 */
#include "app/worker/inspect/dispatch.h"

#include "app/worker/llvm/types.h"
#include "core/formats/name-forms.h"

#include <string.h>

#define POINTER_TO "p1 "

/* With the flag, clang says whether or not unused virtual functions may be eliminated. */
gboolean lts_has_vtables_flag(LLVMModuleRef module) {
  static const char flag[] = "Virtual Function Elim";
  return LLVMGetModuleFlag(module, flag, strlen(flag)) != NULL;
}

const char *lts_format_signature(LLVMTypeRef type) {
  GString *text = g_string_new(LLVMPrintTypeToString(type));
  g_string_replace(text, ", ...)", ")", 0);
  g_string_replace(text, "(...)", "()", 0);
  return g_string_free(text, FALSE);
}

const char *lts_name_class(const char *mangled) {
  g_autofree char *name = g_strndup(mangled, strcspn(mangled, "."));
  GString *text = g_string_new(NULL);
  if (g_str_has_prefix(name, "_ZT") && strlen(name) <= LTS_MAX_DEMANGLED_BYTES)
    lts_llvm_demangle(name, (LtsLlvmDemangling){LTS_MAX_DEMANGLED_BYTES}, lts_llvm_append, text);
  const char *whole = g_string_free(text, FALSE);
  const char *end = strstr(whole, " for ");
  return end ? end + strlen(" for ") : whole;
}

static GArray *new_tags(void) {
  return g_array_new(FALSE, FALSE, sizeof(LtsClassTag));
}

static void add_tag(GArray *tags, const char *id, guint64 offset, LtsClassEvidence evidence) {
  g_array_append_vals(tags, &(LtsClassTag){id, lts_name_class(id), offset, evidence}, 1);
}

static const char *get_string(LLVMValueRef metadata) {
  unsigned size;
  const char *text = LLVMGetMDString(metadata, &size);
  return text ? text : "";
}

static void note_marked_call(const LtsLlvmMarkedCall *call, void *marked) {
  if (!g_hash_table_contains(marked, call->call))
    g_hash_table_insert(marked, call->call, new_tags());
  add_tag(g_hash_table_lookup(marked, call->call), get_string(call->type), call->offset,
          call->is_public ? LTS_EVIDENCE_MARKED_PUBLIC : LTS_EVIDENCE_MARKED);
}

GHashTable *lts_find_marked_calls(LLVMValueRef function) {
  GHashTable *marked = g_hash_table_new(NULL, NULL);
  lts_llvm_list_marked_calls(function, note_marked_call, marked);
  return marked;
}

static LLVMValueRef get_function(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

static LLVMValueRef get_metadata(LLVMValueRef instruction, const char *kind) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
  return LLVMGetMetadata(instruction,
                         LLVMGetMDKindIDInContext(context, kind, (unsigned)strlen(kind)));
}

/* What alias analysis takes the loaded value for; NULL if it has no word. */
static const char *get_loaded_type(LLVMValueRef load) {
  LLVMValueRef tag = LLVMIsALoadInst(load) ? get_metadata(load, "tbaa") : NULL;
  return tag ? lts_get_text(lts_get_operand(tag, 1), 0) : NULL;
}

static gboolean is_intrinsic(LLVMValueRef value, const char *prefix) {
  return LLVMIsAIntrinsicInst(value) &&
         g_str_has_prefix(lts_llvm_get_name(LLVMGetCalledValue(value)), prefix);
}

/* The table that `pointer` is loaded from, or NULL. */
static LLVMValueRef find_table(LLVMValueRef pointer, gint64 *offset) {
  *offset = 0;
  if (LLVMIsAExtractValueInst(pointer) &&
      is_intrinsic(LLVMGetOperand(pointer, 0), "llvm.type.checked.load"))
    return LLVMGetOperand(LLVMGetOperand(pointer, 0), 0);
  if (!LLVMIsALoadInst(pointer))
    return NULL;
  LLVMModuleRef module = LLVMGetGlobalParent(get_function(pointer));
  LLVMValueRef table = lts_llvm_strip_offsets(module, LLVMGetOperand(pointer, 0), offset);
  if (!LLVMIsAGetElementPtrInst(table))
    return table;
  table = lts_llvm_strip_offsets(module, LLVMGetOperand(table, 0), offset);
  *offset = LTS_ANY_SLOT;
  return table;
}

static gboolean is_vtable(LLVMValueRef table, LLVMValueRef call) {
  const char *type = get_loaded_type(table);
  if (type || !LLVMIsALoadInst(table))
    return g_strcmp0(type, "vtable pointer") == 0;
  /* Without type information, go by the shape: C++ that passes the table's holder as `this`, which
   * can follow the place for its result. */
  for (unsigned i = 0; i < MIN(LLVMGetNumArgOperands(call), 2); i++)
    if (LLVMGetOperand(call, i) == LLVMGetOperand(table, 0))
      return g_str_has_prefix(lts_llvm_get_name(get_function(call)), "_Z");
  return FALSE;
}

/* The optimizer makes one call of like calls in two branches, and a pointer to a member can be to a
 * virtual function. Returns whether `value` chooses among such, and if so their common slot. */
static gboolean is_choice_of_slots(LLVMValueRef value, LLVMValueRef call, gint64 *offset) {
  gboolean is_virtual = FALSE;
  gint64 common = 0;
  int count = LLVMIsAPHINode(value) || LLVMIsASelectInst(value) ? LLVMGetNumOperands(value) : 0;
  for (int i = LLVMIsASelectInst(value) ? 1 : 0; i < count; i++) {
    gint64 own;
    LLVMValueRef table = find_table(LLVMGetOperand(value, (unsigned)i), &own);
    if (!table || !is_vtable(table, call))
      continue;
    common = is_virtual && own != common ? LTS_ANY_SLOT : own;
    is_virtual = TRUE;
  }
  *offset = common;
  return is_virtual;
}

/* The same where the choice is among vtables, or among the addresses of slots. */
static gboolean is_choice_of_tables(LLVMValueRef value, LLVMValueRef call, gint64 *offset) {
  gboolean is_virtual = FALSE;
  int count = LLVMIsAPHINode(value) || LLVMIsASelectInst(value) ? LLVMGetNumOperands(value) : 0;
  for (int i = LLVMIsASelectInst(value) ? 1 : 0; i < count; i++) {
    gint64 own = 0;
    LLVMValueRef table = lts_llvm_strip_offsets(LLVMGetGlobalParent(get_function(call)),
                                                LLVMGetOperand(value, (unsigned)i), &own);
    gboolean is_loaded = is_vtable(table, call);
    is_virtual |= is_loaded;
    if (is_loaded && own != 0)
      *offset = LTS_ANY_SLOT;
  }
  return is_virtual;
}

static void read_classes(LLVMValueRef table, LtsDispatch *dispatch) {
  for (LLVMUseRef use = LLVMGetFirstUse(table); use; use = LLVMGetNextUse(use))
    if (is_intrinsic(LLVMGetUser(use), "llvm.type.test") &&
        g_str_has_prefix(get_string(LLVMGetOperand(LLVMGetUser(use), 1)), "_ZTS") &&
        LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(table))
      add_tag(dispatch->classes, get_string(LLVMGetOperand(LLVMGetUser(use), 1)), 0,
              LTS_EVIDENCE_CHECKED);
  LLVMValueRef object = LLVMGetOperand(table, 0);
  const char *type = get_loaded_type(object);
  if (type && g_str_has_prefix(type, POINTER_TO "_ZTS"))
    add_tag(dispatch->classes, type + strlen(POINTER_TO), 0, LTS_EVIDENCE_INFERRED);
  for (LLVMValueRef next = LLVMIsAArgument(object); next; next = LLVMGetNextParam(next))
    dispatch->parameter++;
}

static gboolean is_word(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64;
}

static GArray *read_constant_arguments(LLVMValueRef call) {
  g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(guint64));
  for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    if (!LLVMIsAConstantInt(argument) || !is_word(LLVMTypeOf(argument)))
      return NULL;
    g_array_append_vals(arguments, &(guint64){LLVMConstIntGetZExtValue(argument)}, 1);
  }
  return is_word(LLVMTypeOf(call)) ? g_steal_pointer(&arguments) : NULL;
}

static guint64 get_number(LLVMValueRef node, unsigned position) {
  LLVMValueRef number = lts_get_operand(node, position);
  return number && LLVMIsAConstantInt(number) ? LLVMConstIntGetZExtValue(number) : 0;
}

/* A profile lists callees with their counts, the likeliest first. One that the compiler has guessed
 * already has the highest count there is. */
static void read_profile(LLVMValueRef call, LtsDispatch *dispatch) {
  enum {
    TOTAL = 2,
    FIRST_CALLEE
  };
  LLVMValueRef profile = get_metadata(call, "prof");
  if (g_str_equal(lts_get_text(profile, 0), "VP") &&
      get_number(profile, FIRST_CALLEE + 1) != G_MAXUINT64) {
    dispatch->n_profiled = get_number(profile, TOTAL);
    dispatch->likeliest = get_number(profile, FIRST_CALLEE);
    dispatch->n_likeliest = get_number(profile, FIRST_CALLEE + 1);
  }
  LLVMValueRef pointer = LLVMGetCalledValue(call);
  for (LLVMUseRef use = LLVMIsAInstruction(pointer) || LLVMIsAArgument(pointer)
                            ? LLVMGetFirstUse(pointer)
                            : NULL;
       use; use = LLVMGetNextUse(use))
    if (LLVMIsAICmpInst(LLVMGetUser(use)) && LLVMIsAFunction(LLVMGetOperand(LLVMGetUser(use), 1)))
      dispatch->guess = lts_llvm_get_name(LLVMGetOperand(LLVMGetUser(use), 1));
}

gboolean lts_read_dispatch(LLVMValueRef call, GHashTable *marked, LtsDispatch *dispatch) {
  GArray *marks = g_hash_table_lookup(marked, call);
  *dispatch = (LtsDispatch){
      lts_format_signature(LLVMGetCalledFunctionType(call)), "",
      .classes = marks ? marks : new_tags(), .arguments = read_constant_arguments(call),
      .has_vtables_flag = lts_has_vtables_flag(LLVMGetGlobalParent(get_function(call)))};
  read_profile(call, dispatch);
  LLVMValueRef pointer = LLVMGetCalledValue(call);
  LLVMValueRef table = find_table(pointer, &dispatch->offset);
  if (marks)
    dispatch->offset = (gint64)g_array_index(marks, LtsClassTag, 0).offset;
  if (!table)
    return marks || is_choice_of_slots(pointer, call, &dispatch->offset);
  gboolean is_loaded = is_vtable(table, call);
  if (is_loaded)
    read_classes(table, dispatch);
  /* rustc marks a load from a vtable as invariant. */
  return marks || is_loaded || get_metadata(pointer, "invariant.load") ||
         is_choice_of_tables(table, call, &dispatch->offset);
}
