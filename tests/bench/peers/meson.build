gpu_peers_dep = declare_dependency(sources: files('cvcuda.c'),
  compile_args: '-DTX_CVCUDA_SERVER="@0@"'.format(meson.current_source_dir() / 'cvcuda_server.py'))

prefixes = get_option('peer-prefix') == '' ? ['/usr'] : [get_option('peer-prefix'), '/usr']
fs = import('fs')
cpu_peers = []
cpu_peer_args = []
# Name, source, a header, the folders that may hold it (the newest version's first), libraries.
foreach peer : [
  ['opencv', 'opencv.cpp', 'opencv2/imgproc.hpp', ['include/opencv5', 'include/opencv4'],
   ['-lopencv_imgproc', '-lopencv_core']],
  ['libyuv', 'libyuv.c', 'libyuv.h', ['include'], ['-lyuv']],
  ['zimg', 'zimg.c', 'zimg.h', ['include'], ['-lzimg']],
]
  headers = ''
  foreach prefix : meson.is_cross_build() ? [] : prefixes
    foreach folder : peer[3]
      if headers == '' and fs.exists(prefix / folder / peer[2])
        headers = prefix / folder
        libs = prefix == '/usr' ? '' : prefix / 'lib'
      endif
    endforeach
  endforeach
  if headers != '' and peer[1].endswith('.cpp')
    headers = add_languages('cpp', native: false, required: false) ? headers : ''
  endif
  cpu_peer_args += '-DTX_HAVE_@0@=@1@'.format(peer[0].to_upper(), (headers != '').to_int())
  if headers == ''
    continue
  endif
  # A library of its own, so that the prefix supplies none of the benchmark's other libraries.
  include = headers == '/usr/include' ? [] : ['-isystem', headers]
  cpu_peers += shared_library(peer[0] + '-peer', peer[1],
    c_args: include + ['-fvisibility=default'], cpp_args: include + ['-Wno-unused-parameter'],
    override_options: ['cpp_std=c++17'],
    link_args: (libs == '' ? [] : ['-L' + libs]) + peer[4], build_rpath: libs,
    include_directories: root_inc, dependencies: glib_dep.partial_dependency(compile_args: true),
    build_by_default: false)
endforeach

cpu_peers_dep = declare_dependency(sources: files('cpu.c', 'element.c'), link_with: cpu_peers,
  compile_args: cpu_peer_args, dependencies: [gst_deps, gst_check_dep])
