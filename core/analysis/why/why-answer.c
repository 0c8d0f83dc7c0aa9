/* An answer's parts: making them, naming them and freeing them. */
#include "core/analysis/why/why-private.h"

#include "core/base/paths.h"

#include <math.h>

static const struct {
  const char *name;
  const char *label;
} stages[] = {
    [LTS_WHY_RESOLUTION] = {"resolution", N_("Resolution")},
    [LTS_WHY_LIVENESS] = {"liveness", N_("Liveness")},
    [LTS_WHY_SCOPE] = {"scope", N_("Scope")},
    [LTS_WHY_CALL] = {"call", N_("Call")},
    [LTS_WHY_IMPORT] = {"import", N_("Import")},
    [LTS_WHY_INLINING] = {"inlining", N_("Inlining")},
    [LTS_WHY_PROGRAM] = {"program", N_("Program")},
};

const char *lts_why_stage_get_name(LtsWhyStage stage) {
  return stages[stage].name;
}

const char *lts_why_stage_get_label(LtsWhyStage stage) {
  return _(stages[stage].label);
}

LtsWhyStep *lts_why_add_step(GPtrArray *steps, LtsWhyStage stage, const char *cause,
                             const char *format, ...) {
  LtsWhyStep *step = g_new(LtsWhyStep, 1);
  va_list arguments;
  va_start(arguments, format);
  *step =
      (LtsWhyStep){stage, cause, g_strdup_vprintf(format, arguments), LTS_NONE, json_object_new()};
  va_end(arguments);
  g_ptr_array_add(steps, step);
  return step;
}

static void free_step(gpointer data) {
  LtsWhyStep *step = data;
  g_free(step->sentence);
  json_object_unref(step->facts);
  g_free(step);
}

LtsChain *lts_inquiry_add_chain(LtsInquiry *inquiry, LtsModuleId module, LtsSymbolId caller,
                                const char *caller_name, const LtsSiteFacts *place) {
  LtsChain *chain = g_new(LtsChain, 1);
  *chain = (LtsChain){
      .caller = caller,
      .caller_name = g_strdup(caller == LTS_NONE ? lts_names_demangle(inquiry->names, caller_name)
                                                 : lts_inquiry_name(inquiry, caller)),
      .module = module,
      .file = place->line ? lts_path_dup_readable(place->file) : NULL,
      .line = place->line,
      .column = place->column,
      .steps = g_ptr_array_new_with_free_func(free_step),
      .flip.text_change = NAN,
  };
  g_autofree char *backend = lts_run_dup_backend_name(inquiry->run, module);
  chain->title = chain->file ? g_strdup_printf(_("From %s at %s:%u:%u, in %s"), chain->caller_name,
                                               chain->file, chain->line, chain->column, backend)
                             : g_strdup_printf(_("From %s, in %s"), chain->caller_name, backend);
  g_ptr_array_add(inquiry->why->chains, chain);
  return chain;
}

static void free_chain(gpointer data) {
  LtsChain *chain = data;
  LtsFlip *flip = &chain->flip;
  char *texts[] = {chain->caller_name, chain->file,    chain->title,      chain->cost_table,
                   flip->assignment,   flip->also,     flip->sentence,    flip->price,
                   flip->alone,        flip->override, flip->confirmation};
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(texts[i]);
  g_ptr_array_unref(chain->steps);
  g_free(chain);
}

LtsWhy *lts_why_new(void) {
  LtsWhy *why = g_new(LtsWhy, 1);
  *why =
      (LtsWhy){g_ptr_array_new_with_free_func(free_step),
               g_ptr_array_new_with_free_func(free_chain), g_ptr_array_new_with_free_func(g_free)};
  return why;
}

void lts_why_free(LtsWhy *why) {
  g_ptr_array_unref(why->steps);
  g_ptr_array_unref(why->chains);
  g_ptr_array_unref(why->notes);
  g_free(why);
}
