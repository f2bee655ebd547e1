# tools/bench builds and runs these. The default target leaves them out.
bench_lib = static_library('texel-bench', 'bits-case.c', 'harness.c', 'pairs.c', 'sample-case.c',
  'sample-run-cpu.c', 'tensor/case.c', 'capture/case.c', 'peers/ffmpeg.c', 'mixer/lines.c',
  dependencies: support_dep, build_by_default: false)
bench_dep = declare_dependency(link_with: bench_lib, dependencies: support_dep)
benchmarks = []
foreach name : ['bits-cpu', 'pairs-cpu']
  benchmarks += executable(name, name + '.c', dependencies: bench_dep, build_by_default: false)
endforeach
benchmarks += executable('tensor-cpu', 'tensor/cpu.c', dependencies: bench_dep,
  build_by_default: false)
benchmarks += executable('dither-cpu', 'dither/cpu.c', 'dither/case.c', dependencies: bench_dep,
  build_by_default: false)
benchmarks += executable('count-instructions', 'instructions/main.c', dependencies: bench_dep,
  build_by_default: false)
if kernels_only
  subdir_done()
endif

subdir('peers')
if not is_disabler(gst_check_dep)
  benchmarks += executable('sample-cpu', 'sample-cpu.c', link_language: 'c',
    dependencies: [bench_dep, cpu_peers_dep], build_by_default: false)
  benchmarks += executable('capture-cpu', 'capture/cpu.c',
    dependencies: [bench_dep, gst_deps, gst_check_dep], build_by_default: false)
endif

gpu_bench_dep = disabler()
if have_cuda
  toolkit_dirs = [cuda_root / 'lib64', cuda_root / 'lib']
  cudart = cc.find_library('cudart', dirs: toolkit_dirs, required: false, disabler: true)
  gpu_bench_lib = static_library('texel-gpu-bench', 'gpu-harness.c', 'sample-run-gpu.c',
    dependencies: [bench_dep, cuda_headers_dep, cudart], build_by_default: false)
  gpu_bench_dep = declare_dependency(link_with: gpu_bench_lib,
    dependencies: [bench_dep, cuda_headers_dep, cudart])

  npp_libs = []
  npp_source = 'peers/npp.c'
  foreach name : ['nppig', 'nppidei', 'nppicc', 'nppc']
    npp_lib = cc.find_library(name, dirs: toolkit_dirs, required: false,
      has_headers: 'npp.h', header_dependencies: cuda_headers_dep)
    npp_libs += npp_lib
    npp_source = npp_lib.found() ? npp_source : 'peers/npp-stub.c'
  endforeach
endif

if not is_disabler(gpu_bench_dep)
  benchmarks += executable('sample-gpu', 'sample-gpu.c', npp_source,
    dependencies: [gpu_bench_dep, gpu_peers_dep, npp_libs], build_by_default: false)
  benchmarks += executable('capture-gpu', 'capture/gpu.c', npp_source,
    dependencies: [gpu_bench_dep, npp_libs], build_by_default: false)
  benchmarks += executable('tensor-gpu', 'tensor/gpu.c',
    dependencies: [gpu_bench_dep, gpu_peers_dep], build_by_default: false)
  foreach name : ['bits-gpu', 'pairs-gpu']
    benchmarks += executable(name, name + '.c', dependencies: gpu_bench_dep,
      build_by_default: false)
  endforeach
  benchmarks += executable('dither-gpu', 'dither/gpu.c', 'dither/case.c',
    dependencies: gpu_bench_dep, build_by_default: false)
endif

if not is_disabler(element_support_dep)
  benchmarks += executable('mixer-cpu', 'mixer/cpu.c', 'repeat-source.c',
    dependencies: [bench_dep, element_support_dep], build_by_default: false)
  if not is_disabler(gpu_bench_dep)
    benchmarks += executable('mixer-gpu', 'mixer/gpu.c', 'pipeline-harness.c', 'repeat-source.c',
      dependencies: [gpu_bench_dep, element_support_dep], build_by_default: false)
  endif
endif

if have_cuda and not is_disabler(element_support_dep)
  foreach name : ['pipelines', 'soak']
    benchmarks += executable(name, name + '.c', 'pipeline-harness.c', 'repeat-source.c',
      dependencies: [bench_dep, element_support_dep, cuda_headers_dep], build_by_default: false)
  endforeach
endif

foreach name, dependency : {'cpu': bench_dep, 'gpu': gpu_bench_dep}
  if not is_disabler(dependency)
    benchmarks += executable('color-' + name, 'color' / name + '.c', dependencies: dependency,
      build_by_default: false)
    benchmarks += executable('formats-' + name, 'formats' / name + '.c', 'formats/case.c',
      dependencies: [dependency, plugin_dep], build_by_default: false)
  endif
endforeach

alias_target('benchmarks', bench_lib, benchmarks)
