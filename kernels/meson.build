kernel_sources = files('probe.c', 'program.c')
# Compiled for each instruction set (common/cpu.h):
kernel_step_sources = []   # plain C among them
kernel_vector_sources = [] # all with vectors
kernel_vbmi_sources = []   # those, and AVX-512 with VBMI
kernel_avx512_sources = [] # AVX-512 alone
kernel_lane_sources = []   # all with vectors but AVX-512
# Name -> .cu file. Each becomes a fatbin, embedded as the array tx_<name>_fatbin.
kernel_cuda_sources = {'probe': files('probe.cu')}

subdir('text')
subdir('geometry')
subdir('warp')
subdir('color')
subdir('sample')
subdir('recode')
subdir('compose')
subdir('tensor')
subdir('bits')
subdir('dither')
subdir('fields')
subdir('bayer')

if have_cuda
  nvcc_args = ['-fatbin', '-std=c++17', '--fmad=false', '-Xfatbin=-compress-all',
               '-I' + meson.project_source_root()]
  if get_option('werror')
    nvcc_args += ['-Werror', 'all-warnings']
  endif
  if not get_option('cuda-optimize')
    nvcc_args += run_command(nvcc, '--help', check: true).stdout().contains('-Ofc') ? '-Ofc=max' : []
  endif
  foreach arch : cuda_archs
    nvcc_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(arch)
  endforeach
  # The lowest PTX serves every GPU that has no machine code. The highest serves later ones better.
  ptx_args = []
  foreach arch : cuda_archs
    if arch in [cuda_archs[0], cuda_archs[-1]]
      ptx_args += '-gencode=arch=compute_@0@,code=compute_@0@'.format(arch)
    endif
  endforeach

  # Name, source and PTX. The probe without PTX tells whether a GPU has machine code.
  fatbins = [['machine_probe', files('probe.cu'), []]]
  fatbin_list = []
  foreach name, source : kernel_cuda_sources
    fatbins += [[name, source, ptx_args]]
    fatbin_list += 'X(tx_@0@_fatbin)'.format(name)
  endforeach
  configure_file(output: 'fatbins.h', configuration: {'TX_FATBINS(X)': ' '.join(fatbin_list)})

  foreach entry : fatbins
    name = entry[0]
    fatbin = custom_target(input: entry[1], output: name + '.fatbin', depfile: name + '.d',
      command: [nvcc, nvcc_args, entry[2], '-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@'])
    kernel_sources += custom_target(input: fatbin, output: name + '-fatbin.c', capture: true,
      command: [find_program('../tools/embed-fatbin'), '@INPUT@', 'tx_@0@_fatbin'.format(name)])
  endforeach
endif

# Name -> the bytes of a vector, and compiler arguments.
instruction_sets = {}
if have_avx2
  avx2_args = ['-mavx2', '-mfma']
  avx512_args = avx2_args + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl',
                             '-mprefer-vector-width=512']
  instruction_sets = {
    'avx2': [32, avx2_args],
    'avx512': [64, avx512_args],
    'vbmi': [64, avx512_args + ['-mavx512vbmi', '-mgfni', '-DTX_CPU_HAS_VBMI']],
  }
elif have_neon
  instruction_sets = {'neon': [16, []]}
endif
kernel_libs = []
foreach name, set : instruction_sets
  kernel_libs += static_library('texel-' + name,
    name == 'vbmi' ? [] : kernel_vector_sources + kernel_step_sources, kernel_vbmi_sources,
    name == 'avx512' ? kernel_avx512_sources : [], set[0] < 64 ? kernel_lane_sources : [],
    c_args: ['-DTX_CPU_SET=' + name, '-DTX_VECTOR_BYTES=@0@'.format(set[0]), set[1]],
    dependencies: common_dep, pic: true)
endforeach
kernels_lib = static_library('texel-kernels', kernel_sources, kernel_step_sources,
  link_whole: kernel_libs, dependencies: common_dep, pic: true)
kernels_dep = declare_dependency(link_with: kernels_lib, dependencies: common_dep)
