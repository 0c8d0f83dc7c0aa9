/* A card with a few bars, each a button. Its size does not depend on what it shows. */
#pragma once

#include "core/report/sizes/charts.h"
#include "ui/session/session.h"

#include <gtk/gtk.h>

#define LTS_TYPE_CHART_CARD (lts_chart_card_get_type())
G_DECLARE_FINAL_TYPE(LtsChartCard, lts_chart_card, LTS, CHART_CARD, GtkBox)

LtsChartCard *lts_chart_card_new(LtsSession *session, LtsChart chart);
void lts_chart_card_show(LtsChartCard *self, const LtsBars *bars);
