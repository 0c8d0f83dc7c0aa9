#include "ui/widgets/words.h"

#include "core/base/i18n.h"
#include "core/settings/call-rules.h"

const char *lts_mode_get_title(LtsMode mode) {
  static const char *const titles[] = {[LTS_MODE_THIN] = N_("Thin"),
                                       [LTS_MODE_FULL] = N_("Full"),
                                       [LTS_MODE_PARTITIONED] = N_("Partitioned"),
                                       [LTS_MODE_NONE] = N_("No LTO")};
  return _(titles[mode]);
}

const char *lts_mode_get_explanation(LtsMode mode) {
  static const char *const explanations[] = {
      [LTS_MODE_THIN] =
          N_("Each module is compiled by itself, with the functions that it imports."),
      [LTS_MODE_FULL] = N_("All modules are merged, and optimized as one."),
      [LTS_MODE_PARTITIONED] = N_("Modules are grouped along the calls; each group is merged."),
      [LTS_MODE_NONE] = N_("Each module is optimized alone, and knows nothing of the others."),
  };
  return _(explanations[mode]);
}

char *lts_run_info_describe(const LtsRunInfo *info) {
  g_autofree char *settings = lts_settings_describe(info->settings);
  gboolean has_label = info->label && *info->label;
  return g_strconcat(has_label ? info->label : "", has_label ? " · " : "",
                     lts_mode_get_title(info->settings->mode), " · ",
                     *settings ? settings : _("usual settings"), NULL);
}

/* Arguments go first, and else scopes. Rust's `<Type as Trait>::method` needs both of its ends. */
PangoEllipsizeMode lts_name_choose_ellipsis(const char *name) {
  if (strchr(name, '('))
    return PANGO_ELLIPSIZE_END;
  return *name != '<' && strstr(name, "::") ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_MIDDLE;
}

GtkInscriptionOverflow lts_name_choose_overflow(const char *name) {
  static const GtkInscriptionOverflow overflows[] = {
      [PANGO_ELLIPSIZE_START] = GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START,
      [PANGO_ELLIPSIZE_MIDDLE] = GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE,
      [PANGO_ELLIPSIZE_END] = GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END};
  return overflows[lts_name_choose_ellipsis(name)];
}
