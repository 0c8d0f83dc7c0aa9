#include "core/backend/link/lld-share.h"

#include "core/backend/link/full-lto.h"
#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/summary/resolutions.h"

LtsSettings *lts_settings_dup_for_lld(const LtsSettings *settings, const LtsIndex *index) {
  LtsSettings *own = lts_settings_copy(settings);
  gboolean compiles = (index->flags & LTS_SUMMARY_FULL_LTO) != 0;
  g_array_set_size(own->overrides, 0);
  g_clear_pointer(&own->calls, g_strfreev);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    LtsKnobGroup group = lts_knob_get_info(knob)->group;
    if (group == LTS_KNOB_GROUP_IMPORT || (group != LTS_KNOB_GROUP_LINK && !compiles))
      lts_settings_unset(own, knob);
  }
  lts_settings_set(own, compiles ? LTS_KNOB_IMPORT_INSTR_LIMIT : LTS_KNOB_LTO_O, 0);
  return own;
}

/* lld's plans have what thin modules call through and take the address of. A whole module of full
 * LTO can do both too, which only the index of the whole link shows. */
static gboolean needs_whole_index(const LtsIndex *index) {
  guint n_thin = lts_index_count_backends(index);
  return (index->flags & LTS_SUMMARY_TYPE_TESTS) && n_thin > 0 && n_thin < index->n_modules;
}

/* lld writes one file of remarks, which in a link that keeps its reports is the user's. */
void lts_lld_share_add_words(GStrvBuilder *words, const LtsIndex *index, LtsKeep keep) {
  if (needs_whole_index(index))
    g_strv_builder_add(words, "--save-temps=combinedindex");
  if (lts_index_count_backends(index) < index->n_modules && keep == LTS_KEEP_ESSENTIALS)
    g_strv_builder_add_many(words, "--opt-remarks-filename", LTS_FULL_LTO_REMARKS,
                            "--opt-remarks-format", "yaml", "--opt-remarks-passes",
                            "^(inline|sample-profile-inline|wholeprogramdevirt)$",
                            "--mllvm=-pass-remarks=wholeprogramdevirt", NULL);
}

static gboolean read_file(LtsResolutions *resolutions, const char *path, gboolean is_whole,
                          GError **error) {
  g_autoptr(GBytes) file = lts_file_map(path, error);
  return file && (lts_resolutions_read(resolutions, file, is_whole) ||
                  lts_fail(error, LTS_ERROR_TOOL,
                           _("lld’s results of devirtualization are cut short; is the cache’s "
                             "disk full?")));
}

GBytes *lts_lld_share_await_resolutions(LtsFinalLink *link, const LtsIndex *index,
                                        GCancellable *cancellable, GError **error) {
  g_autoptr(LtsResolutions) resolutions = lts_resolutions_new();
  if (!lts_final_link_await(link, lts_index_count_backends(index), cancellable, error))
    return NULL;
  g_autofree char *whole = g_strconcat(link->stage->output, LTS_WHOLE_INDEX_SUFFIX "bc", NULL);
  if (needs_whole_index(index) && !read_file(resolutions, whole, TRUE, error))
    return NULL;
  for (guint i = 0; i < link->plans->len; i++)
    if (!read_file(resolutions, link->plans->pdata[i], FALSE, error))
      return NULL;
  g_autofree char *remarks = lts_stage_dup_place(link->stage, LTS_FULL_LTO_REMARKS);
  if (g_file_test(remarks, G_FILE_TEST_EXISTS)) {
    g_autoptr(LtsReply) reply = lts_full_lto_read_remarks(link, cancellable, error);
    if (!reply)
      return NULL;
    resolutions->remarked = g_array_copy(((LtsRemarksAnswer *)reply->answer)->devirtualized);
  }
  return lts_resolutions_write(resolutions);
}
