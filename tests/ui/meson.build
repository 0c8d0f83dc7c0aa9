# These start an X server of their own. g_test_init() makes GTK's warnings fatal.
screen = declare_dependency(
  link_with: static_library('screen', '../support/screen.c', dependencies: [support, ui_libraries]),
  dependencies: [support, ui],
)

foreach name : ['editor/editor', 'session/sharing', 'shell/course', 'shell/links', 'shell/window', 'views/code', 'views/graph', 'views/map', 'views/names', 'views/steps', 'views/totals', 'views/views', 'views/what-if']
  test(
    'ui/' + name,
    executable('test-ui_' + name.underscorify(), name + '.c', dependencies: screen),
    env: test_environment,
    protocol: 'tap',
    suite: 'ui',
    timeout: 600,
  )
endforeach
