/* Calibration files in the forms that people have. tests/launch/warp-peers.py adds those that
 * OpenCV writes. */
#include <string.h>

#include "kernels/warp/calibration.h"
#include "tests/readers/calibration-case.h"

#define OPENCV_YAML                                                                                \
  "%YAML:1.0\n---\ntime: \"Zoë\\'s rig\" # 25 °C\n" SIZE                                           \
  "camera_matrix: !!opencv-matrix\n   rows: 3\n   cols: 3\n   dt: d\n   data: [ " K " ]\n"         \
  "distortion_coefficients: !!opencv-matrix\n   rows: 5\n   cols: 1\n   dt: d\n   data:[" D5 "]\n"
#define OPENCV_XML                                                                                 \
  "<?xml version=\"1.0\"?>\n<opencv_storage>\n<!-- 25 °C -->\n"                                   \
  "<cameraResolution>\n  640 480</cameraResolution>\n"                                             \
  "<cameraMatrix type_id=\"opencv-matrix\"><rows>3</rows><cols>3</cols><dt>d</dt>\n<data>" K_WORDS \
  "</data></cameraMatrix>\n<dist_coeffs>" D_WORDS "</dist_coeffs></opencv_storage>\n"
#define JSON                                                                                       \
  "{\n\t// 25 °C\n\t\"note\": \"\\ud83d\\udcf7 C:\\\\users\",\n\t\"mtx\":" K_ROWS                  \
  ",\n\t\"dist\":[[" D5 "]],\n\t\"image_size\": {\"width\": 640, \"height\": 480}\n}\n"

static void test_pinholes(void) {
  static const Case cases[] = {
      {.text = OPENCV_YAML},
      {.text = OPENCV_XML},
      {.text = JSON},
      {.text = "<r><K><_>500 0 320.5</_><_>0 510 240</_><_>0 0 1</_></K><D>" D_WORDS "</D>"
               "<image_Width>640</image_Width><image_Height>480</image_Height></r>"},
      {.text = SIZE "camera_matrix:\n- - 500\n  - 0\n  - 320.5\n- [0, 510, 240]\n- [0, 0, 1]\n"
                    "dist_coeff: !!python/tuple\n- [" D5 "]\nk1: 7\nP2: 3\n",
       .warning = "k1 is not applied"},
      {.text = "height: 480\nwidth: 640\ncamera_model: plumb_bob\nd: [" D4 "]\nk: [" K "]\n"
               "roi: {width: 0, height: 0}\n---\n"},
      {.text =
           "cam0:\n  camera_model: pinhole\n  distortion_model: radtan\n  distortion_coeffs: [" D4
           "]\n  intrinsics: [500, 510, 320.5, 240]\n  resolution: [640, 480]\n"},
      {.text = "model: Webcam 3000\nresolution: 640x480\nboard: {width: 9, height: 6}\n" PLAIN},
      {.text = SIZE PLAIN "R: [0,1,0, -1,0,0, 0,0,1]\nP: [1,2,3,4, 5,6,7,8, 9,1,2,3]\n"},
      {.text = SIZE PLAIN "projection_matrix: [0,0,0,0, 0,0,0,0, 0,0,0,0]\n"},
      {.text = SIZE "K: [" K "]\nD: [" D4 "]\n", .model = TX_WARP_PINHOLE},
      {.text = SIZE "K: [" K "]\nD: [" D4 "]\nfisheye_model: 0\n"},
      {.text = SIZE "intrinsics:\n  K: {rows: 3, data: [" K "]}\n  D: {data: [" D5 "]}\n"},
      {.text = SIZE STEREO, .camera = "2"},
      {.text = "LEFT.K: " OTHER_K "\nLEFT.width: 9\nRIGHT.K: [" K "]\nRIGHT.D: [" D5 "]\n"
               "RIGHT.width: 640\nRIGHT.height: 480\n",
       .camera = "Right"},
      {.text = SIZE "mtxR: " OTHER_K "\nmtxL: [" K "]\ndistL: [" D5 "]\n", .camera = "left"},
      {.text = "cam0: {K: " OTHER_K ", resolution: &a [640, 480]}\n"
               "cam1: {K: [" K "], D: [" D5 "], resolution: *a}\n",
       .camera = "cam1"},
      {.text = SIZE "cameras:\n- {K: " OTHER_K "}\n- {K: [" K "], D: [" D5 "]}\n", .camera = "1"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_reads(cases[i], -1, usual(TX_WARP_PINHOLE));
}

static void test_fisheyes(void) {
  static const Case cases[] = {
      {.text =
           SIZE "K: [" K "]\nD: [" D4 "]\ncamera_model: pinhole\ndistortion_model: equidistant"},
      {.text = SIZE "K: [" K "]\nD: [" D4 "]\nfisheye_model: 1\n"},
      {.text = SIZE PLAIN "distortion_model: Fisheye\n"},
      {.text =
           "{\"DIM\": [640, 480], \"K\": " K_ROWS ", \"D\": [[-0.25], [0.125], [1e-3], [-2e-3]]}",
       .model = TX_WARP_FISHEYE},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_reads(cases[i], -1, usual(TX_WARP_FISHEYE));
}

static void test_views(void) {
  TxCalibration expected = usual(TX_WARP_PINHOLE);
  expected.width = expected.height = 0;
  assert_reads((Case){.text = STEREO "R: [0,1,0, -1,0,0, 0,0,1]\n", .camera = "2"}, -1, expected);

  expected.rectification = tx_matrix_affine(0.8, -0.6, 0, 0.6, 0.8, 0);
  expected.projection = tx_matrix_affine(450, 0, 310, 0, 450, 230);
#define R "[0.8, -0.6, 0, 0.6, 0.8, 0, 0, 0, 1]\n"
#define P "[450, 0, 310, -54, 0, 450, 230, 0, 0, 0, 1, 0]\n"
  assert_reads((Case){.text = STEREO "R: " OTHER_K "\nR2: " R "P2: " P, .camera = "2"}, -1,
               expected);
  assert_reads((Case){.text = PLAIN "rectification_matrix: " R "projection_matrix:\n  data: " P},
               -1, expected);
}

static void test_merge_keys(void) {
#define COMMON "common: &c {distortion_model: equidistant, resolution: [640, 480]}\n"
#define OWN "K: [" K "], D: [" D4 "]"
  static const Case cases[] = {
      {.text = COMMON "cam0: {camera_model: pinhole, <<: *c, " OWN "}"},
      {.text = "c: &c {distortion_model: radtan, DIM: [640, 480]}\n"
               "a: {distortion_model: fisheye, <<: *c, " OWN "}"},
      {.text =
           COMMON "b: &b {distortion_model: radtan, D: [" D4 "]}\na: {<<: [*c, *b], K: [" K "]}"},
      {.text = COMMON "b: &b {<<: *c, D: [0, 0, 0, 0]}\na: {<<: *b, " OWN "}"},
      {.text = "- &c {fisheye: true}\n- {<<: [*c, {DIM: [640, 480]}], " OWN "}"},
      {.text = "a: {<<: &c {fisheye: true}}\nb: {<<: *c, DIM: [640, 480], " OWN "}"},
      {.text = COMMON "x: &K {rows: 3, cols: 3, data: [" K "]}\n<<: *c\ncamera_matrix: *K\n"
                      "D: [" D4 "]\n\"<<\": a word"},
      {.text = COMMON "a: &a {<<: *c, K: " OTHER_K ", D: [" D4 "]}\nb: {<<: *a, K: [" K "]}",
       .camera = "b"},
      {.text = COMMON "a: &a {<<: *c, " OWN "}\nb: *a\nc: {<<: *a, rostopic: /c}"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_reads(cases[i], -1, usual(TX_WARP_FISHEYE));
  assert_refused((Case){.text = PLAIN "<<: *nothing"}, "line 3: << names no mapping");
  assert_refused((Case){.text = COMMON "a: &a {<<: *c, " OWN "}\nb: {<<: *a, D: [0, 0, 0, 0]}"},
                 "several cameras");
  assert_refused((Case){.text = PLAIN "a: &a {b: 1, c: {d: *a}}"}, "limit of 64");

  g_autoptr(GString) bomb = g_string_new(PLAIN "a0: &a0 {b: 1}\n");
  for (int i = 0; i < 50; i++)
    g_string_append_printf(bomb, "a%d: &a%d {b: *a%d, c: {<<: *a%d}}\n", i + 1, i + 1, i, i);
  assert_refused((Case){.text = bomb->str}, "limit of 100000 keys");
}

static void test_sizes(void) {
  static const char *const sizes[] = {"cameraRes: [640, 480]",
                                      "image_shape: [480, 640, 3]",
                                      "w: 640\nh: 480",
                                      "image_size: {w: 640, h: 480}",
                                      "size: 0.025\nres: 640x480",
                                      "size: [9, 6]\nshape: [480, 640]",
                                      "calib_dimension: {w: 640, h: 480}",
                                      "dims: [600, 450]\nDIM: [640, 480]"};
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_autofree char *text = g_strconcat(PLAIN, sizes[i], NULL);
    assert_reads((Case){.text = text}, -1, usual(TX_WARP_PINHOLE));
  }
  TxCalibration lens = usual(TX_WARP_PINHOLE);
  lens.width = lens.height = 0;
  assert_reads((Case){.text = PLAIN "size: {width: 9, height: 6}\nroi: {width: 0, height: 0}"}, -1,
               lens);
  lens.width = 1280;
  lens.height = 960;
  assert_reads((Case){.text = PLAIN "DIM: [1280, 960]", .warning = "far from that of the size"}, -1,
               lens);
  assert_refused((Case){.text = PLAIN "width: 3\nheight: 3"},
                 "line 1: K has its centre (320.5, 240) outside the size of 3x3 on line 3");
  assert_refused((Case){.text = PLAIN "DIM: [640, 200]"}, "outside the size");
}

#define ROI(x, y, width, height)                                                                   \
  "roi: {x_offset: " #x ", y_offset: " #y ", width: " #width ", height: " #height "}\n"
#define BINNING(x, y) "binning_x: " #x "\nbinning_y: " #y "\n"

/* The values are fx, fy, cx and cy in the stream, with pixel centres on whole numbers. */
static void test_streams(void) {
  static const struct {
    const char *text;
    int width, height;
    double expected[4];
    const char *misfit;
  } cases[] = {
      {SIZE PLAIN ROI(160, 100, 320, 240), 320, 240, {500, 510, 160.5, 140}, NULL},
      {PLAIN ROI(160, 100, 320, 240), 320, 240, {500, 510, 160.5, 140}, NULL},
      {SIZE PLAIN ROI(160, 100, 320, 240) BINNING(2, 2), 160, 120, {250, 255, 80, 69.75}, NULL},
      {SIZE PLAIN ROI(160, 100, 321, 240) BINNING(2, 1), 160, 240, {250, 510, 80, 140}, NULL},
      {SIZE PLAIN ROI(0, 60, 640, 360), 320, 180, {250, 255, 160, 89.75}, NULL},
      {SIZE PLAIN ROI(0, 0, 0, 0) BINNING(1, 2), 640, 240, {500, 255, 320.5, 119.75}, NULL},
      {SIZE PLAIN ROI(0, 0, 640, 480) BINNING(2, 1), 640, 480, {500, 510, 320.5, 240}, NULL},
      {SIZE PLAIN ROI(160, 100, 320, 240),
       640,
       480,
       {500, 510, 320.5, 240},
       "roi of 320x240 is not"},
      {SIZE PLAIN ROI(0, 60, 640, 360), 320, 240, {250, 255, 160, 119.75}, "roi of 640x360 is not"},
      {SIZE PLAIN ROI(160, 100, 320, 240), 320, 120, {500, 255, 160.5, 69.75}, "is for 320x240"},
      {PLAIN, 640, 480, {500, 510, 320.5, 240}, NULL},
      {PLAIN, 660, 450, {500, 510, 320.5, 240}, NULL},
      {PLAIN, 800, 600, {500, 510, 320.5, 240}, "suggests about 642x481, not the stream's 800x600"},
      {PLAIN, 720, 540, {500, 510, 320.5, 240}, "no image size"},
      {PLAIN, 640, 400, {500, 510, 320.5, 240}, "no image size"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    TxCalibration calibration;
    g_autoptr(GError) error = NULL;
    g_test_message("case %zu", i);
    g_assert_true(load((Case){.text = cases[i].text}, -1, &calibration, &error));
    TxShape frame = {cases[i].width, cases[i].height, 1, 1};
    TxLens lens = tx_lens_calibrated(&calibration, frame, -1);
    const double *in = lens.warp.camera.to_pixels, *out = lens.window.m;
    const double input[] = {in[0], in[4], in[2] - 0.5, in[5] - 0.5};
    const double view[] = {1 / out[0], 1 / out[4], -out[2] / out[0] - 0.5, -out[5] / out[4] - 0.5};
    for (int j = 0; j < 4; j++) {
      g_assert_cmpfloat_with_epsilon(input[j], cases[i].expected[j], 1e-9);
      g_assert_cmpfloat_with_epsilon(view[j], cases[i].expected[j], 1e-9);
    }
    g_autofree char *misfit = tx_calibration_misfit(&calibration, frame);
    if (cases[i].misfit)
      g_assert_true(misfit && strstr(misfit, cases[i].misfit));
    else
      g_assert_cmpstr(misfit, ==, NULL);
  }
}

#define IDENTITY "[1, 0, 0, 0, 1, 0, 0, 0, 1]\n"

static void test_unused_keys(void) {
  static const char *const cases[][2] = {
      {"R: " R, "line 5: R has no projection beside it, so the picture is not rectified; save R1"},
      {"R1: " R "P1: " P, "P1 is not read as this camera's"},
      {"proj_mat: " P, "proj_mat is not read as this camera's"},
      {ROI(400, 0, 320, 240), "roi is not applied: 320x240 at (400, 0) reaches outside"},
      {ROI(8, 8, 0, 0), "lacks a width"},
      {ROI(-8, 0, 320, 240), "no rectangle of whole pixels"},
      {"roi: [12, 20, 600, 440]", "use the crop properties"},
      {"binning_x: 1.5", "binning_x is not applied"},
      {"newCameraMatrix: " OTHER_K, "name it projection_matrix"},
      {"k4: 0.3\nk5: 0.2", "k4 is not applied"},
      {"tangential_distortion: [0.01, 0.02]", "into one list"},
      {"skew: 0.8", "skew is not applied"},
      {"xi: {rows: 1, cols: 1, dt: d, data: [1.2]}", "omnidirectional"},
      {"crop_left: 8", "crop_left is not applied"},
      {"crop: {x: 0, y: 60}", "crop is not applied"},
      {"flip_horizontal: true", "video-direction"},
      {"rotation: 180", "video-direction"},
      {"model: inverse_brown_conrady", "names an unknown model"},

      {"R: " IDENTITY "P: [" K "]\n" BINNING(0, 0) ROI(0, 0, 0, 0), NULL},
      {"R: " R "t: [1, 2, 3]", NULL},
      {"rvecs: [[1, 2, 3]]\ntvecs: [[4, 5, 6]]\nextrinsic_parameters: [1, 2, 3, 4, 5, 6]\n"
       "board_width: 9\nflags: 0\nviews:\n- {R: " R " , T: [1, 2, 3], P: " P " }",
       NULL},
      {"k1: -0.25\np2: -0.002\nk4: 0\nskew: 0.\nxi: {rows: 1, cols: 1, dt: d, data: [0]}", NULL},
      {"flip: false\nrotate: none\nrotation: [0, 0, 1]\ncrop: {enabled: no, x: 8}", NULL},
      {"new_camera_matrix: [" K "]\nroi: [0, 0, 639, 479]\nother: {flip: true}", NULL},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = g_strconcat(SIZE PLAIN, cases[i][0], NULL);
    assert_reads((Case){.text = text, .warning = cases[i][1]}, -1, usual(TX_WARP_PINHOLE));
  }

  static const Case others[] = {
      {SIZE STEREO "R: " R "T: [-0.1, 0, 0]", "2", .warning = "line 8: T places the cameras"},
      {SIZE "cam0: {K: [" K "], D: [" D5 "]}\ncam1: {K: " OTHER_K ", T_cn_cnm1: " P " }", "cam0",
       .warning = "not rectified"},
      {SIZE "rig: {K_left: [" K "], D_left: [" D5 "], R_left: " R " }", .warning = "not rectified"},
      {SIZE STEREO "R: " R "T: [-0.1, 0, 0]\nR2: " IDENTITY "P2: [" K "]", .camera = "2"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
    assert_reads(others[i], -1, usual(TX_WARP_PINHOLE));

  TxCalibration lens = usual(TX_WARP_PINHOLE);
  lens.rectification = tx_matrix_affine(0.8, -0.6, 0, 0.6, 0.8, 0);
  assert_reads(
      (Case){SIZE PLAIN "rectification_matrix: " R, .warning = "turned, but not rectified"}, -1,
      lens);
  lens = usual(TX_WARP_PINHOLE);
  lens.camera.m[1] = lens.projection.m[1] = 2;
  assert_reads(
      (Case){SIZE "K: [500, 2, 320.5, 0, 510, 240, 0, 0, 1]\nD: [" D5 "]", .warning = "skew of 2"},
      -1, lens);
}

static void test_refusals(void) {
  static const char *const cases[][2] = {
      {"", "the file is empty"},
      {"a: 1", "no camera matrix"},
      {SIZE "K: [" K "]\n", "line 3: K has no distortion coefficients"},
      {"K: [" K "]\nD: []\n", "line 2: D has 0 numbers, not 4, 5, 8, 12 or 14"},
      {"K: [" K "]\nD: [" D4 "]\n", "set lens-model"},
      {"K: [" K "]\nD: [" D4 ", .nan]\n", "line 2: D has \".nan\", which is not a finite number"},
      {"K: [" K "]\nD:\n- 1\n-\n- 2\n- 3\n- 4\n", "D has \"null\""},
      {"K: [" K "]\nD:\n- 0,1\n- 0,2\n- 0,3\n- 0,4\n", "D has \"0,1\""},
      {"K: [" K "]\nD: {rows: 1, cols: 8, data: [" D5 "]}\n", "5 numbers, but 1 rows and 8 cols"},
      {"K: [500,0,0, 0,510,0, 320,240,1]\nD: [" D5 "]\n", "line 1: K is not fx 0 cx"},
      {"K: [0,0,0, 0,0,0, 0,0,0]\nD: [" D5 "]\n", "fx and fy above 0"},
      {PLAIN "camera_matrix: " OTHER_K, "line 3: camera_matrix contradicts K on line 1"},
      {PLAIN "camera_model: omni\ndistortion_model: radtan", "line 3: camera_model has \"omni\""},
      {PLAIN "distortion_model: mine", "which is unknown"},
      {"K: [" K "]\nD: [" D4 ", 1]\nfisheye: true", "a fisheye lens has 4"},
      {PLAIN "image_width: 640\n", "image_width has no height"},
      {PLAIN "resolution: [640.5, 480]\n", "not a whole number"},
      {PLAIN "rectification_matrix: [1, 2, 3]\n", "line 3: rectification_matrix is not a rotation"},
      {STEREO, "set camera to one of 1 (line 1), 2 (line 3)"},
      {PLAIN "a: [1, 2\nb: 3\n", "line 4: not YAML or JSON"},
      {"K:\n\trows: 3\n", "line 2: not YAML or JSON: a tab"},
      {"<a>\n<K></a>", "line 2"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_refused((Case){.text = cases[i][0]}, cases[i][1]);
  assert_refused((Case){.text = STEREO, .camera = "top"}, "camera=top does not single out");
  assert_refused((Case){.text = "M1: [" K "]\nD: [" D5 "]\n"}, "M1 has no distortion");
  assert_refused((Case){.text = PLAIN "distortion_model: plumb_bob", .model = TX_WARP_FISHEYE},
                 "contradicts lens-model");
}

static void test_limits(void) {
  static const struct {
    const char *start, *part;
    int count;
    const char *cause;
  } cases[] = {
      {PLAIN, "        ", 2 << 20, "limit of 16 MiB"},
      {"a: ", "[", 1000000, "limit of 64"},
      {"", "<a>", 1000000, "limit of 64"},
      {"", "a: 1\n", 100001, "limit of 100000 keys"},
      {"", "- K: [1, 2]\n", 2000, "limit of 1000 cameras"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = repeated(cases[i].start, cases[i].part, cases[i].count);
    assert_refused((Case){.text = text}, cases[i].cause);
  }
  g_autofree char *deep = repeated(SIZE PLAIN "a:\n", "- ", 63);
  assert_reads((Case){.text = deep}, -1, usual(TX_WARP_PINHOLE));

  g_autoptr(GString) bomb = g_string_new(SIZE PLAIN "a0: &a0 [1, 1]\n");
  for (int i = 0; i < 99; i++)
    g_string_append_printf(bomb, "a%d: &a%d [*a%d, *a%d]\n", i + 1, i + 1, i, i);
  assert_reads((Case){.text = bomb->str}, -1, usual(TX_WARP_PINHOLE));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/calibration/pinholes", test_pinholes);
  g_test_add_func("/calibration/fisheyes", test_fisheyes);
  g_test_add_func("/calibration/views", test_views);
  g_test_add_func("/calibration/merge-keys", test_merge_keys);
  g_test_add_func("/calibration/sizes", test_sizes);
  g_test_add_func("/calibration/streams", test_streams);
  g_test_add_func("/calibration/unused-keys", test_unused_keys);
  g_test_add_data_func("/calibration/as-saved/yaml", OPENCV_YAML, test_as_saved);
  g_test_add_data_func("/calibration/as-saved/xml", OPENCV_XML, test_as_saved);
  g_test_add_data_func("/calibration/as-saved/json", JSON, test_as_saved);
  g_test_add_func("/calibration/refusals", test_refusals);
  g_test_add_func("/calibration/limits", test_limits);
  return g_test_run();
}
