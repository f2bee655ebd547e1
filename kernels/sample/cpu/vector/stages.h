/* The step `pass_stages` of steps-tmpl.h, in vectors. */
#pragma once

#include "common/cpu.h"
#include "kernels/color/stages.h"

void TX_CPU_OWN(tx_pass_stage_rows)(const TxStages *stages, float *const rgb[3], int n);
