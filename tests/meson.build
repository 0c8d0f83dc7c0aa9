# A test is one C file, named after the behaviour's home in the source tree.
tests = [
  'analysis/code/code',
  'analysis/code/diff',
  'analysis/compare/causes',
  'analysis/compare/compare',
  'analysis/counts/perf',
  'analysis/findings/findings',
  'analysis/findings/mismatches',
  'analysis/graph/graph',
  'analysis/graph/neighbours',
  'analysis/map/map',
  'analysis/names/names',
  'analysis/playback/playback',
  'analysis/profile/profile',
  'analysis/sample',
  'analysis/sizes/functions',
  'analysis/sizes/inlined',
  'analysis/sizes/treemap',
  'analysis/verify',
  'analysis/whatif/preview',
  'analysis/why/gains',
  'analysis/why/inlining',
  'analysis/why/origins',
  'analysis/why/virtual',
  'analysis/why/why',
  'backend/remote/remote',
  'backend/sizes/measure',
  'base/codec',
  'base/output',
  'base/process',
  'base/shell',
  'cache/cache',
  'capture/awkward-inputs',
  'capture/bad-inputs',
  'capture/builds/idle',
  'capture/builds/real-builds',
  'capture/command/link-line',
  'capture/record/record',
  'capture/same-link',
  'capture/snapshot/snapshot',
  'cli/arguments',
  'engine/build',
  'engine/edits',
  'engine/failed-links',
  'engine/faults',
  'engine/files',
  'engine/function-keys',
  'engine/functions',
  'engine/modes',
  'engine/names',
  'engine/options',
  'engine/project',
  'engine/reuse',
  'engine/subprocess',
  'engine/thresholds',
  'engine/warnings',
  'export/link-flags',
  'export/own-link',
  'export/plans-folder',
  'formats/elf-difference',
  'formats/names',
  'install/install',
  'lessons/demo',
  'lessons/lesson',
  'playground/compile',
  'playground/playground',
  'po/translation',
  'report/document',
  'report/page',
  'self/strict-script',
  'settings/knobs',
  'settings/settings',
  'store/decision-list',
  'store/workspace',
  'summary/labels',
  'summary/read-bitcode',
  'thinlink/against-lld',
  'thinlink/attributes',
  'thinlink/copies',
  'thinlink/dso-local',
  'thinlink/exports',
  'thinlink/import/imports',
  'thinlink/liveness',
  'thinlink/scope',
  'thinlink/separate',
  'thinlink/variables',
  'tune/bench',
  'tune/bisect',
  'tune/calls',
  'tune/modes',
  'tune/saved',
  'tune/tune',
  'ui/desktop',
  'worker/heap',
]

support = declare_dependency(
  link_with: static_library('support', files(
    'support/mixer.c',
    'support/project.c',
    'support/random-program.c',
    'support/shop.c',
    'support/small-program.c',
    'support/rebuilds.c',
    'support/strict-script.c',
  ), dependencies: core),
  dependencies: core,
)

test_environment = {'G_TEST_SRCDIR': meson.current_source_dir(), 'G_DEBUG': 'fatal-warnings'}

# What a test needs from outside core/.
more_sources = {'worker/heap': '../app/worker/heap.c'}

# These take many turns through code that other tests run too, so CI has no time to sanitize them.
slow_tests = [
  'analysis/why/origins',
  'capture/builds/real-builds',
  'capture/same-link',
  'engine/edits',
  'engine/faults',
  'engine/function-keys',
  'engine/names',
  'engine/thresholds',
  'thinlink/against-lld',
]

programs = []
foreach name : tests
  sources = [name + '.c', more_sources.get(name, [])]
  program = executable('test-' + name.underscorify(), sources, dependencies: support)
  programs += program
  test(
    name,
    program,
    env: test_environment,
    protocol: 'tap',
    suite: [name.split('/')[0]] + (name in slow_tests ? ['slow'] : []),
    timeout: 600,
  )
endforeach

subdir('fuzz')
alias_target('core-tests', programs, cli, worker, translations[0])
subdir('ui')

executable('bench-estimate', 'bench/estimate.c', dependencies: core)
executable('bench-mismatches', 'bench/mismatches.c', dependencies: core)
executable('bench-what-if', 'bench/what-if.c', dependencies: core)
executable('bench-why-coverage', 'bench/why-coverage.c', dependencies: core)
executable('bench-window', 'bench/window.c', dependencies: screen)
executable('bench-playground', 'bench/playground.c', dependencies: screen)
