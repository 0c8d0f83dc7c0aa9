/* The application: its windows, its style and its remembered preferences. */
#pragma once

#include <adwaita.h>

#define LTS_TYPE_APPLICATION (lts_application_get_type())
G_DECLARE_FINAL_TYPE(LtsApplication, lts_application, LTS, APPLICATION, AdwApplication)

GApplication *lts_application_new(void);
