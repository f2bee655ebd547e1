/* Something for a decoder to decode, on machines without an encoder. */
#pragma once

#include <glib.h>

/* Writes an H.264 byte stream of uncompressed frames of noise, at 30 a second, to a new temporary
 * file, and returns its path. The sides are even. */
char *tx_test_write_h264(int width, int height, int n_frames);

/* The same in field pictures, the top one first. The height is a multiple of 4. */
char *tx_test_write_interlaced_h264(int width, int height, int n_frames);
