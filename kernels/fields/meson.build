kernel_sources += files('cpu/run.c', 'fields.c')
kernel_step_sources += files('cpu/steps.c')
kernel_cuda_sources += {'fields': files('cuda/fields.cu')}
if have_cuda
  kernel_sources += files('cuda/plan.c')
endif
