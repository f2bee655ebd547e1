kernel_sources += files('cpu/plain.c', 'cpu/run.c', 'bayer.c')
kernel_avx2_sources += files('cpu/x86/avx2.c')
kernel_cuda_sources += {'bayer': files('cuda/bayer.cu')}
if have_cuda
  kernel_sources += files('cuda/plan.c')
endif
