/* The link flags that reproduce a run, as each build system takes them. */
#pragma once

#include "core/capture/command/recipe.h"
#include "core/settings/settings.h"

typedef enum {
  LTS_FOR_CLANG,
  LTS_FOR_CMAKE,
  LTS_FOR_MESON,
  LTS_FOR_CARGO,
} LtsBuildSystem;

/* "clang", "cmake", "meson", "cargo" and NULL. */
extern const char *const lts_build_system_names[];

typedef struct {
  LtsBuildSystem system;
  GStrv flags;        /* For the compiler driver, after the recorded link's own. */
  char *text;         /* The same, to paste. */
  LtsKnob obstacle;   /* It has to be taken off the recorded link first; LTS_N_KNOBS for none. */
  GStrv words;        /* `flags`, as the linker gets them. */
  gboolean needs_lld; /* The build's linker cannot take these settings, so the flags change it. */
  gboolean has_blind_cache; /* That of LLVM's plugin, which does not notice most of the flags. */
  gboolean is_for_all;      /* `text` is for every link of a project. */
} LtsLinkFlags;

/* Fails as lts_settings_check_reproducible() does. */
LtsLinkFlags *lts_link_flags_new(const LtsRecipe *recipe, const LtsSettings *settings,
                                 LtsBuildSystem system, GError **error);
/* Has `text` apply to every link of the project. */
void lts_link_flags_widen(LtsLinkFlags *flags);
void lts_link_flags_free(LtsLinkFlags *flags);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsLinkFlags, lts_link_flags_free)
