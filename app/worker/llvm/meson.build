llvm = declare_dependency(
  compile_args: [
    '-isystem' + run_command(llvm_config, '--includedir', check: true).stdout().strip(),
  ],
  link_args: run_command(llvm_config, '--ldflags', '--libs', check: true).stdout().split(),
)

bridge_options = [
  '-DNDEBUG',
  '-Wno-unused-parameter',
  '-fno-access-control',
  '-fno-exceptions',
  '-fno-sanitize=all',
]

# LLVM's headers make these the slowest files to compile. So each library is one unit, and only the
# files that see every instruction are optimized much. LLVM itself has no sanitizer.
bridge_sources = {
  '1': [
    'advisor.cpp',
    'bridge.cpp',
    'counts.cpp',
    'demangle.cpp',
    'dwarf.cpp',
    'extract.cpp',
    'pipeline.cpp',
    'step/hooks.cpp',
    'step/step.cpp',
    'types.cpp',
  ],
  '2': ['step/body.cpp', 'step/machine.cpp', 'step/table.cpp'],
}
bridge_libraries = []
foreach level, sources : bridge_sources
  bridge_libraries += static_library(
    'bridge' + level,
    sources,
    cpp_args: bridge_options,
    override_options: [
      'debug=false',
      'unity=on',
      'unity_size=100',
      'optimization=' + (get_option('b_sanitize') == 'none' ? level : '0'),
    ],
    include_directories: top_include,
    dependencies: llvm,
  )
endforeach

bridge = declare_dependency(
  link_with: bridge_libraries,
  link_args: '-Wl,--export-dynamic-symbol=llvmGetPassPluginInfo',
  include_directories: top_include,
  dependencies: llvm,
)

list_libcalls = executable('list-libcalls', 'list-libcalls.c', dependencies: bridge)
