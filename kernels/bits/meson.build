kernel_sources += files('bits.c', 'cpu/run.c', 'format.c', 'cpu/plain.c')
kernel_vbmi_sources += files('cpu/vector.c')
kernel_cuda_sources += {'bits': files('cuda/bits.cu')}
if have_cuda
  kernel_sources += files('cuda/plan.c')
endif
