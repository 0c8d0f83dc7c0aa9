# po/update keeps POTFILES and the catalogues up to date.
translations = import('i18n').gettext('ltoscope', preset: 'glib', args: ['--keyword=lts_plural:1,2'])
