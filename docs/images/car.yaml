image_width: 320
image_height: 240
camera_matrix: {rows: 3, cols: 3, data: [100, 0, 159.5, 0, 100, 119.5, 0, 0, 1]}
distortion_model: equidistant
distortion_coefficients: {rows: 1, cols: 4, data: [-0.01, 0, 0, 0]}
