/* The mixers of repacking, in vectors. */
#pragma once

#include "common/cpu.h"
#include "kernels/sample/cpu/repack/program.h"

/* Writes the mixer's row. False, with nothing done, if it is too short or of a rare kind. */
typedef bool TxMixRowFunc(const TxMixer *mixer, uint8_t *to);
TX_CPU_DECLARE(TxMixRowFunc, tx_mix_row);
