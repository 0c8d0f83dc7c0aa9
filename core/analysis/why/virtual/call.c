/* Which class is a call made through, and what can it reach? */
#include "core/analysis/why/virtual/virtual.h"

#include "core/analysis/virtual/pointers.h"
#include "core/backend/workers/inspection.h"
#include "core/formats/guid.h"

#include <string.h>

const LtsHierarchy *lts_inquiry_get_hierarchy(LtsInquiry *inquiry) {
  GError *failure = NULL;
  if (!inquiry->hierarchy && inquiry->may_read &&
      !(inquiry->hierarchy = lts_hierarchy_read(inquiry->link, inquiry->cancellable, &failure)))
    lts_inquiry_tolerate(inquiry, failure);
  return inquiry->hierarchy;
}

const GArray *lts_inquiry_keep_symbols(LtsInquiry *inquiry, GArray *symbols) {
  GPtrArray *kept = inquiry->why->lists;
  for (guint i = 0; i < kept->len; i++) {
    const GArray *earlier = kept->pdata[i];
    if (earlier->len == symbols->len &&
        (!symbols->len ||
         memcmp(earlier->data, symbols->data, symbols->len * sizeof(LtsSymbolId)) == 0)) {
      g_array_unref(symbols);
      return earlier;
    }
  }
  g_ptr_array_add(kept, symbols);
  return symbols;
}

gboolean lts_inquiry_is_reached(const LtsInquiry *inquiry, LtsSymbolId function) {
  static const char thunk[] = " thunk to ";
  const char *to = strstr(lts_names_get_full(inquiry->names, function), thunk);
  LtsSymbolId asked = inquiry->request->symbol;
  return inquiry->is_target[function] ||
         (to && asked != LTS_NONE &&
          g_str_equal(to + strlen(thunk), lts_names_get_full(inquiry->names, asked)));
}

static gboolean open_indirect(LtsPointerCall *call) {
  LtsInquiry *inquiry = call->inquiry;
  GError *failure = NULL;
  if (!inquiry->pointer_targets && !(inquiry->pointer_targets = lts_pointer_targets_read(
                                         inquiry->link, inquiry->cancellable, &failure))) {
    lts_inquiry_tolerate(inquiry, failure);
    return FALSE;
  }
  LtsSymbolId source = lts_index_find_named(inquiry->index, call->module, call->site->callee);
  call->targets = lts_inquiry_keep_symbols(
      inquiry, lts_pointer_targets_list(inquiry->pointer_targets, inquiry->index,
                                        call->site->dispatch.signature, source));
  return TRUE;
}

static GArray *list_entries(const LtsPointerCall *call, guint64 type) {
  const LtsDispatch *dispatch = &call->site->dispatch;
  return lts_hierarchy_list_entries(call->inquiry->hierarchy,
                                    (LtsSlot){type, dispatch->offset, dispatch->signature});
}

/* A mark that LLVM has resolved is the one that counts, and any mark beats a mere type. */
static guint rank_class(const LtsPointerCall *call) {
  guint n_results =
      call->resolution ? (guint)g_array_index(call->resolution->results, guint64, 0) : 0;
  if (lts_pointer_call_has_single_target(call))
    return 4;
  return n_results > 0 ? 3 : lts_class_is_marked(&call->class) ? 2 : call->type != 0;
}

/* Of two classes that rank alike, the one with fewer vtables is the more derived. */
static void consider_class(LtsPointerCall *call, const LtsClassTag *class) {
  LtsPointerCall other = *call;
  gboolean is_marked = lts_class_is_marked(class);
  other.class = *class;
  other.type = *class->id ? lts_guid_compute(class->id, NULL) : 0;
  other.resolution = is_marked ? lts_resolutions_find_slot(call->inquiry->index->resolutions,
                                                           other.type, class->offset)
                               : NULL;
  g_autoptr(GArray) entries = list_entries(call, other.type);
  if (!is_marked && entries->len == 0)
    return;
  if (rank_class(&other) < rank_class(call) ||
      (rank_class(&other) == rank_class(call) && entries->len >= call->entries->len))
    return;
  g_array_unref(call->entries);
  other.entries = g_steal_pointer(&entries);
  *call = other;
}

/* Whether a function of that name has the class as its own, or as that of a pointer or reference
 * among its parameters. */
static gboolean is_passed(const char *function, const char *class) {
  g_autofree char *escaped = g_regex_escape_string(class, -1);
  g_autofree char *pattern = g_strdup_printf(
      "^%s::[^:(<]+\\(|(\\(|, )%s( const)?( volatile)?(\\*|&&?)[,)]", escaped, escaped);
  return g_regex_match_simple(pattern, function, G_REGEX_RAW, 0);
}

/* The function's name with only that parameter, counted from the last, or with none for `this`. A
 * class that is passed by value can take any number of places, so it leaves the name as it is. */
static char *narrow_to_parameter(const char *function, guint parameter) {
  const char *open = strchr(function, '(');
  const char *close = strrchr(function, ')');
  if (!open || close < open || strpbrk(open + 1, "(<"))
    return g_strdup(function);
  g_autofree char *list = g_strndup(open + 1, (gsize)(close - open - 1));
  g_auto(GStrv) types = g_strsplit(list, ", ", -1);
  for (guint left = g_strv_length(types); left > 0; left--) {
    if (--parameter == 0)
      return g_strdup_printf("(%s)", types[left - 1]);
    if (!g_regex_match_simple(
            "[*&]$|^((un)?signed )?(bool|char|short|int|long|long long|float|double)$",
            types[left - 1], G_REGEX_RAW, 0))
      return g_strdup(function);
  }
  return g_strdup_printf("%.*s()", (int)(open - function), function);
}

/* Without a mark, the caller's name may tell: if just one class that has the slot can be the type
 * of the parameter. */
static void infer_from_parameters(LtsPointerCall *call) {
  g_autofree char *function = narrow_to_parameter(
      lts_names_get_full(call->inquiry->names, call->caller), call->site->dispatch.parameter);
  const LtsClassTag *found = NULL;
  for (guint i = 0; i < call->entries->len; i++) {
    const GArray *classes = g_array_index(call->entries, LtsSlotEntry, i).vtable->facts->classes;
    for (guint at = 0; at < classes->len; at++) {
      const LtsClassTag *class = &g_array_index(classes, LtsClassTag, at);
      if (!*class->name || (found && g_str_equal(found->id, class->id)) ||
          !strstr(function, class->name) || !is_passed(function, class->name))
        continue;
      if (found)
        return;
      found = class;
    }
  }
  if (found)
    consider_class(call, &(LtsClassTag){found->id, found->name, 0, LTS_EVIDENCE_INFERRED});
}

/* A class that no other module can name has its vtables in the call's own. */
static void keep_own_entries(LtsPointerCall *call) {
  const LtsIndex *index = call->inquiry->index;
  for (guint i = call->entries->len; i-- > 0;)
    if (index->defs[g_array_index(call->entries, LtsSlotEntry, i).vtable->def].module !=
        call->module)
      g_array_remove_index(call->entries, i);
}

static gboolean is_about_call(const LtsPointerCall *call, const LtsRemarkedCall *remark) {
  const LtsIndex *index = call->inquiry->index;
  if (remark->line != call->site->line || remark->column != call->site->column)
    return FALSE;
  /* The remark on a funnel names the funnel. */
  gboolean has_target = remark->slot_kind == LTS_SLOT_BRANCH_FUNNEL;
  for (guint i = 0; i < call->entries->len && !has_target; i++)
    has_target = remark->target ==
                 lts_merged_name_hash(
                     index->symbols[g_array_index(call->entries, LtsSlotEntry, i).function].name);
  return has_target && (!remark->result_kind || call->site->dispatch.arguments);
}

static const LtsRemarkedCall *find_remark(const LtsPointerCall *call) {
  const LtsResolutions *resolutions = call->inquiry->index->resolutions;
  const GArray *remarks = resolutions ? resolutions->remarked : NULL;
  guint64 caller = lts_merged_name_hash(call->site->caller);
  const LtsRemarkedCall *found = NULL;
  for (guint i = 0; remarks && i < remarks->len; i++) {
    const LtsRemarkedCall *remark = &g_array_index(remarks, LtsRemarkedCall, i);
    if (remark->caller == caller && remark->result_kind <= LTS_RESULT_IN_TABLE &&
        is_about_call(call, remark) && (!found || found->slot_kind == LTS_SLOT_BRANCH_FUNNEL))
      found = remark;
  }
  return found;
}

static gboolean open_virtual(LtsPointerCall *call) {
  const LtsDispatch *dispatch = &call->site->dispatch;
  if (!lts_inquiry_get_hierarchy(call->inquiry))
    return FALSE;
  call->class = (LtsClassTag){"", ""};
  call->entries = list_entries(call, 0);
  for (guint i = 0; i < dispatch->classes->len; i++)
    consider_class(call, &g_array_index(dispatch->classes, LtsClassTag, i));
  if (call->class.evidence == LTS_EVIDENCE_NONE && dispatch->parameter)
    infer_from_parameters(call);
  if (lts_class_is_marked(&call->class) && !call->type)
    keep_own_entries(call);
  if (lts_class_is_marked(&call->class) &&
      !lts_index_has_backend(call->inquiry->index, call->module))
    call->remark = find_remark(call);
  /* A local class's mark has no name, but the type of the pointer has. */
  for (guint i = 0;
       lts_class_is_marked(&call->class) && !*call->class.name && i < dispatch->classes->len; i++)
    call->class.name = g_array_index(dispatch->classes, LtsClassTag, i).name;
  call->targets = lts_inquiry_keep_symbols(call->inquiry, lts_entries_list_targets(call->entries));
  return TRUE;
}

gboolean lts_pointer_call_open(LtsPointerCall *call, LtsInquiry *inquiry, LtsModuleId module,
                               const LtsSiteFacts *site) {
  *call =
      (LtsPointerCall){inquiry, module, lts_index_find_named(inquiry->index, module, site->caller),
                       site, lts_inquiry_get_facts(inquiry, module)};
  return call->facts && call->caller != LTS_NONE &&
         (site->kind == LTS_SITE_VIRTUAL ? open_virtual(call) : open_indirect(call));
}

void lts_pointer_call_close(LtsPointerCall *call) {
  g_clear_pointer(&call->entries, g_array_unref);
}
