/* Draws a scene. Its plain pieces go to the sampler as items that lie apart, and the rest to one
 * job that blends. Each sample of the output is written once, with the same bytes on every back
 * end, with the exceptions of sample.h. */
#pragma once

#include "common/device/device.h"
#include "kernels/compose/plan/scene.h"

/* What that needs on one device. For one thread at a time. */
typedef struct TxComposer TxComposer;

/* A scene, and what it was planned from. The layers that show are bound. */
typedef struct TxComposition {
  const TxScene *scene;
  const TxCanvas *canvas;
  TxLayer *const *layers;
  const TxPlane *out; /* on the terms of tx_output_bind() */
} TxComposition;

TxComposer *tx_composer_new(TxDevice *device);

/* Waits for its jobs. */
void tx_composer_free(TxComposer *composer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TxComposer, tx_composer_free)

/* Nothing of the composition but the frames and the tables is needed once this returns. */
gboolean tx_composer_launch(TxComposer *composer, TxStream *stream, const TxComposition *what,
                            TxCpuTerms terms, GError **error);

/* Which kernels or routes the latest launch took, for g_free(). */
char *tx_composer_describe(const TxComposer *composer);
