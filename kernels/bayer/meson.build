kernel_sources += files('cpu/run.c', 'bayer.c')
kernel_step_sources += files('cpu/steps.c')
kernel_cuda_sources += {'bayer': files('cuda/bayer.cu')}
if have_cuda
  kernel_sources += files('cuda/plan.c')
endif
