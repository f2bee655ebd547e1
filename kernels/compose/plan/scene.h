/* Cuts a canvas into pieces by the layers that show in each, so that the work follows what is seen.
 */
#pragma once

#include "kernels/compose/plan/layer.h"

#define TX_MAX_LAYERS 1024

/* Others may read the fields. The pieces and the tiles cover the canvas once. */
typedef struct TxScene {
  GArray *plain;   /* TxScenePiece: each has one entry, whose lone item gives the output as it is */
  GArray *tiles;   /* TxScenePiece: all the rest, for a TxBlendJob */
  GArray *entries; /* TxLayerEntry */
  GArray *uses;    /* TxLayerUse, for each layer */

  GArray *serials; /* of the canvas and the layers that it was planned for */
} TxScene;

typedef struct TxLayerUse {
  bool shows, blends;
} TxLayerUse;

void tx_scene_init(TxScene *scene);
void tx_scene_clear(TxScene *scene);

/* The layers are prepared for the canvas, and listed from the bottom up. This does nothing if all
 * are as they were the last time, and fails only for too many. */
gboolean tx_scene_plan(TxScene *scene, const TxCanvas *canvas, TxLayer *const *layers, int n_layers,
                       GError **error);

/* If not, the layer is never read, and need not be bound. */
static inline bool tx_scene_shows(const TxScene *scene, int layer) {
  return g_array_index(scene->uses, TxLayerUse, layer).shows;
}

static inline bool tx_scene_blends(const TxScene *scene, int layer) {
  return g_array_index(scene->uses, TxLayerUse, layer).blends;
}
