/* The modules that a rebuild has finished, against the run on show. */
#include "ui/session/session.h"

#include "core/base/format.h"
#include "core/base/i18n.h"

static char *describe(LtsSession *self) {
  guint64 before = 0, after = 0;
  guint count = self->compiled->len;
  for (guint i = 0; i < count; i++) {
    before += g_array_index(self->compiled, LtsCompiled, i).before;
    after += g_array_index(self->compiled, LtsCompiled, i).after;
  }
  return count ? g_strdup_printf(lts_plural("So far, %s bytes of code (%s) in %u module",
                                            "So far, %s bytes of code (%s) in %u modules", count),
                                 lts_format_change((gint64)(after - before)).text,
                                 lts_format_growth((double)before, (double)after).text, count)
               : NULL;
}

void lts_session_follow_build(LtsSession *self) {
  const LtsJob *job = self->activity->job;
  const LtsProgress *progress = &self->activity->progress;
  GArray *compiled = self->compiled;
  guint n_before = compiled->len;
  /* A tuning's builds are of other settings than the knobs'. */
  if (!job || !(job->kind->flags & LTS_JOB_REBUILDS)) {
    g_array_set_size(compiled, 0);
  } else if (progress->module && progress->text_bytes && self->text_sizes &&
             job->settings->mode == lts_session_get_run_settings(self)->mode) {
    LtsModuleId module = lts_index_find_module(self->workspace->scene->index, progress->module);
    if (module != LTS_NONE)
      g_array_append_val(compiled,
                         ((LtsCompiled){module, self->text_sizes[module], progress->text_bytes}));
  }
  g_free(self->activity->so_far);
  self->activity->so_far = describe(self);
  if (compiled->len != n_before)
    lts_session_emit(self, LTS_CHANGED_COMPILED);
}
