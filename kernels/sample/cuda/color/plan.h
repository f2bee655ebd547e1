/* Chooses the kernels for items with colour stages. */
#pragma once

#include "kernels/sample/cuda/plan/blocks.h"

/* Suits every staged item that is alone, and no other. */
TxBlockPlanner tx_plan_staged;

/* Takes any item by its definition, in the tiles of tx_plan_column_tiles(). */
extern const TxCudaFunction tx_any_item;

/* Where any of the items is staged or panoramic, puts the twin that takes those in place of the
 * launch's function, which is tx_layers or tx_tensor_any. */
void tx_allow_stages(TxCudaLaunch *launch, const TxOutput *output, const TxSampleItem *items,
                     int n_items);
