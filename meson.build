project('texel', 'c',
  version: '0.2.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'optimization=3', 'warning_level=2'])

cc = meson.get_compiler('c')
root_inc = include_directories('.')

# Back ends agree to the byte only if no compiler fuses a multiply and an add on its own.
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', '-fno-math-errno',
  '-fno-trapping-math', '-fvisibility=hidden', '-Wno-unused-parameter', '-Wshadow',
  '-Wmissing-prototypes', '-Wvla', '-Wformat=2', language: 'c')

glib_dep = dependency('glib-2.0', version: '>= 2.64', include_type: 'system')
gmodule_dep = dependency('gmodule-no-export-2.0', include_type: 'system')
math_dep = cc.find_library('m', required: false)
kernels_only = get_option('kernels-only')
gst_deps = []
foreach name : kernels_only ? [] : ['gstreamer-1.0', 'gstreamer-base-1.0', 'gstreamer-video-1.0']
  gst_deps += dependency(name, version: '>= 1.20', include_type: 'system')
endforeach

nvcc = find_program('nvcc', required: get_option('cuda'))
have_cuda = nvcc.found()
have_avx2 = get_option('cpu-vectors') and host_machine.cpu_family() == 'x86_64'
have_neon = (get_option('cpu-vectors') and host_machine.cpu_family() == 'aarch64'
             and host_machine.endian() == 'little')

cuda_headers_dep = declare_dependency()
if have_cuda
  cuda_root = run_command('tools/cuda-root', nvcc.full_path(), check: true).stdout().strip()
  if cuda_root != '/usr'
    cuda_headers_dep = declare_dependency(compile_args: ['-isystem', cuda_root / 'include'])
  endif
  cuda_archs_run = run_command('tools/cuda-archs', nvcc.full_path(), get_option('cuda-archs'),
    check: false)
  if cuda_archs_run.returncode() != 0
    error(cuda_archs_run.stderr().strip())
  endif
  cuda_archs = cuda_archs_run.stdout().split()
endif

config = configuration_data()
config.set_quoted('TX_VERSION', meson.project_version())
config.set10('TX_HAVE_CUDA', have_cuda)
config.set10('TX_HAVE_AVX2', have_avx2)
config.set10('TX_HAVE_NEON', have_neon)

subdir('common')
subdir('kernels')

tests_option = get_option('tests').disable_auto_if(meson.is_subproject())
bench_option = get_option('bench').disable_auto_if(meson.is_subproject())
if not kernels_only
  subdir('gst')
  if tests_option.allowed() or get_option('wheel')
    subdir('gst/python')
  endif
  if tests_option.allowed()
    subdir('docs/examples')
  endif
endif
if tests_option.allowed() or bench_option.allowed()
  subdir('tests')
endif

configure_file(output: 'config.h', configuration: config)

summary('CUDA', have_cuda ? 'sm_' + ', sm_'.join(cuda_archs)
                          : 'no (nvcc not found or disabled): CPU only', section: 'Back ends')
if have_cuda
  summary('CUDA optimized', get_option('cuda-optimize'), bool_yn: true, section: 'Back ends')
endif
summary('AVX2 and AVX-512', have_avx2, bool_yn: true, section: 'Back ends')
summary('NEON', have_neon, bool_yn: true, section: 'Back ends')
