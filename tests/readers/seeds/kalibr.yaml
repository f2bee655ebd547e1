cam0:
  camera_model: pinhole
  distortion_model: radtan
  distortion_coeffs: [-0.25, 0.125, 0.001, -0.002]
  intrinsics: [500, 510, 320.5, 240]
  resolution: &size [640, 480]
cam1:
  camera_model: pinhole
  distortion_model: equidistant
  distortion_coeffs: [0.01, -0.02, 0.003, 0.0]
  intrinsics: [300, 301, 322, 238]
  resolution: *size
  R: [1, 0, 0, 0, 1, 0, 0, 0, 1]
  P: [250, 0, 320, 0, 0, 250, 240, 0, 0, 0, 1, 0]
