# Every executable lands in build/app, where core/base/paths.c looks for it.
subdir('cli')
subdir('worker')

# These are loaded into other people's programs, which have no sanitizer's runtime.
preload = []
foreach name, source : {'preload': 'preload/intercept.c', 'stage': 'preload/stage.c'}
  preload += shared_module(
    'ltoscope-' + name,
    source,
    name_prefix: '',
    include_directories: top_include,
    override_options: ['b_sanitize=none', 'b_coverage=false'],
    install: true,
    install_dir: pkglibexecdir,
  )
endforeach

cli = executable('ltoscope', cli_sources, dependencies: core, link_depends: preload, install: true)
worker = executable(
  'ltoscope-worker',
  worker_sources,
  dependencies: worker_libraries,
  install: true,
  install_dir: pkglibexecdir,
)

gui = executable(
  'ltoscope-gui',
  'gui/main.c',
  dependencies: ui,
  install: true,
  install_dir: pkglibexecdir,
)
# The window reads it from beside its executable, so no system folder needs an update.
schemas = custom_target(
  input: '../data/desktop/org.ltoscope.Ltoscope.gschema.xml',
  output: 'gschemas.compiled',
  command: [
    find_program('glib-compile-schemas'),
    '--strict',
    '--targetdir=@OUTDIR@',
    meson.project_source_root() / 'data/desktop',
  ],
  install: true,
  install_dir: pkglibexecdir,
)
