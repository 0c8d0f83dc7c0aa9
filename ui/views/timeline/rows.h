/* What the timeline shows, as bars and as rows: a whole run, or the passes of one backend. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "ui/widgets/lanes.h"
#include "ui/widgets/table/table-view.h"

extern const LtsColumn lts_backend_columns[];
extern const LtsColumn lts_pass_columns[];

/* A backend's bars have its module as their id. */
/* Why each module was compiled or reused. Wording them is too slow for the main loop. */
GStrv lts_timeline_dup_reasons(const LtsScene *scene);
void lts_timeline_add_run(LtsLanes *lanes, const LtsScene *scene, char *const *reasons);
GPtrArray *lts_timeline_list_backends(const LtsScene *scene, char *const *reasons);

/* `spans` is an LtsSpan array. A bar has the symbol that it worked on as its id. */
void lts_timeline_add_spans(LtsLanes *lanes, const LtsScene *scene, LtsModuleId module,
                            const GArray *spans);
/* The passes and the functions, by the time that each took. */
GPtrArray *lts_timeline_list_spans(const LtsScene *scene, LtsModuleId module, const GArray *spans);
