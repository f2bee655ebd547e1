image_width: 1280
image_height: 720
camera_matrix: {rows: 3, cols: 3, data: [760, 0, 639.5, 0, 760, 359.5, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [-0.3, 0.07, 0, 0, 0]}
