/* The parts of the inspector's page. Each appends to a vertical box. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "core/analysis/why/gains.h"
#include "core/analysis/why/why.h"

#include <gtk/gtk.h>

/* How many calls of a symbol are explained at a time. */
#define LTS_CHAINS_SHOWN 6

void lts_inspect_symbol(GtkWidget *page, const LtsScene *scene, LtsSymbolId symbol,
                        gboolean is_stale);
void lts_inspect_module(GtkWidget *page, const LtsScene *scene, LtsModuleId module,
                        const LtsOutcome *outcome);
void lts_inspect_calls(GtkWidget *page, const LtsWhy *why, LtsSymbolId symbol, guint n_shown);
void lts_inspect_fate(GtkWidget *page, const LtsWhy *why);
void lts_inspect_gains(GtkWidget *page, const LtsGains *gains);
