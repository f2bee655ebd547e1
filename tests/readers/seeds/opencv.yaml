%YAML:1.0
---
image_width: 640 # a comment
image_height: 480
# flags
note: "it\'s"
fisheye_model: 0
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 500., 0., 3.2050000000000000e+02, 0., 510., 240., 0., 0., 1. ]
distortion_coefficients: !!opencv-matrix
   rows: 1
   cols: 5
   dt: d
   data: [ -2.5000000000000000e-01, 1.2500000000000000e-01,
       3.9062500000000000e-03, 3.9062500000000000e-03,
       3.9062500000000000e-03 ]
