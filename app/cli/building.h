/* What the commands that build share: their options, and how they show progress. */
#pragma once

#include "app/cli/workspace.h"
#include "core/engine/engine.h"

typedef struct {
  GStrv assignments; /* --set */
  char *mode;        /* --mode */
  int jobs;          /* -j */
  char *hosts;       /* --hosts */
  gboolean trust;    /* --trust */

  /* After lts_building_open(). */
  LtsStore *store;
  LtsRecipe *recipe;
  LtsSettings *settings; /* The recorded link's, with the options on top. */

  gboolean bar_shown; /* Private. */
} LtsBuilding;

/* Entries for a GOptionEntry array. */
// clang-format off
#define LTS_BUILDING_OPTIONS(building) \
  {"set", 's', 0, G_OPTION_ARG_FILENAME_ARRAY, &(building)->assignments, \
   N_("Set a knob for this run alone; the value “unset” clears it"), N_("KNOB=VALUE")}, \
  {"jobs", 'j', 0, G_OPTION_ARG_INT, &(building)->jobs, \
   N_("Backends to run at once (default: one for each processor)"), "N"}, \
  LTS_TRUST_OPTION(&(building)->trust)
#define LTS_MODE_OPTION(building) \
  {"mode", 0, 0, G_OPTION_ARG_STRING, &(building)->mode, \
   N_("thin (the default), full, partitioned or none"), N_("MODE")}
#define LTS_ALL_REASONS_OPTION(flag) \
  {"all", 'a', 0, G_OPTION_ARG_NONE, flag, N_("List every module that is rebuilt"), NULL}
#define LTS_HOSTS_OPTION(building) \
  {"hosts", 0, 0, G_OPTION_ARG_FILENAME, &(building)->hosts, \
   N_("Run the backends on these machines, over ssh"), N_("HOST,…")}
// clang-format on

/* Checks the options, opens the workspace and loads its recipe. */
gboolean lts_building_open(LtsBuilding *building, const LtsCli *cli, GError **error);
/* The settings that the options give on top of another recipe's. */
LtsSettings *lts_building_dup_settings(const LtsBuilding *building, const LtsRecipe *recipe,
                                       GError **error);
void lts_building_clear(LtsBuilding *building);

/* A request for the engine, with a progress bar if standard error is a terminal. */
LtsBuild lts_building_get_build(LtsBuilding *building);
/* Takes the bar away, before anything else is printed. */
void lts_building_hide_progress(LtsBuilding *building);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsBuilding, lts_building_clear)
