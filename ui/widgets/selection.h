/* What a row, a link or a mark stands for, and what the views show. */
#pragma once

#include "core/summary/index.h"

/* A symbol, a call of it or a module. Each part can be LTS_NONE. */
typedef struct {
  LtsSymbolId symbol;
  LtsSymbolId caller;
  LtsModuleId module; /* With a symbol, the backend that the user came from. */
} LtsSelection;

static inline LtsSelection lts_selection_of_symbol(LtsSymbolId symbol) {
  return (LtsSelection){symbol, LTS_NONE, LTS_NONE};
}

static inline LtsSelection lts_selection_of_module(LtsModuleId module) {
  return (LtsSelection){LTS_NONE, LTS_NONE, module};
}

static inline gboolean lts_selection_is_empty(LtsSelection selection) {
  return selection.symbol == LTS_NONE && selection.module == LTS_NONE;
}
