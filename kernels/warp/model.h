/* A warp as an object: all that is known of a lens, a projection or a map before any frame is.
 *
 *   corrected picture --warp--> picture (the input, as far as its crop meta leaves it)
 *
 * A model is counted by reference and never changes. Resolving it for one picture and one set of
 * controls gives a TxResolvedWarp, which holds the TxWarp that kernels read, and answers for points
 * and boxes. Any thread may use either at any time.
 *
 * calibrated.h, projection.h and map.h make models. */
#pragma once

#include "kernels/warp/lens.h"

typedef struct TxWarpModel TxWarpModel;

/* What may change from frame to frame. Each kind of model reads those that concern it. */
typedef struct TxWarpControls {
  double balance;   /* as in tx_lens_calibrated() */
  double input_fov; /* as in tx_lens_fisheye() */
  TxAim aim;
  TxSurface surface;
  double output_fov;  /* as in tx_lens_panorama() */
  double blend_width; /* degrees, of a dual fisheye's seam; negative: half of the overlap */
} TxWarpControls;

typedef struct TxWarpRequest {
  TxShape picture, corrected;
  TxWarpControls controls;
} TxWarpRequest;

/* All zero stands for no warp. */
typedef struct TxResolvedWarp {
  TxWarpModel *model;
  TxWarp warp;
  TxMatrix framing;   /* as tx_lens_framing() gives it; all zero for a map or a panorama */
  double blend_width; /* radians over which the lenses of a dual fisheye are cross-faded */
  void *memo; /* what was costly to work out, for the next resolve: a g_atomic_rc_box, or NULL */
} TxResolvedWarp;

TxWarpModel *tx_warp_model_ref(TxWarpModel *model);
void tx_warp_model_unref(TxWarpModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TxWarpModel, tx_warp_model_unref)

/* The corrected picture's shape for a picture of this one. In these two `model` may be NULL. */
TxShape tx_warp_corrected_shape(const TxWarpModel *model, TxShape picture);

/* Whether that shape is only a default, so that a request may name any other. */
bool tx_warp_has_free_shape(const TxWarpModel *model, const TxWarpControls *controls);

/* `previous` is an earlier result or NULL, and only saves work and repeated warnings: with the same
 * model and picture, a lens is not fitted again, nor a table made again. Strings for the user are
 * added to `warnings`, which must free them. A failure leaves `resolved` all zero. */
gboolean tx_warp_resolve(TxResolvedWarp *resolved, TxWarpModel *model, const TxWarpRequest *request,
                         const TxResolvedWarp *previous, GPtrArray *warnings, GError **error);

/* The copy has references of its own. Clearing releases them, and leaves all zero. */
TxResolvedWarp tx_resolved_warp_copy(const TxResolvedWarp *resolved);
void tx_resolved_warp_clear(TxResolvedWarp *resolved);

/* For a camera: makes `frame`, which may reach past the corrected picture, the corrected picture.
 */
void tx_resolved_warp_reframe(TxResolvedWarp *resolved, TxRect frame);

/* For TX_WARP_TABLE, rows of TxTableEntry without padding; else NULL. It lives as long as
 * `resolved`, and is the same object for as long as its content is. */
GBytes *tx_resolved_warp_table(const TxResolvedWarp *resolved);

/* That table as a plane, for a copy of its bytes at `address`. */
TxPlane tx_warp_table_plane(const TxWarp *warp, const void *address);

/* From the corrected picture to the picture. False if the point has no source. */
bool tx_resolved_warp_point(const TxResolvedWarp *resolved, TxPoint *point);

/* The other way, for a box: the bounding box of where it shows. False if it does not. */
bool tx_resolved_warp_box(const TxResolvedWarp *resolved, TxBox *box);

/* For the kinds of model */

/* Sets the warp and the framing of a camera with this lens. */
void tx_resolved_warp_aim(TxResolvedWarp *resolved, const TxLens *lens,
                          const TxWarpRequest *request);

/* Each stands behind the function above of the like name. Only `resolve` is required. */
typedef struct TxWarpOps {
  /* Default: the picture's shape, which is not free. */
  TxShape (*corrected_shape)(const TxWarpModel *model, TxShape picture);
  bool (*has_free_shape)(const TxWarpControls *controls);

  /* Sets `resolved->warp`, and perhaps `resolved->memo` to a new reference, unless it fails. `memo`
   * is that of an earlier result of this model, or NULL. */
  gboolean (*resolve)(const TxWarpModel *model, const TxWarpRequest *request, void *memo,
                      TxResolvedWarp *resolved, GPtrArray *warnings, GError **error);

  /* Default: the TxWarp is a camera, which has no table. */
  GBytes *(*table)(const TxResolvedWarp *resolved);
  bool (*point)(const TxResolvedWarp *resolved, TxPoint *point);
  bool (*box)(const TxResolvedWarp *resolved, TxBox *box);

  /* These release what a model or a memo points to. */
  GDestroyNotify clear_model, clear_memo;
} TxWarpOps;

/* The first member of each kind's own struct, which is allocated with g_atomic_rc_box_new(). */
struct TxWarpModel {
  const TxWarpOps *ops;
};
