/* The inner loops of the CPU back end, one table for each instruction set. */
#pragma once

#include "common/cpu.h"
#include "kernels/dither/job.h"

enum {
  TX_BAND_ROWS = 64,
  TX_TILE_STEPS = 64,
  TX_ROWS_ABOVE = 2,   /* whose errors reach a pixel */
  TX_STEPS_BEHIND = 4, /* the same */
};

/* A slanted piece of one channel of a band: at step s, row r is at pixel s - TX_ROW_LAG * r. */
typedef struct TxDiffusionTile {
  TxTone tones[TX_TILE_STEPS][TX_BAND_ROWS];
  uint8_t codes[TX_TILE_STEPS][TX_BAND_ROWS];
} TxDiffusionTile;

/* Its errors, after those of the steps before it and the rows above it. */
typedef TxTone TxTileErrors[TX_STEPS_BEHIND + TX_TILE_STEPS][TX_ROWS_ABOVE + TX_BAND_ROWS];

typedef struct TxDitherSteps {
  void (*screen_row)(const TxDitherJob *job, const TxDitherPlane *plane, int y);
  /* Corrects the tile's tones by the errors around them, and gives its codes and its own errors. */
  void (*diffuse)(const TxDitherJob *job, TxDiffusionTile *tile, TxTileErrors errors);
} TxDitherSteps;

TX_CPU_DECLARE(const TxDitherSteps, tx_dither_steps);
