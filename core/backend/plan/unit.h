/* A unit: what one backend compiles. In a thin run that is a module; in the full and partitioned
 * modes, a partition. */
#pragma once

#include "core/backend/plan/backend-config.h"
#include "core/backend/plan/plan.h"
#include "core/backend/workers/requests.h"

typedef struct {
  const LtsConfig *config;
  GPtrArray *plans;  /* LtsPlan, one for each of its modules, in link order. */
  GArray *overrides; /* LtsJobOverride */
  GArray *rulings;   /* LtsCallRuling */
  GPtrArray *calls;  /* The settings' rules about callees that it has; NULL if they have none. */
  GArray *merged;    /* GUIDs to internalize after merging; NULL if nothing is merged. */
  char *dwarf_name;  /* Where its debug info goes with -gsplit-dwarf; else NULL. */
  guint64 work;      /* An estimate of its time, in no unit. */
  /* Covers all that decides its code, except what history.h keeps of a product. */
  LtsHash key;
} LtsUnit;

/* The LtsPlan array of the one unit that has this module, which is enough for the next. */
GPtrArray *lts_unit_make_plans(const LtsThinLink *link, LtsModuleId member);
/* The LtsUnit array for the plans of a link, which it borrows. A module that is only full LTO has
 * none: lld compiles it in the final link. */
GPtrArray *lts_units_new(GPtrArray *plans, const LtsConfig *config);

/* Adds what-ifs about single calls, and gives the unit its new key. */
void lts_unit_add_rulings(LtsUnit *unit, const LtsCallRuling *rulings, guint count);
void lts_unit_add_override(LtsUnit *unit, LtsJobOverride override);

static inline const LtsPlan *lts_unit_get_plan(const LtsUnit *unit, guint position) {
  return unit->plans->pdata[position];
}

/* Ends with NULL. It is NULL itself if the unit records no sites. */
static inline const char *const *lts_unit_get_calls(const LtsUnit *unit) {
  return unit->calls ? (const char *const *)unit->calls->pdata : NULL;
}

/* The module that stands for the unit in a run. */
static inline LtsModuleId lts_unit_get_leader(const LtsUnit *unit) {
  return lts_unit_get_plan(unit, 0)->module;
}

/* Names it in a message. */
char *lts_unit_dup_name(const LtsUnit *unit);
