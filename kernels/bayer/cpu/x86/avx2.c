#include "kernels/bayer/cpu/steps-tmpl.h"

const TxBayerSteps tx_bayer_steps_avx2 = {make_tile};
