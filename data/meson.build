# Installed data.
subdir('desktop')
install_subdir('demo', install_dir: pkgdatadir)
install_subdir('lessons', install_dir: pkgdatadir)
install_subdir('scratch', install_dir: pkgdatadir)
subdir('shell')
