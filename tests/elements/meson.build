element_tests = [
  'bits',
  'transfer',
]

foreach name : element_tests
  test(name, executable(name, name + '.c', dependencies: element_support_dep),
    suite: 'elements', protocol: 'tap', timeout: 300)
endforeach

# A stock gst-launch-1.0 cannot load a plugin that was built with a sanitizer.
if get_option('b_sanitize') == 'none' and find_program('gst-launch-1.0', required: false).found()
  recipes_env = environment({'G_TEST_SRCDIR': meson.project_source_root()})
  recipes_env.prepend('GST_PLUGIN_PATH', meson.project_build_root() / 'gst')
  test('bits-recipes', executable('bits-recipes', 'bits-recipes.c',
      dependencies: element_support_dep),
    depends: plugin, env: recipes_env, suite: 'elements', protocol: 'tap', timeout: 300)
endif
