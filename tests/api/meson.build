foreach name : ['geometry', 'memory']
  test('api-' + name, executable(name, name + '.c', dependencies: element_support_dep),
    suite: 'api', protocol: 'tap', timeout: 300)
endforeach

# Stock programs cannot load a plugin that was built with a sanitizer.
if get_option('b_sanitize') == 'none'
  test('examples', find_program('examples.py'), args: examples,
    depends: plugin, env: users_env, suite: 'api', protocol: 'tap', timeout: 300)
  test('reference', find_program('reference.py'),
    depends: plugin, env: users_env, suite: 'api', protocol: 'tap', timeout: 300)
  test('surface', find_program('surface.py'), args: [texel_lib, plugin],
    env: users_env, suite: 'api', protocol: 'tap', timeout: 300)
endif
