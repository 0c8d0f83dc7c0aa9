/* The names of a stored run. lts_name_shorten() fits one to a width. */
#pragma once

#include "core/store/run.h"
#include "core/summary/names/names.h"

/* Needs the workspace alone. Keeps a reference to `index`. */
LtsNames *lts_names_load(LtsStore *store, LtsIndex *index, GError **error);
