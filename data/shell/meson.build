custom_target(
  output: 'ltoscope.1',
  command: [find_program('make-man'), cli],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
install_data(
  'ltoscope.bash',
  rename: 'ltoscope',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
