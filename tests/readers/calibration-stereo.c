/* Stereo pairs, by what rectifying is for: a point of the scene must show in one row of both
 * pictures. tests/launch/warp-peers.py compares the framing with OpenCV's. */
#include <string.h>

#include "kernels/warp/undistort.h"
#include "tests/readers/calibration-case.h"
#include "tests/support/files.h"

/* The second camera is turned about y by atan(7/24), and then about x by as much. */
#define R_ROWS "0.96,0,0.28, 0.0784,0.96,-0.2688, -0.2688,0.28,0.9216"
#define POSE "R: [" R_ROWS "]\nT: [-1, 0.1, 0.2]\n"
#define FORTH "[0.96,0,0.28,-1, 0.0784,0.96,-0.2688,0.1, -0.2688,0.28,0.9216,0.2, 0,0,0,1]"
#define BACK "[0.96,0.0784,-0.2688,1.00592, 0,0.96,0.28,-0.152, 0.28,-0.2688,0.9216,0.12256]"
#define FIRST "K: " OTHER_K ", D: [0, 0, 0, 0, 0]"
#define SECOND "K: [" K "], D: [0, 0, 0, 0, 0]"

static const TxShape FRAME = {640, 480, 1, 1};

static gboolean load_pair(const char *text, const char *camera, TxCalibration *lens,
                          TxStereoPartner *partner, GError **error) {
  g_autoptr(TxTempFile) path = tx_temp_file_new(text, -1);
  g_auto(GStrv) warnings = NULL;
  gboolean loaded =
      tx_calibration_load(lens, partner, path, camera, TX_WARP_NONE, &warnings, error);
  g_assert_true(!loaded || !*warnings);
  return loaded;
}

/* Where a point in the camera's own coordinates shows in its rectified picture. */
static TxPoint rectified(const char *text, const char *camera, double balance, const double p[3]) {
  g_autoptr(GError) error = NULL;
  TxCalibration calibration;
  TxStereoPartner partner;
  load_pair(text, camera, &calibration, &partner, &error);
  g_assert_no_error(error);
  TxLens lens = tx_lens_stereo(&calibration, &partner, FRAME, balance);
  TxWarp warp = tx_lens_view(&lens, FRAME, (TxAim){0});
  TxMatrix to_view = tx_inverse_of(warp.camera.view_to_ray);
  TxPoint point = {p[0] / p[2], p[1] / p[2]};
  g_assert_true(tx_matrix_map_point(&to_view, &point));
  return point;
}

static void test_rows_meet(void) {
  static const char *const files[] = {
      SIZE STEREO POSE,
      "right: {" SECOND "}\nleft: {" FIRST "}\nextrinsics: {rotation: [" R_ROWS
      "], translation: [-1, 0.1, 0.2]}",
      "cam0: {" FIRST "}\ncam1: {" SECOND ", T_cn_cnm1: " FORTH "}",
      "cam1: {" SECOND ", R: [" R_ROWS "], T: [-1, 0.1, 0.2]}\ncam0: {" FIRST
      ", R: [0, 0, 0], T: [0, 0, 0]}",
      STEREO "Stereo.T_c1_c2: {rows: 3, cols: 4, data: " BACK "}",
  };
  static const double points[][3] = {{0, 0, 5}, {-3, 2, 9}, {0.5, -1, 3}};
  for (size_t i = 0; i < 2 * G_N_ELEMENTS(files); i++) {
    double balance = i % 2 ? 0.5 : -1;
    for (size_t j = 0; j < G_N_ELEMENTS(points); j++) {
      const double *p = points[j],
                   m[] = {0.96, 0, 0.28, 0.0784, 0.96, -0.2688, -0.2688, 0.28, 0.9216};
      double q[3] = {-1, 0.1, 0.2};
      for (int k = 0; k < 9; k++)
        q[k / 3] += m[k] * p[k % 3];
      TxPoint left = rectified(files[i / 2], "left", balance, p);
      TxPoint right = rectified(files[i / 2], "right", balance, q);
      g_assert_cmpfloat_with_epsilon(left.y, right.y, 1e-6);
      g_assert_cmpfloat(left.x, >, right.x);
    }
  }
}

static void test_zed(void) {
#define ZED_LENS "fx=700\nfy=700\ncx=640\ncy=360\nk1=0\n"
  TxCalibration lens;
  TxStereoPartner partner;
  g_assert_true(load_pair("[LEFT_CAM_HD]\n" ZED_LENS "[RIGHT_CAM_HD]\n" ZED_LENS
                          "[LEFT_CAM_FHD]\n" ZED_LENS
                          "[STEREO]\nBaseline=120\nTZ_HD=2\nCV_HD=0.1\nCV_FHD=0.2",
                          "right_cam_hd", &lens, &partner, NULL));
  g_assert_true(partner.is_first && partner.translation[0] == 120 && partner.translation[2] == 2);
  g_assert_cmpfloat_with_epsilon(partner.rotation.m[2], sin(0.1), 1e-12);
}

static void test_kitti(void) {
  TxCalibration lens;
  TxStereoPartner partner;
  g_assert_true(load_pair("K_02: 500 0 320 0 510 240 0 0 1\nD_02: " D_WORDS
                          "\nR_02: 0 1 0 -1 0 0 0 0 1\nT_02: 1 0 0\nR_rect_02: 0.8 -0.6 0 0.6 0.8 "
                          "0 0 0 1\nP_rect_02: 450 0 310 45 0 450 230 0.2 0 0 1 0.003",
                          "2", &lens, &partner, NULL));
  g_assert_cmpint(partner.calibration.model, ==, TX_WARP_NONE);
  g_assert_true(lens.rectification.m[1] == -0.6 && lens.projection.m[5] == 230);
}

static void test_refusals(void) {
  static const char *const cases[][2] = {
      {STEREO, "needs two cameras and the R and T"},
      {"cam1: {" FIRST "}\n" POSE, "needs two cameras"},
      {STEREO "R: [" R_ROWS "]\nT: [0, 0, 0]", "needs two cameras"},
      {STEREO "R: " OTHER_K "\nT: [1, 0, 0]", "line 5: R is not a rotation"},
      {STEREO "R: [1,0,0, 0,1,0, 0,0,-1]\nT: [1, 0, 0]", "is not a rotation"},
      {STEREO POSE "Tlr: " BACK, "a second pose"},
      {"a1: {" FIRST ", DIM: [600, 400]}\na2: {" SECOND ", DIM: [640, 480]}\n" POSE,
       "same model and image size"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    TxCalibration lens;
    TxStereoPartner partner;
    if (load_pair(cases[i][0], "1", &lens, &partner, &error) ||
        !strstr(error->message, cases[i][1]))
      g_error("expected \"%s\", but got: %s", cases[i][1], error ? error->message : "no error");
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/calibration-stereo/rows-meet", test_rows_meet);
  g_test_add_func("/calibration-stereo/zed", test_zed);
  g_test_add_func("/calibration-stereo/kitti", test_kitti);
  g_test_add_func("/calibration-stereo/refusals", test_refusals);
  return g_test_run();
}
