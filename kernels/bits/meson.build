kernel_sources += files('bits.c', 'cpu.c', 'format.c', 'steps-c.c')
kernel_avx2_sources += files('steps-avx2.c')
kernel_cuda_sources += {'bits': files('bits.cu')}
if have_cuda
  kernel_sources += files('cuda-plan.c')
endif
