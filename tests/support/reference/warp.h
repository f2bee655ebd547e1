/* The warps of docs/warps.md, one point at a time, sharing no arithmetic with the kernels. */
#pragma once

#include "kernels/warp/lens.h"
#include "tests/support/reference/sample.h"

typedef struct TxWarpCase {
  TxWarpKind kind;
  TxShape input, view;
  /* A lens: a calibration, whose rectification is a rotation, or else a fisheye's `input_fov`. */
  TxCalibration calibration;
  double fold_angle; /* from tx_reference_fold_angle(); 0 if no fold is in view */
  double input_fov;
  TxAim aim;
  TxSurface surface;
  double output_fov;
  bool is_back; /* a dual fisheye is mapped by one lens, into that lens's half */
  /* A table: u and v for each pixel of the view. */
  double *positions;
  /* Of these, the matrix, the crop and the address modes lead from the output to the view. */
  TxSampleParams params;
} TxWarpCase;

/* The angle off the axis at which the radius first stops growing, or 0. NaN for a dip so short
 * that it may or may not count. */
double tx_reference_fold_angle(const TxCalibration *lens);

/* A TxReferenceMap for a TxWarpCase. */
gboolean tx_warp_case_map(const void *data, double x, double y, double *u, double *v);

/* The degrees between the forward axis and what a point of the view shows. */
double tx_warp_case_off_axis(const TxWarpCase *warp, double x, double y);

/* The parameters that go with that map in a TxSampleCheck. */
TxSampleParams tx_warp_case_check_params(const TxWarpCase *warp);

/* Without rectification, and with the camera matrix as its projection. */
TxCalibration tx_test_calibration(TxWarpKind model, int width, int height, double fx, double fy,
                                  double cx, double cy);
