/* Marks text for translation: _(), N_() and g_dngettext() in ltoscope's domain. */
#pragma once

#include "config.h"

#include <glib/gi18n-lib.h>

#define lts_plural(singular, plural, n) g_dngettext(GETTEXT_PACKAGE, singular, plural, n)
