/* The application: its windows, its style and its remembered preferences. */
#pragma once

#include <gio/gio.h>

GApplication *lts_application_new(void);
