kernel_sources += files('cpu/run.c', 'recode.c')
kernel_step_sources += files('cpu/rows.c')
kernel_cuda_sources += {'recode': files('cuda/recode.cu')}
if have_cuda
  kernel_sources += files('cuda/plan.c')
endif
