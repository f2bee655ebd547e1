<?xml version="1.0"?>
<opencv_storage>
<image_width>640</image_width> <!-- a comment -->
<image_height>480</image_height>
<!-- flags -->
<note>"it&apos;s"</note>
<fisheye_model>0</fisheye_model>
<camera_matrix type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
    500. 0. 3.2050000000000000e+02 0. 510. 240. 0. 0. 1.</data></camera_matrix>
<distortion_coefficients type_id="opencv-matrix">
  <rows>1</rows>
  <cols>14</cols>
  <dt>d</dt>
  <data>
    -2.5000000000000000e-01 1.2500000000000000e-01
    3.9062500000000000e-03 3.9062500000000000e-03 3.9062500000000000e-03
    3.9062500000000000e-03 3.9062500000000000e-03 3.9062500000000000e-03
    3.9062500000000000e-03 3.9062500000000000e-03 3.9062500000000000e-03
    3.9062500000000000e-03 3.9062500000000000e-03 3.9062500000000000e-03</data></distortion_coefficients>
</opencv_storage>
