# Every executable lands in build/app, where core/base/paths.c looks for it.
subdir('cli')

cli = executable('ltoscope', cli_sources, dependencies: core, install: true)
