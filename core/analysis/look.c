#include "core/analysis/look.h"

#include "core/analysis/view-list.h"

#define NAME(name, title, key) #name,

const char *const lts_view_names[] = {LTS_FOR_EACH_VIEW(NAME) NULL};

LtsLook *lts_look_copy(const LtsLook *look) {
  LtsLook copy = {g_strdup(look->view),
                  g_strdup(look->table),
                  {g_strdup(look->panes[0]), g_strdup(look->panes[1])},
                  g_strdup(look->filter),
                  (const char *const *)g_strdupv((char **)look->marks)};
  return g_memdup2(&copy, sizeof copy);
}

void lts_look_free(LtsLook *copy) {
  g_free((char *)copy->view);
  g_free((char *)copy->table);
  g_free((char *)copy->panes[0]);
  g_free((char *)copy->panes[1]);
  g_free((char *)copy->filter);
  g_strfreev((char **)copy->marks);
  g_free(copy);
}
