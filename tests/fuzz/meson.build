fuzz_targets = [
  'archive',
  'arguments',
  'bitcode',
  'resolution',
]

foreach name : fuzz_targets
  if get_option('fuzz')
    executable('fuzz-' + name, name + '.c', dependencies: core, link_args: '-fsanitize=fuzzer')
  else
    program = executable(
      'replay-' + name,
      [name + '.c', 'replay.c'],
      c_args: '-DTARGET="@0@"'.format(name),
      dependencies: support,
    )
    programs += program
    test(
      'fuzz/' + name,
      program,
      env: test_environment,
      protocol: 'tap',
      suite: 'capture',
    )
  endif
endforeach
