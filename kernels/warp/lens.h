/* Turns a camera's description and a direction of view into a TxWarp. docs/warps.md has the
 * models. */
#pragma once

#include "kernels/warp/calibration.h"

/* How frames of one size show the world. */
typedef struct TxLens {
  TxWarp warp;     /* whose corrected picture is the plane z = 1, straight ahead */
  TxMatrix window; /* from the pixels of the lens's own framing, if it has one, to that plane */
} TxLens;

/* In degrees. The camera turns right, then up, then clockwise about its axis. */
typedef struct TxAim {
  double yaw, pitch, roll;
  double fov; /* across the corrected picture, below 180; 0: the lens's own framing, or else 90 */
} TxAim;

/* A negative `balance` keeps the calibration's projection. Otherwise the lens's own framing goes
 * from the largest without a border, at 0, to the smallest with the whole frame in it, at 1. */
TxLens tx_lens_calibrated(const TxCalibration *calibration, TxShape frame, double balance);

/* That framing, as a `window`, for lenses that have the same one and are to keep it in common. It
 * is zoomed and shifted, so its pixels keep their shape. */
#define TX_MAX_BALANCED_LENSES 2
TxMatrix tx_lens_balance(const TxLens *lenses, int count, TxShape frame, double balance);

TxLens tx_lens_equirect(TxShape frame);

/* Equidistant and centred, with `degrees` across the frame's width. */
TxLens tx_lens_fisheye(TxShape frame, double degrees);

/* Two of those side by side, with `degrees` across each half. The right one looks forward. */
TxLens tx_lens_dual_fisheye(TxShape frame, double degrees);

/* Makes a dual fisheye's warp that of its front lens, 0, or of its back one, 1, whichever way a ray
 * points, and makes `picture` that lens's half. */
void tx_lens_single_out(TxWarp *warp, TxRect *picture, int lens);

/* Cheap enough for every frame. A lens's own framing has the shape of its frames. */
TxWarp tx_lens_view(const TxLens *lens, TxShape corrected, TxAim aim);

/* The same onto a surface that is not flat, with `degrees` across it in place of the aim's. 0
 * stands for 360 around an equirectangular or a cylindrical one, and for 180 across the others. */
TxWarp tx_lens_panorama(const TxLens *lens, TxShape corrected, TxAim aim, TxSurface surface,
                        double degrees);

/* From the flat view's pixels to the plane z = 1 of the camera as it is aimed. */
TxMatrix tx_lens_framing(const TxLens *lens, TxShape corrected, TxAim aim);
