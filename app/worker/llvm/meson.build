llvm = declare_dependency(
  compile_args: [
    '-isystem' + run_command(llvm_config, '--includedir', check: true).stdout().strip(),
  ],
  link_args: run_command(llvm_config, '--ldflags', '--libs', check: true).stdout().split(),
)

# LLVM's headers make these the slowest files to compile, and LLVM itself has no sanitizer.
bridge_level = get_option('b_sanitize') == 'none' ? '1' : '0'
bridge = declare_dependency(
  link_with: static_library(
    'bridge',
    'advisor.cpp',
    'bridge.cpp',
    'demangle.cpp',
    'dwarf.cpp',
    'extract.cpp',
    'pipeline.cpp',
    'step/body.cpp',
    'step/hooks.cpp',
    'step/machine.cpp',
    'step/step.cpp',
    'step/table.cpp',
    'types.cpp',
    cpp_args: [
      '-DNDEBUG',
      '-Wno-unused-parameter',
      '-fno-access-control',
      '-fno-exceptions',
      '-fno-sanitize=all',
    ],
    override_options: ['debug=false', 'optimization=' + bridge_level],
    include_directories: top_include,
    dependencies: llvm,
  ),
  link_args: '-Wl,--export-dynamic-symbol=llvmGetPassPluginInfo',
  include_directories: top_include,
  dependencies: llvm,
)

list_libcalls = executable('list-libcalls', 'list-libcalls.c', dependencies: bridge)
