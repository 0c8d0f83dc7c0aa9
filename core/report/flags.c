#include "core/report/flags.h"

const char *lts_link_flags_get_advice(const LtsLinkFlags *flags) {
  static const char *const advice[] = {
      [LTS_FOR_CLANG] = N_("Add these to the end of the link command, or to LDFLAGS. They are link "
                           "flags only: keep them out of CFLAGS."),
      [LTS_FOR_CMAKE] = N_("Add this to CMakeLists.txt, for the executable or shared library and "
                           "not for a static one. These are link flags only."),
      [LTS_FOR_MESON] = N_("Add this to the executable() or shared_library() in meson.build. These "
                           "are link flags only."),
      [LTS_FOR_CARGO] = N_("Add these after -Clinker-plugin-lto, in RUSTFLAGS or in the rustflags "
                           "of .cargo/config.toml. They are link flags only."),
  };
  if (*flags->flags && flags->is_for_all && flags->system == LTS_FOR_CMAKE)
    return _("Add this to the top CMakeLists.txt, before its targets. These are link flags only.");
  if (*flags->flags && flags->is_for_all && flags->system == LTS_FOR_MESON)
    return _("Add this to the top meson.build, before its targets. These are link flags only.");
  return *flags->flags ? _(advice[flags->system]) : _("No flags have to be added.");
}

const char *lts_link_flags_get_caveat(const LtsLinkFlags *flags) {
  if (flags->needs_lld)
    return _("GNU ld has no icf, so these flags link with lld instead.");
  return flags->has_blind_cache && *flags->flags ? _("Empty the link’s ThinLTO cache first: LLVM’s "
                                                     "plugin would take the old code from it.")
                                                 : NULL;
}

char *lts_link_flags_dup_obstacle(const LtsLinkFlags *flags) {
  if (flags->obstacle == LTS_N_KNOBS)
    return NULL;
  return g_strdup_printf(
      _("also take -%s off the link line: the run leaves it unset, and no flag undoes it"),
      lts_knob_get_info(flags->obstacle)->name);
}

LtsDoc *lts_report_link_flags(LtsDoc *parent, const LtsRecipe *recipe,
                              const LtsSettings *settings) {
  g_autoptr(GError) refusal = NULL;
  g_autoptr(LtsLinkFlags) flags = lts_link_flags_new(recipe, settings, LTS_FOR_CLANG, &refusal);
  g_autofree char *obstacle = flags ? lts_link_flags_dup_obstacle(flags) : NULL;
  LtsDoc *section =
      lts_doc_section(parent, NULL, NULL, lts_text("flags", flags ? flags->text : NULL),
                      lts_text("obstacle", obstacle));
  if (flags && *flags->text)
    lts_doc_say(section, NULL, _("Link flags: {}"), lts_code(NULL, flags->text));
  if (obstacle)
    lts_doc_say(section, NULL, "({})", lts_text(NULL, obstacle));
  lts_doc_say(section, NULL, "{}",
              lts_text(NULL, flags ? lts_link_flags_get_advice(flags) : refusal->message));
  if (flags && lts_link_flags_get_caveat(flags))
    lts_doc_say(section, NULL, "{caveat}", lts_text("caveat", lts_link_flags_get_caveat(flags)));
  return section;
}
