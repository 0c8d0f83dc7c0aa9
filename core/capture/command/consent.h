/* Consent to run a recorded link. Its options can load a plugin, so a link from elsewhere is a
 * program from elsewhere. Whatever gives a link's options to lld or to a backend takes an
 * LtsConsent, and there is none but for a link that is this user's own. */
#pragma once

#include "core/base/error.h"

typedef struct LtsConsent LtsConsent;

/* Names this user on this machine. A recipe gets it as its `owner` when it is recorded here, or
 * when the user says that its workspace is to be trusted. */
char *lts_consent_dup_own_name(void);

/* NULL unless `owner` is that name. The result lasts, and is not freed. */
const LtsConsent *lts_consent_get(const char *owner);

/* For a function that is about to run a tool: LTS_ERROR_UNTRUSTED if `consent` is NULL. */
gboolean lts_consent_require(const LtsConsent *consent, GError **error);
