#pragma once

#include "ui/session/session.h"

/* What the rebuild under way has measured so far, or NULL. */
char *lts_session_describe_compiled(LtsSession *self);
