/* What keeps a virtual call from being direct?
 *
 * LLVM needs the call marked with its class, every vtable of that class hidden from code outside
 * the link, and one function in the slot of them all. It does not say which of these it missed, so
 * each is checked here, and all that fail are named. A flag is advised only if the code lacks it,
 * and if nothing else would then be in the way.
 */
#include "core/analysis/why/virtual/virtual.h"

#include "core/analysis/virtual/native-classes.h"
#include "core/formats/bitcodes.h"
#include "core/formats/guid.h"

#include <string.h>

/* Of `_ZTS`, `_ZTI` and `_ZTV`, which are followed by a class. */
#define PREFIX_LENGTH 4

typedef struct {
  const LtsPointerCall *call;
  const LtsIndex *index;
  LtsChain *chain;
  gboolean has_whole_program; /* The link promises that nothing outside it derives from a class. */
  gboolean found;             /* Some obstacle has been named. */
  gboolean found_public;
  const LtsInput *native;
  /* What is missing. */
  gboolean needs_marks;
  gboolean needs_hiding;
  gboolean needs_promise;
  const char *exported_class; /* No flag would hide it. */
} Check;

static const LtsSlotEntry *get_entry(const LtsPointerCall *call, guint position) {
  return &g_array_index(call->entries, LtsSlotEntry, position);
}

static gboolean has_several(const LtsPointerCall *call) {
  return call->type && call->targets->len > 1;
}

/* Besides the function that was asked about, or else besides the first. */
static const LtsSlotEntry *find_second(const LtsPointerCall *call) {
  LtsSymbolId first = g_array_index(call->targets, LtsSymbolId, 0);
  for (guint i = 0; i < call->targets->len; i++)
    if (lts_inquiry_is_reached(call->inquiry, g_array_index(call->targets, LtsSymbolId, i)))
      first = g_array_index(call->targets, LtsSymbolId, i);
  guint at = 0;
  while (!get_entry(call, at)->vtable->is_live || get_entry(call, at)->function == first)
    at++;
  return get_entry(call, at);
}

static void check_overrides(Check *check) {
  const LtsPointerCall *call = check->call;
  if (!has_several(call))
    return;
  const LtsSlotEntry *second = find_second(call);
  lts_chain_add(check->chain, LTS_WHY_SECOND_OVERRIDE, LTS_ORIGIN_SOURCE,
                .symbol = second->function,
                .module = check->index->defs[second->vtable->def].module,
                .class_name = second->vtable->facts->class_name);
  check->found = TRUE;
}

static const LtsInput *find_name(LtsInquiry *inquiry, const char *name) {
  if (!inquiry->native_classes)
    inquiry->native_classes = lts_native_classes_read(inquiry->run);
  return g_hash_table_lookup(inquiry->native_classes, name);
}

static const LtsInput *find_class(LtsInquiry *inquiry, const char *mangled) {
  return g_str_has_prefix(mangled, "_ZT") && strlen(mangled) > PREFIX_LENGTH
             ? find_name(inquiry, mangled + PREFIX_LENGTH)
             : NULL;
}

/* Only a vtable or a qualified call names a virtual method, so one that is named is inherited. */
static const LtsInput *find_heir(LtsInquiry *inquiry, const LtsVtableFacts *vtable) {
  const LtsInput *input = find_class(inquiry, vtable->name);
  for (guint i = 0; !input && i < vtable->entries->len; i++)
    input = find_name(inquiry, g_array_index(vtable->entries, LtsPrototype, i).name);
  return input;
}

/* The first native input that knows a class of the call, and in `name` that class. */
static const LtsInput *find_native(const LtsPointerCall *call, const char **name) {
  const LtsInput *input = find_class(call->inquiry, call->class.id);
  *name = call->class.name;
  for (guint i = 0; !input && (call->type || call->targets->len == 1) && i < call->entries->len;
       i++) {
    input = find_heir(call->inquiry, get_entry(call, i)->vtable->facts);
    *name = get_entry(call, i)->vtable->facts->class_name;
  }
  return input;
}

static void check_native(Check *check) {
  const char *name;
  check->native = find_native(check->call, &name);
  if (!check->native)
    return;
  lts_chain_add(check->chain,
                check->native->kind == LTS_INPUT_SHARED ? LTS_WHY_CLASS_IN_LIBRARY
                                                        : LTS_WHY_CLASS_IN_NATIVE_CODE,
                .class_name = name, .file = check->native->path);
  check->found = TRUE;
}

/* No native code can derive from a class that is local to its file. */
static void note_unknown_bases(const LtsPointerCall *call, LtsChain *chain) {
  const LtsInput *input = lts_class_is_marked(&call->class) && !*call->class.name
                              ? NULL
                              : find_name(call->inquiry, LTS_ANY_CLASS);
  if (input)
    lts_chain_add(chain, LTS_WHY_BASES_UNKNOWN, .file = input->path);
}

void lts_why_check_devirtualized(const LtsPointerCall *call, LtsChain *chain) {
  const char *name;
  const LtsInput *input = find_native(call, &name);
  if (input)
    lts_chain_add(chain, LTS_WHY_NATIVE_OVERRIDES_IGNORED, .class_name = name, .file = input->path);
  else
    note_unknown_bases(call, chain);
}

/* What a split unit promotes is hidden whatever the flags, and has a dot in its name. */
static gboolean is_compiled_hidden(const LtsIndex *index, LtsModuleId id) {
  const LtsIndexModule *module = &index->modules[id];
  for (const LtsDef *def = index->defs + module->first_def;
       def < index->defs + module->first_def + module->summary.n_defs; def++) {
    const char *name = index->symbols[def->symbol].name;
    if (def->visibility == LTS_VISIBILITY_HIDDEN && !strchr(name, '.') &&
        (def->linkage == LTS_LINKAGE_EXTERNAL || lts_name_is_vtable(name)))
      return TRUE;
  }
  return FALSE;
}

static gboolean is_visible(const LtsDef *def) {
  return !lts_linkage_is_local(def->linkage) && def->visibility != LTS_VISIBILITY_HIDDEN;
}

static gboolean has_public_typeinfo(const LtsIndex *index, const LtsClassTag *class) {
  if (!g_str_has_prefix(class->id, "_ZTS"))
    return FALSE;
  g_autofree char *name = g_strconcat("_ZTI", class->id + PREFIX_LENGTH, NULL);
  LtsSymbolId typeinfo = lts_index_find_symbol(index, lts_guid_compute(name, NULL));
  return typeinfo != LTS_NONE && (!lts_symbol_is_bitcode(index, typeinfo) ||
                                  is_visible(&index->defs[lts_symbol_get_home(index, typeinfo)]));
}

/* A class is public if any of its bases is. */
static const LtsClassTag *find_public_base(const LtsIndex *index, const LtsVtable *vtable) {
  const GArray *classes = vtable->facts->classes;
  for (guint i = 0; i < classes->len; i++) {
    const LtsClassTag *class = &g_array_index(classes, LtsClassTag, i);
    if (!g_str_equal(class->name, vtable->facts->class_name) && has_public_typeinfo(index, class))
      return class;
  }
  return NULL;
}

static void blame_visibility(Check *check, LtsWhyFact fact) {
  if (!check->found_public)
    lts_chain_add_fact(check->chain, fact);
  check->found = check->found_public = TRUE;
}

static void check_vtable(Check *check, const LtsVtable *vtable) {
  const LtsDef *def = &check->index->defs[vtable->def];
  const LtsVtableFacts *facts = vtable->facts;
  gboolean is_exported =
      is_visible(def) && (check->index->symbols[def->symbol].flags & LTS_SYMBOL_VISIBLE);
  if (!facts->is_public || (check->has_whole_program && !is_exported))
    return;
  const LtsClassTag *base = find_public_base(check->index, vtable);
  LtsWhyFact fact = {
      .module = def->module, .class_name = facts->class_name, .value = base ? base->name : NULL};
  if (!facts->has_vtables_flag)
    check->needs_marks = TRUE;
  if (!is_visible(def) && !base && !facts->has_vtables_flag) {
    fact.kind = LTS_WHY_CLASS_LACKS_FLAG;
    if (check->call->site->dispatch.has_vtables_flag)
      blame_visibility(check, fact);
    return;
  }
  fact.kind = is_exported       ? LTS_WHY_CLASS_EXPORTED
              : is_visible(def) ? LTS_WHY_CLASS_PUBLIC
              : base            ? LTS_WHY_BASE_PUBLIC
                                : LTS_WHY_CLASS_DECLARED_PUBLIC;
  if (fact.kind == LTS_WHY_CLASS_PUBLIC && has_public_typeinfo(check->index, &check->call->class))
    fact.class_name = check->call->class.name;
  blame_visibility(check, fact);
  /* The standard library's headers give their classes a visibility of their own. */
  gboolean obeys_flag = (is_visible(def) || base) &&
                        !is_compiled_hidden(check->index, def->module) &&
                        !g_str_has_prefix(facts->class_name, "std::");
  for (guint i = 0; i < facts->classes->len; i++)
    obeys_flag &= !g_str_has_prefix(g_array_index(facts->classes, LtsClassTag, i).name, "std::");
  if (obeys_flag)
    check->needs_hiding = TRUE;
  else if (is_exported)
    check->exported_class = facts->class_name;
  else
    check->needs_promise = TRUE;
}

/* Without a split, LLVM looks at a vtable's visibility before it looks at its liveness. */
static void check_visibility(Check *check) {
  const LtsPointerCall *call = check->call;
  gboolean skips_dead =
      !call->site->dispatch.has_vtables_flag || (check->index->flags & LTS_SUMMARY_FULL_LTO);
  gboolean is_telling = call->type || call->targets->len == 1;
  /* Where the class is not known, they count for the flags, but none can be named as the cause. */
  check->found_public = !is_telling;
  for (guint i = 0; i < call->entries->len; i++)
    if (get_entry(call, i)->vtable->is_live || !skips_dead)
      check_vtable(check, get_entry(call, i)->vtable);
  if (call->class.evidence == LTS_EVIDENCE_MARKED_PUBLIC && !check->has_whole_program &&
      !check->found_public) {
    blame_visibility(check, (LtsWhyFact){LTS_WHY_CLASS_PUBLIC, .class_name = call->class.name});
    check->needs_promise = TRUE;
  }
}

/* Returns whether the call is marked, or would be with the flag. */
static gboolean check_mark(Check *check) {
  const LtsPointerCall *call = check->call;
  const LtsDispatch *dispatch = &call->site->dispatch;
  if (lts_class_is_marked(&call->class))
    return TRUE;
  check->found = TRUE;
  if (dispatch->has_vtables_flag || dispatch->offset == LTS_ANY_SLOT) {
    lts_chain_add(check->chain, LTS_WHY_CALL_UNMARKED);
    return FALSE;
  }
  lts_chain_add(check->chain, LTS_WHY_LACKS_VTABLES_FLAG, LTS_ORIGIN_FLAG, .module = call->module);
  check->needs_marks = TRUE;
  return TRUE;
}

static gboolean is_method_of(const LtsPointerCall *call, LtsSymbolId function) {
  const char *name = lts_names_get_full(call->inquiry->names, function);
  g_autofree char *scope = g_strconcat(call->class.name, "::", NULL);
  if (!g_str_has_prefix(name, scope))
    return FALSE;
  name += strlen(scope);
  return name[strcspn(name, ":(")] == '(';
}

/* The compiler needs the class that the call names, or its method, to be final. A dead class that
 * overrides it would not compile then. */
static void advise_final(const Check *check) {
  const LtsPointerCall *call = check->call;
  if (call->site->dispatch.offset == LTS_ANY_SLOT)
    return;
  gboolean is_alone =
      call->entries->len > 0 && !check->native && !find_name(call->inquiry, LTS_ANY_CLASS);
  gboolean is_uncertain = !is_alone && !check->native && call->targets->len <= 1;
  for (guint i = 0; i < call->entries->len; i++)
    is_alone &= get_entry(call, i)->function == get_entry(call, 0)->function;
  LtsWhyFact fact = {LTS_WHY_FINAL_MAY_WORK, LTS_ORIGIN_SOURCE, LTS_LANGUAGE_C,
                     .class_name = call->class.name};
  if (call->type && *call->class.name && !is_uncertain) {
    fact.symbol = is_alone ? get_entry(call, 0)->function : 0;
    fact.kind =
        is_alone && is_method_of(call, fact.symbol) ? LTS_WHY_FINAL_WORKS : LTS_WHY_FINAL_FAILS;
  }
  lts_chain_add_fact(check->chain, fact);
}

/* A function that is a single `ret` can be evaluated for constant arguments. */
static gboolean has_constant_results(const Check *check) {
  const LtsPointerCall *call = check->call;
  gboolean is_constant = call->site->dispatch.arguments != NULL;
  for (guint i = 0; is_constant && i < call->targets->len; i++) {
    LtsSymbolId target = g_array_index(call->targets, LtsSymbolId, i);
    LtsDefId home = lts_symbol_is_bitcode(check->index, target)
                        ? lts_symbol_get_home(check->index, target)
                        : LTS_NONE;
    is_constant = home != LTS_NONE && check->index->defs[home].instructions == 1;
  }
  return is_constant;
}

static void advise_flags(const Check *check) {
  const LtsPointerCall *call = check->call;
  LtsChain *chain = check->chain;
  gboolean is_several = has_several(call);
  gboolean needs_split = is_several && call->site->dispatch.has_vtables_flag &&
                         !(check->index->flags & LTS_SUMMARY_FULL_LTO);
  g_autoptr(GString) flags = g_string_new(check->needs_marks ? " -fwhole-program-vtables" : "");
  g_string_append(flags, check->needs_hiding ? " -fvisibility=hidden" : "");
  g_string_append(flags, needs_split ? " -fsplit-lto-unit" : "");
  if (is_several && !has_constant_results(check)) {
    lts_chain_add(chain, LTS_WHY_NO_FLAG_HELPS);
  } else if (check->native) {
    lts_chain_add(chain,
                  check->native->kind == LTS_INPUT_SHARED ? LTS_WHY_NO_FLAG_IS_SAFE
                                                          : LTS_WHY_COMPILE_CLASS_FOR_LTO,
                  .file = check->native->path);
  } else if (call->entries->len == 0) {
    lts_chain_add(chain, LTS_WHY_NO_FLAG_REACHES);
  } else if (check->exported_class) {
    lts_chain_add(chain, LTS_WHY_HIDE_CLASS, LTS_ORIGIN_SOURCE,
                  .class_name = check->exported_class);
  } else if (flags->len > 0 || check->needs_promise) {
    LtsWhyKind kind = !call->type || call->targets->len == 0 ? LTS_WHY_FLAGS_MAY_WORK
                      : is_several                           ? LTS_WHY_FLAGS_GIVE_RESULT
                                                             : LTS_WHY_FLAGS_WORK;
    if (flags->len > 0)
      lts_chain_add(chain, LTS_WHY_COMPILE_WITH_FLAGS, LTS_ORIGIN_FLAG, LTS_LANGUAGE_C,
                    .value = flags->str + 1);
    if (check->needs_promise)
      lts_chain_add(chain, LTS_WHY_LINK_WITH_PROMISE, LTS_ORIGIN_LINKER);
    lts_chain_add(chain, kind);
    if (check->needs_hiding || check->needs_promise)
      lts_chain_add(chain, LTS_WHY_MIND_OUTSIDE_CLASSES);
  }
}

void lts_why_explain_obstacles(const LtsPointerCall *call, LtsChain *chain) {
  const LtsInquiry *inquiry = call->inquiry;
  const LtsResolutions *resolutions = inquiry->index->resolutions;
  Check check = {call, inquiry->index, chain,
                 inquiry->run->line->backend.whole_program_visibility ||
                     (resolutions && (resolutions->index_flags & LTS_INDEX_WHOLE_PROGRAM))};
  gboolean is_unrecorded = lts_class_is_marked(&call->class) && !call->resolution &&
                           (lts_index_has_backend(inquiry->index, call->module)
                                ? inquiry->run->info->planned_by_lld ||
                                      (!resolutions && inquiry->run->info->status == LTS_RUN_FAILED)
                                : !resolutions || !resolutions->remarked);
  lts_chain_add(chain, is_unrecorded ? LTS_WHY_RESOLUTION_UNRECORDED : LTS_WHY_NOT_DEVIRTUALIZED);
  check_overrides(&check);
  check_native(&check);
  check_visibility(&check);
  gboolean can_be_marked = check_mark(&check);
  if (!check.found && !is_unrecorded)
    lts_chain_add(chain,
                  call->targets->len == 0 ? LTS_WHY_NOTHING_TO_CALL : LTS_WHY_SLOT_UNRESOLVED);
  if (!check.found)
    return;
  if (!check.native && !has_several(call))
    note_unknown_bases(call, chain);
  advise_final(&check);
  if (can_be_marked)
    advise_flags(&check);
}
