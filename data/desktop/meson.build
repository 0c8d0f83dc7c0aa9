# What a desktop needs to list the window, and to open workspaces with it.
datadir = get_option('datadir')
install_data('org.ltoscope.Ltoscope.desktop', install_dir: datadir / 'applications')
install_data('org.ltoscope.Ltoscope.metainfo.xml', install_dir: datadir / 'metainfo')
install_data('org.ltoscope.Ltoscope.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(
  'org.ltoscope.Ltoscope.mime.xml',
  rename: 'org.ltoscope.Ltoscope.xml',
  install_dir: datadir / 'mime/packages',
)
