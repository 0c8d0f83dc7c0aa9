#include "app/worker/reuse/remarks.h"

#include "app/worker/llvm/helpers.h"
#include "core/formats/promotion.h"

const LtsSchema lts_kept_remark_schema =
    LTS_SCHEMA(LtsKeptRemark, LTS_MEMBER(LtsKeptRemark, words), LTS_MEMBER(LtsKeptRemark, place),
               LTS_MEMBER(LtsKeptRemark, column));

struct LtsRemarkWatch {
  LtsLlvmStep *step;
  LtsLlvmListener *listener;
  LtsLlvmListener before;
  GArray *remarks;
  gboolean is_whole;
};

static void clear_remark(gpointer remark) {
  g_strfreev((GStrv)((LtsKeptRemark *)remark)->words);
}

/* A word may have a name with the numbers that a key leaves out. This stands for the function's. */
#define OWN_NAME "\1"

static void add_word(LtsRemarkWatch *watch, GPtrArray *words, LtsLlvmText text) {
  g_autofree char *word = lts_llvm_dup_text(text);
  gboolean is_own = g_str_equal(word, lts_llvm_get_name(lts_llvm_step_get_function(watch->step)));
  watch->is_whole &= is_own || (!strstr(word, LTS_PROMOTION) && !strstr(word, ".str."));
  g_ptr_array_add(words, g_strdup(is_own && strchr(word, '.') ? OWN_NAME : word));
}

static void keep_remark(const LtsLlvmRemark *remark, void *data) {
  LtsRemarkWatch *watch = data;
  watch->before.remark(remark, watch->before.user);
  GPtrArray *words = g_ptr_array_new_null_terminated(8, NULL, TRUE);
  add_word(watch, words, remark->pass);
  add_word(watch, words, remark->name);
  for (size_t i = 0; i < remark->n_arguments; i++) {
    add_word(watch, words, remark->arguments[i].key);
    add_word(watch, words, remark->arguments[i].value);
  }
  LtsKeptRemark kept = {(const char *const *)g_ptr_array_free(words, FALSE),
                        .column = remark->column};
  watch->is_whole &= lts_llvm_step_number_place(watch->step, remark, &kept.place);
  g_array_append_val(watch->remarks, kept);
}

LtsRemarkWatch *lts_remark_watch_new(LtsLlvmStep *step, LtsLlvmListener *listener) {
  LtsRemarkWatch *watch = g_new(LtsRemarkWatch, 1);
  *watch = (LtsRemarkWatch){step, listener, *listener,
                            g_array_new(FALSE, FALSE, sizeof(LtsKeptRemark)), TRUE};
  g_array_set_clear_func(watch->remarks, clear_remark);
  listener->remark = listener->remark ? keep_remark : NULL;
  listener->user = watch;
  return watch;
}

GArray *lts_remark_watch_finish(LtsRemarkWatch *watch) {
  watch->listener->remark = watch->before.remark;
  watch->listener->user = watch->before.user;
  GArray *remarks = watch->remarks;
  if (!watch->is_whole)
    g_clear_pointer(&remarks, g_array_unref);
  g_free(watch);
  return remarks;
}

static LtsLlvmText read_word(const char *word, const char *own) {
  const char *text = g_str_equal(word, OWN_NAME) ? own : word;
  return (LtsLlvmText){text, strlen(text)};
}

void lts_remarks_replay(const GArray *remarks, LtsLlvmStep *step, const LtsLlvmListener *listener) {
  const char *own = lts_llvm_get_name(lts_llvm_step_get_function(step));
  for (guint i = 0; listener->remark && i < remarks->len; i++) {
    const LtsKeptRemark *kept = &g_array_index(remarks, LtsKeptRemark, i);
    gsize n_pairs = g_strv_length((GStrv)kept->words) / 2;
    g_autofree LtsLlvmArgument *pairs = g_new0(LtsLlvmArgument, n_pairs + 1);
    for (gsize at = 0; at < n_pairs; at++)
      pairs[at] = (LtsLlvmArgument){read_word(kept->words[2 * at], own),
                                    read_word(kept->words[2 * at + 1], own)};
    LtsLlvmRemark remark = {pairs->key,
                            pairs->value,
                            read_word(OWN_NAME, own),
                            .column = kept->column,
                            .arguments = pairs + 1,
                            .n_arguments = n_pairs - 1};
    lts_llvm_step_set_place(step, kept->place, &remark);
    listener->remark(&remark, listener->user);
  }
}
