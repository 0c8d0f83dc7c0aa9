#include "core/backend/reuse/reason.h"

#include "core/base/i18n.h"

/* For each cause: its kind's name, and then its other fields. */
#define REASON_TYPE "a(sayssu)"

#define SETTING N_("setting changed")
#define RESULT N_("global result changed")

/* Causes in a row that have one heading read "HEADING: ITEM, ITEM and 4 more". */
static const struct {
  const char *name;
  const char *heading;
  const char *item; /* A format for the cause's texts. */
  gboolean names_symbol;
} kinds[] = {
    [LTS_REBUILD_UNCHANGED] = {"unchanged", N_("unchanged")},
    [LTS_REBUILD_SAME_DECISIONS] = {"same_decisions",
                                    N_("no inline decision flips under these thresholds")},
    [LTS_REBUILD_SAME_IMPORTS] = {"same_imports",
                                  N_("its imports are unchanged, though their module was edited")},
    [LTS_REBUILD_NEW_CHECKSUM] =
        {"new_checksum", N_("its imports are unchanged; a source checksum was brought up to date")},
    [LTS_REBUILD_RENUMBERED] =
        {"renumbered",
         N_("its imports are unchanged; the numbers of their literals were brought up to date")},
    [LTS_REBUILD_FIRST_BUILD] = {"first_build", N_("first build")},
    [LTS_REBUILD_NO_REUSE] = {"no_reuse", N_("reuse was switched off")},
    [LTS_REBUILD_UNCOMPARED] = {"uncompared",
                                N_("not in the cache, and the latest run cannot be loaded")},
    [LTS_REBUILD_FULL_LTO] = {"full_lto", N_("full LTO: lld compiles it in the final link")},
    [LTS_REBUILD_SETTING] = {"setting", SETTING, "%s %s → %s"},
    [LTS_REBUILD_SETTING_GIVEN] = {"setting_given", SETTING,
                                   N_("%s %s by default → %s explicitly")},
    [LTS_REBUILD_SETTING_DROPPED] = {"setting_dropped", SETTING,
                                     N_("%s %s explicitly → %s by default")},
    [LTS_REBUILD_LINK_OPTION] = {"link_option", SETTING, N_("a link option")},
    [LTS_REBUILD_WHAT_IF] = {"what_if", SETTING, N_("a what-if about inlining")},
    [LTS_REBUILD_NEW_MODULE] = {"new_module", N_("new module"), "%s"},
    [LTS_REBUILD_OWN_BITCODE] = {"own_bitcode", N_("own bitcode changed"), "%s"},
    [LTS_REBUILD_IMPORT_GAINED] = {"import_gained", N_("imports changed"), "+%s", TRUE},
    [LTS_REBUILD_IMPORT_LOST] = {"import_lost", N_("imports changed"), "-%s", TRUE},
    [LTS_REBUILD_EXPORT_GAINED] = {"export_gained", N_("exports changed"), "+%s", TRUE},
    [LTS_REBUILD_EXPORT_LOST] = {"export_lost", N_("exports changed"), "-%s", TRUE},
    [LTS_REBUILD_NOW_LIVE] = {"now_live", RESULT, N_("now live: %s"), TRUE},
    [LTS_REBUILD_NOW_DEAD] = {"now_dead", RESULT, N_("now dead: %s"), TRUE},
    [LTS_REBUILD_NOW_READ_ONLY] = {"now_read_only", RESULT, N_("now read-only: %s"), TRUE},
    [LTS_REBUILD_NOT_READ_ONLY] = {"not_read_only", RESULT, N_("no longer read-only: %s"), TRUE},
    [LTS_REBUILD_NOW_WRITE_ONLY] = {"now_write_only", RESULT, N_("now write-only: %s"), TRUE},
    [LTS_REBUILD_NOT_WRITE_ONLY] = {"not_write_only", RESULT, N_("no longer write-only: %s"), TRUE},
    [LTS_REBUILD_ATTRIBUTES] = {"attributes", RESULT, N_("inferred attributes of %s"), TRUE},
    [LTS_REBUILD_RESOLUTION] = {"resolution", RESULT, N_("resolution of %s"), TRUE},
    [LTS_REBUILD_REFERENCES] = {"references", RESULT,
                                N_("the resolution or order of what it refers to")},
    [LTS_REBUILD_IMPORTED_FUNCTION] = {"imported_function", N_("imported function changed"), "%s",
                                       TRUE},
    [LTS_REBUILD_IMPORTED_VARIABLE] = {"imported_variable", N_("imported variable changed"), "%s",
                                       TRUE},
    [LTS_REBUILD_IMPORTED_LITERALS] = {"imported_literals",
                                       N_("imported literals changed, or their order")},
    [LTS_REBUILD_IMPORTED_MODULE] = {"imported_module",
                                     N_("flags or assembly of an imported module changed"), "%s"},
    [LTS_REBUILD_IMPORTED_NAMES] = {"imported_names",
                                    N_("imported names changed, and its code may depend on them")},
    [LTS_REBUILD_CHECKSUM] = {"checksum", N_("a source checksum changed in its debug info")},
    [LTS_REBUILD_FILE] = {"file", N_("file changed"), "%s"},
    [LTS_REBUILD_DEVIRTUALIZATION] =
        {"devirtualization", N_("the targets of its virtual calls changed, or its CFI checks")},
    [LTS_REBUILD_PARTITION] = {"partition", N_("its partition changed, or is not in the cache")},
    [LTS_REBUILD_NOT_CACHED] = {"not_cached", N_("not in the cache")},
    [LTS_REBUILD_TEXT] = {"text", NULL, "%s"},
};

const char *lts_rebuild_kind_get_name(LtsRebuildKind kind) {
  return kinds[kind].name;
}

gboolean lts_rebuild_kind_names_symbol(LtsRebuildKind kind) {
  return kinds[kind].names_symbol;
}

static const char *or_empty(const char *text) {
  return text ? text : "";
}

LtsReason *lts_reason_new(const LtsRebuildCause *causes, gsize count) {
  GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(REASON_TYPE));
  for (const LtsRebuildCause *cause = causes; cause < causes + count; cause++)
    g_variant_builder_add(&list, "(s^ayssu)", kinds[cause->kind].name, or_empty(cause->name),
                          or_empty(cause->before), or_empty(cause->after), cause->n_more);
  g_autoptr(GVariant) tree = g_variant_ref_sink(g_variant_builder_end(&list));
  g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(tree);
  return lts_reason_load(bytes);
}

LtsReason *lts_reason_load(GBytes *bytes) {
  return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(REASON_TYPE), bytes, FALSE));
}

LtsRebuildCause lts_reason_get_cause(LtsReason *reason, gsize position) {
  LtsRebuildCause cause = {0};
  const char *kind;
  g_variant_get_child(reason, position, "(&s^&ay&s&su)", &kind, &cause.name, &cause.before,
                      &cause.after, &cause.n_more);
  while (cause.kind < LTS_REBUILD_TEXT && !g_str_equal(kinds[cause.kind].name, kind))
    cause.kind++;
  return cause;
}

char *lts_reason_dup_words(LtsReason *reason, LtsReadableFunc readable, gconstpointer data) {
  GString *words = g_string_new(NULL);
  const char *open = NULL;
  for (gsize i = 0; i < lts_reason_count_causes(reason); i++) {
    LtsRebuildCause cause = lts_reason_get_cause(reason, i);
    const char *heading = kinds[cause.kind].heading;
    const char *item = kinds[cause.kind].item;
    gboolean continues = g_strcmp0(open, heading) == 0;
    if (!continues)
      g_string_append_printf(words, "%s%s", i > 0 ? "; " : "", readable ? _(heading) : heading);
    open = heading;
    if (!item || (!*cause.name && strchr(item, '%')))
      continue;
    g_autofree char *name = readable && kinds[cause.kind].names_symbol ? readable(data, cause.name)
                                                                       : g_strdup(cause.name);
    g_string_append(words, !heading ? "" : continues ? ", " : ": ");
    g_string_append_printf(words, readable ? _(item) : item, name, cause.before, cause.after);
    if (cause.n_more > 0)
      g_string_append_printf(words, readable ? _(" and %u more") : " and %u more", cause.n_more);
  }
  return g_string_free(words, FALSE);
}
