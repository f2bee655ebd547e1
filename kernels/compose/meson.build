kernel_sources += files('composer.c', 'cpu/run.c', 'plan/canvas.c', 'plan/mask.c',
  'plan/layer.c', 'plan/outline.c', 'plan/scene.c')
kernel_step_sources += files('cpu/blend.c')
if have_cuda
  kernel_sources += files('cuda/plan.c')
endif
kernel_cuda_sources += {'blend': files('cuda/blend.cu')}
