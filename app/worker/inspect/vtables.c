/* A module's vtables, and the types of its functions. */
#include "app/worker/inspect/dispatch.h"
#include "app/worker/llvm/types.h"
#include "app/worker/requests.h"

#include <llvm-c/Target.h>
#include <string.h>

/* C++ has a structure of arrays, one for each base with a vtable of its own. Rust has no arrays. */
#define DEEPEST_ENTRY 2

static gboolean is_function(LLVMValueRef global) {
  return LLVMIsAGlobalValue(global) &&
         LLVMGetTypeKind(LLVMGlobalGetValueType(global)) == LLVMFunctionTypeKind;
}

static void add_prototype(GArray *list, LLVMValueRef function, guint64 offset) {
  LtsPrototype prototype = {lts_llvm_get_name(function),
                            lts_format_signature(LLVMGlobalGetValueType(function)), offset, offset};
  g_array_append_val(list, prototype);
}

/* Slots count from where the array's classes point to, or else from its first function. */
static void number_slots(LtsVtableFacts *vtable, guint first, guint64 start) {
  GArray *entries = vtable->entries;
  guint64 point = first < entries->len ? g_array_index(entries, LtsPrototype, first).offset : 0;
  for (guint i = 0; i < vtable->classes->len; i++) {
    guint64 offset = g_array_index(vtable->classes, LtsClassTag, i).offset;
    point = offset > start ? MIN(point, offset) : point;
  }
  for (guint i = first; i < entries->len; i++)
    g_array_index(entries, LtsPrototype, i).slot_offset -= point;
}

static void add_entries(LtsVtableFacts *vtable, LLVMTargetDataRef layout, LLVMValueRef constant,
                        guint64 start, guint depth) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  gboolean is_array = LLVMIsAConstantArray(constant) != NULL;
  if (is_function(constant))
    add_prototype(vtable->entries, constant, start);
  if (depth == DEEPEST_ENTRY || !(is_array || LLVMIsAConstantStruct(constant)))
    return;
  guint first = vtable->entries->len;
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(constant); i++) {
    guint64 offset = is_array ? i * LLVMABISizeOfType(layout, LLVMGetElementType(type))
                              : LLVMOffsetOfElement(layout, type, i);
    add_entries(vtable, layout, LLVMGetOperand(constant, i), start + offset, depth + 1);
  }
  if (is_array)
    number_slots(vtable, first, start);
}

/* The types of pointers to members are of no use here. */
static void read_metadata(LLVMValueRef variable, LtsVtableFacts *vtable) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(variable));
  unsigned type = LLVMGetMDKindIDInContext(context, "type", strlen("type"));
  unsigned visibility =
      LLVMGetMDKindIDInContext(context, "vcall_visibility", strlen("vcall_visibility"));
  size_t count;
  LLVMValueMetadataEntry *all = LLVMGlobalCopyAllMetadata(variable, &count);
  for (unsigned i = 0; i < count; i++) {
    unsigned kind = LLVMValueMetadataEntriesGetKind(all, i);
    LLVMValueRef node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(all, i));
    LLVMValueRef first = kind == type || kind == visibility ? lts_get_operand(node, 0) : NULL;
    if (!first || !LLVMIsAConstantInt(first))
      continue;
    const char *id = lts_get_text(node, 1);
    LtsClassTag tag = {id, lts_name_class(id), LLVMConstIntGetZExtValue(first)};
    if (kind == visibility)
      vtable->is_public = tag.offset == 0;
    else if (!g_str_has_suffix(id, ".virtual") && !g_str_equal(id, "all-vtables"))
      g_array_append_val(vtable->classes, tag);
  }
}

/* A destructor or none, a size, an alignment, and then the methods. */
static gboolean has_rusts_shape(const LtsVtableFacts *vtable) {
  const guint64 first_method = 3 * (guint64)LTS_SLOT_BYTES;
  for (guint i = 0; i < vtable->entries->len; i++)
    if (g_array_index(vtable->entries, LtsPrototype, i).offset > 0)
      return g_array_index(vtable->entries, LtsPrototype, i).offset >= first_method;
  return FALSE;
}

static void add_vtable(GArray *vtables, LLVMValueRef variable) {
  const char *name = lts_llvm_get_name(variable);
  if (LLVMIsDeclaration(variable))
    return;
  LtsVtableFacts vtable = {name,
                           "",
                           g_array_new(FALSE, FALSE, sizeof(LtsPrototype)),
                           g_array_new(FALSE, FALSE, sizeof(LtsClassTag)),
                           TRUE,
                           lts_has_vtables_flag(LLVMGetGlobalParent(variable))};
  read_metadata(variable, &vtable);
  if (vtable.classes->len == 0 && !lts_name_may_be_vtable(name))
    return;
  vtable.class_name = lts_name_class(name);
  add_entries(&vtable, LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable)),
              LLVMGetInitializer(variable), 0, 0);
  if (vtable.classes->len > 0 || lts_name_is_vtable(name) || has_rusts_shape(&vtable))
    g_array_append_val(vtables, vtable);
}

gboolean lts_serve_classes(gconstpointer request, gpointer answer, GError **error) {
  GBytes *bitcode = ((const LtsBlob *)request)->bytes;
  if (!bitcode)
    return lts_fail(error, LTS_ERROR_NOT_FOUND, _("its bitcode is no longer in the cache"));
  LtsLlvmFile file = {"module", g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode)};
  static LtsLlvmListener listener;
  LLVMContextRef context = lts_llvm_create_context(&listener);
  LtsClassFacts *facts = answer;
  *facts = (LtsClassFacts){g_array_new(FALSE, FALSE, sizeof(LtsVtableFacts)),
                           g_array_new(FALSE, FALSE, sizeof(LtsPrototype))};
  for (size_t position = 0;; position++) {
    LLVMModuleRef part;
    if (!lts_llvm_check(lts_llvm_load_part(context, &file, position, &part), error))
      return FALSE;
    if (!part)
      return TRUE;
    g_autoptr(GPtrArray) globals = lts_llvm_list_globals(part);
    for (guint i = 0; i < globals->len; i++) {
      if (LLVMIsAGlobalVariable(globals->pdata[i]))
        add_vtable(facts->vtables, globals->pdata[i]);
      else if (position == 0 && is_function(globals->pdata[i]))
        add_prototype(facts->functions, globals->pdata[i], 0);
    }
  }
}
