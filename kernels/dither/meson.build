kernel_sources += files('cpu/run.c', 'dither.c', 'matrix.c', 'tables.c')
kernel_step_sources += files('cpu/steps.c')
kernel_cuda_sources += {'diffuse': files('cuda/diffuse.cu'), 'ordered': files('cuda/ordered.cu')}
if have_cuda
  kernel_sources += files('cuda/plan.c')
endif
