kernel_sources += files(
  'batch.c',
  'cpu/plain.c',
  'cpu/repack/plain.c',
  'cpu/repack/program.c',
  'cpu/repack/recipe.c',
  'cpu/repack/windows.c',
  'cpu/run.c',
  'cpu/scratch.c',
  'cpu/tiling.c',
  'plan/alpha.c',
  'plan/bins.c',
  'plan/field.c',
  'plan/format-planes.c',
  'plan/item.c',
  'plan/map.c',
  'plan/mix.c',
  'plan/output.c',
  'plan/staging.c',
  'sample.c',
)
kernel_vector_sources += files('cpu/vector/routes.c', 'cpu/vector/repack-mix.c', 'cpu/vector/stages.c')
kernel_avx512_sources += files('cpu/slide/avx512.c', 'cpu/avx512/sweep.c')
kernel_lane_sources += files('cpu/slide/lanes.c')
kernel_vbmi_sources += files('cpu/vector/picker.c', 'cpu/vector/repack.c')

if have_cuda
  kernel_sources += files('cuda/color/plan.c',
    'cuda/plan/columns.c', 'cuda/plan/families.c', 'cuda/plan/lattice.c',
    'cuda/plan/plan.c', 'cuda/plan/reduce.c', 'cuda/plan/separable.c', 'cuda/plan/windowed.c',
    'cuda/tensor/plan.c', 'cuda/tensor/shorten.c', 'cuda/wall/plan.c')
endif
foreach path : ['color/staged-any', 'color/staged-convert', 'color/staged-lattice',
  'color/staged-wide', 'color/weighted-linear', 'convert/convert', 'convert/lattice',
  'convert/windowed', 'direct/direct', 'direct/weighted', 'layers',
  'panorama', 'tensor/any', 'tensor/resize', 'upright', 'wall/wall', 'wide/enlarge',
  'wide/pooled', 'wide/reduce', 'wide/separable', 'wide/wide']
  kernel_cuda_sources += {path.split('/')[-1].underscorify(): files('cuda' / path + '.cu')}
endforeach
