/* The inspector: the selection's summary, and the chain of decisions about it. */
#pragma once

#include "ui/views/view.h"

#define LTS_TYPE_INSPECTOR (lts_inspector_get_type())
G_DECLARE_FINAL_TYPE(LtsInspector, lts_inspector, LTS, INSPECTOR, LtsView)
