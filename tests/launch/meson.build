# A stock gst-launch-1.0 cannot load a plugin that was built with a sanitizer.
if get_option('b_sanitize') == 'none' and find_program('gst-launch-1.0', required: false).found()
  test('bits-recipes', executable('bits-recipes', 'bits-recipes.c',
      dependencies: element_support_dep),
    depends: plugin, env: users_env, suite: 'elements', protocol: 'tap', timeout: 300)
  foreach name : ['color-peers', 'cookbook', 'decoders', 'deinterlace-quality', 'dither-pillow',
                  'pillow', 'warp-peers']
    test(name, find_program(name + '.py'),
      depends: plugin, env: users_env, suite: 'elements', protocol: 'tap', timeout: 300)
  endforeach
endif
