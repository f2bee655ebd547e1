mixer_rig_lib = static_library('mixer-rig', 'rig.c',
  dependencies: element_support_dep.partial_dependency(compile_args: true, includes: true))
foreach name : ['pixels', 'streams']
  test('mixer-' + name,
    executable(name, name + '.c', link_with: mixer_rig_lib, dependencies: element_support_dep),
    suite: 'elements', protocol: 'tap', timeout: 300)
endforeach

if get_option('b_sanitize') == 'none' and find_program('gst-launch-1.0', required: false).found()
  test('mixer-stitching', find_program('stitching.py'), env: users_env, suite: 'elements',
    protocol: 'tap', timeout: 300)
endif
