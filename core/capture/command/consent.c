#include "core/capture/command/consent.h"

#include "core/base/i18n.h"

#include <unistd.h>

struct LtsConsent {
  char unused;
};

/* The machine's identifier is confidential, so only a digest goes into a workspace. It is also
 * what keeps a stranger from writing a workspace that passes for one's own. */
char *lts_consent_dup_own_name(void) {
  g_autofree char *machine = NULL;
  g_file_get_contents("/etc/machine-id", &machine, NULL, NULL);
  g_autofree char *identity = g_strdup_printf("ltoscope %u %s", getuid(), machine ? machine : "");
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
  return g_strdup_printf("%s@%s (%.16s)", g_get_user_name(), g_get_host_name(), digest);
}

const LtsConsent *lts_consent_get(const char *owner) {
  static const LtsConsent consent;
  g_autofree char *own = lts_consent_dup_own_name();
  return g_strcmp0(owner, own) == 0 ? &consent : NULL;
}

gboolean lts_consent_require(const LtsConsent *consent, GError **error) {
  return consent || lts_fail(error, LTS_ERROR_UNTRUSTED,
                             _("this link was recorded by another user or on another machine, and "
                               "can run any code; pass --trust if you trust it"));
}
