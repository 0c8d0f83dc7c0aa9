/* The final link: the recorded link itself, with ltoscope as its ThinLTO distributor.
 *
 * A plain link of the native objects would be another link: lld would choose archive members
 * afresh. So lld reads the bitcode and resolves symbols as always, and then waits for us to hand
 * it an object for each module. It can do its first half while the backends run.
 */
#pragma once

#include "core/backend/sizes/linked-objects.h"
#include "core/base/output.h"
#include "core/capture/command/link-line.h"
#include "core/capture/snapshot/stage.h"
#include "core/formats/elf.h"

typedef struct {
  LtsHash content; /* A file in the cache. */
  LtsSizes sizes;
  LtsHash rows; /* A packed LtsProgramSizes in the cache. Zero unless it was measured. */
  guint64 bss_padding;
  gboolean has_late_inputs; /* lld read files that the snapshot lacked, so no key covers it. */
} LtsProgram;

typedef struct {
  const LtsRecipe *recipe;
  GPtrArray *inputs;
  LtsCache *cache;
  LtsStage *stage;  /* Its `result` says in the end what lld used, and what it warned of. */
  GPtrArray *plans; /* The paths of lld's own plans, in link order; NULL until it has asked. */
} LtsFinalLink;

/* What follows the output's name in those of the index files that lld writes if it is asked to. */
#define LTS_WHOLE_INDEX_SUFFIX ".index."

/* lld runs under `settings`, with `more` words. `keep` says whether it makes its side outputs. */
LtsFinalLink *lts_final_link_start(const LtsConsent *consent, const LtsRecipe *recipe,
                                   GPtrArray *inputs, const LtsSettings *settings, LtsKeep keep,
                                   const char *const *more, LtsCache *cache, GError **error);
void lts_final_link_free(LtsFinalLink *link);

/* Waits until lld asks for the objects of its `n_modules` ThinLTO modules. */
gboolean lts_final_link_await(LtsFinalLink *link, guint n_modules, GCancellable *cancellable,
                              GError **error);

/* More words for a link without side outputs, with which its program can be measured. */
extern const char *const lts_mapping_words[];

/* Hands over `objects`, the LtsHash of one for each of them, and waits for the program. Any
 * other file that lld has read is added to the link's `inputs`. With `contents`, a link that has
 * the words above gives the program its `rows`. */
gboolean lts_final_link_finish(LtsFinalLink *link, const GArray *objects,
                               const LtsLinkContents *contents, LtsProgram *program,
                               GCancellable *cancellable, GError **error);
/* After that: writes the side outputs where the link wants them, and what lld printed. */
gboolean lts_final_link_deliver_reports(const LtsFinalLink *link, GString *printed, GError **error);

/* What no output may replace: a run's `inputs`, if there are any, and the files that the link's
 * arguments name. */
GStrv lts_link_dup_input_paths(const LtsRecipe *recipe, GPtrArray *inputs);

/* These copy from the cache, by the rules of output.h. LTS_ERROR_NOT_FOUND if it is gone there. */
gboolean lts_deliver_file(LtsCache *cache, LtsHash content, const char *path, int mode,
                          GStrv inputs, GError **error);
gboolean lts_deliver_into(LtsCache *cache, LtsHash content, const LtsOutputFolder *folder,
                          const char *name, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsFinalLink, lts_final_link_free)
