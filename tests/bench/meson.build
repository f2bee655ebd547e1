# tools/bench builds and runs these. The default target leaves them out.
bench_lib = static_library('texel-bench', 'bits-case.c', 'harness.c', 'sample-case.c',
  dependencies: support_dep, build_by_default: false)
bench_dep = declare_dependency(link_with: bench_lib, dependencies: support_dep)
benchmarks = [executable('bits-cpu', 'bits-cpu.c', dependencies: bench_dep, build_by_default: false)]

# A library of its own, so that OpenCV's prefix supplies none of the benchmark's other libraries.
opencv_peer = []
opencv_prefix = get_option('opencv-prefix')
if opencv_prefix != ''
  add_languages('cpp', native: false)
  opencv_libs = opencv_prefix / 'lib'
  opencv_peer = shared_library('opencv-peer', 'opencv-peer.cpp',
    cpp_args: ['-isystem', opencv_prefix / 'include/opencv4'],
    link_args: ['-L' + opencv_libs, '-lopencv_imgproc', '-lopencv_core'], build_rpath: opencv_libs,
    include_directories: root_inc, dependencies: glib_dep, build_by_default: false)
endif
if not is_disabler(gst_check_dep)
  benchmarks += executable('sample-cpu', 'sample-cpu.c', 'element-peer.c',
    c_args: '-DTX_HAVE_OPENCV=@0@'.format((opencv_prefix != '').to_int()), link_with: opencv_peer,
    link_language: 'c', dependencies: [bench_dep, gst_deps, gst_check_dep], build_by_default: false)
endif

gpu_bench_dep = disabler()
npp_dep = disabler()
if have_cuda
  toolkit_dirs = [cuda_root / 'lib64', cuda_root / 'lib']
  cudart = cc.find_library('cudart', dirs: toolkit_dirs, required: false, disabler: true)
  gpu_bench_lib = static_library('texel-gpu-bench', 'gpu-harness.c',
    dependencies: [bench_dep, cuda_headers_dep, cudart], build_by_default: false)
  gpu_bench_dep = declare_dependency(link_with: gpu_bench_lib,
    dependencies: [bench_dep, cuda_headers_dep, cudart])

  npp_libs = []
  foreach name : ['nppig', 'nppidei', 'nppicc', 'nppc']
    npp_libs += cc.find_library(name, dirs: toolkit_dirs, required: false, disabler: true,
      has_headers: 'npp.h', header_dependencies: cuda_headers_dep)
  endforeach
  npp_dep = declare_dependency(dependencies: npp_libs)
endif

if not is_disabler(gpu_bench_dep) and not is_disabler(npp_dep)
  benchmarks += executable('sample-gpu', 'sample-gpu.c', 'npp-peer.c',
    dependencies: [gpu_bench_dep, npp_dep], build_by_default: false)
endif

if not is_disabler(gpu_bench_dep)
  benchmarks += executable('bits-gpu', 'bits-gpu.c', dependencies: gpu_bench_dep,
    build_by_default: false)
endif

if have_cuda and not is_disabler(element_support_dep)
  foreach name : ['pipelines', 'soak']
    benchmarks += executable(name, name + '.c', 'pipeline-harness.c', 'repeat-source.c',
      dependencies: [bench_dep, element_support_dep, cuda_headers_dep], build_by_default: false)
  endforeach
endif

alias_target('benchmarks', bench_lib, benchmarks)
