# A test is one C file, named after the behaviour's home in the source tree.
tests = [
  'base/process',
  'base/shell',
  'cli/arguments',
  'summary/read-bitcode',
  'thinlink/against-lld',
  'engine/apart',
  'engine/build',
  'engine/codegen',
  'engine/edits',
  'engine/faults',
  'engine/modes',
  'engine/names',
  'engine/reuse',
  'base/cache',
  'capture/awkward-inputs',
  'capture/bad-inputs',
  'capture/idle',
  'capture/real-builds',
  'capture/link-line',
  'capture/record',
  'capture/snapshot',
  'settings/settings',
  'analysis/graph',
  'analysis/lines',
  'analysis/predict',
  'analysis/treemap',
  'store/decision-list',
  'ui/desktop',
  'analysis/sample',
  'analysis/bench',
  'backend/elf-difference',
  'analysis/verify',
  'analysis/link-flags',
  'analysis/tune',
  'settings/knobs',
  'analysis/report',
  'analysis/demo',
  'analysis/modes',
  'analysis/compare',
  'analysis/findings',
  'analysis/gains',
  'analysis/names',
  'analysis/why',
  'store/workspace',
  'analysis/lesson',
  'analysis/profile',
  'analysis/plans-folder',
  'backend/remote',
  'install/install',
  'po/translation',
]

support = declare_dependency(
  link_with: static_library('support', files(
    'support/mixer.c',
    'support/project.c',
    'support/random-program.c',
    'support/rebuilds.c',
  ), dependencies: core),
  dependencies: core,
)

test_environment = {'G_TEST_SRCDIR': meson.current_source_dir(), 'G_DEBUG': 'fatal-warnings'}

foreach name : tests
  test(
    name,
    executable('test-' + name.underscorify(), name + '.c', dependencies: support),
    env: test_environment,
    protocol: 'tap',
    suite: name.split('/')[0],
    timeout: 600,
  )
endforeach

subdir('fuzz')
subdir('ui')

executable('bench-what-if', 'bench/what-if.c', dependencies: core)
executable('bench-why-coverage', 'bench/why-coverage.c', dependencies: core)
executable('bench-window', 'bench/window.c', dependencies: screen)
