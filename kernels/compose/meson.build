kernel_sources += files('composer.c', 'cpu/run.c', 'plan/canvas.c', 'plan/mask.c',
  'plan/layer.c', 'plan/outline.c', 'plan/scene.c')
kernel_step_sources += files('cpu/blend.c')
kernel_cuda_sources += {'blend': files('cuda/blend.cu')}
