kernel_sources += files('composer.c', 'cpu/plain.c', 'cpu/run.c', 'plan/canvas.c', 'plan/mask.c',
  'plan/layer.c', 'plan/outline.c', 'plan/scene.c')
kernel_avx2_sources += files('cpu/x86/avx2.c')
kernel_cuda_sources += {'blend': files('cuda/blend.cu')}
