/* Every picture is a slice of I_PCM macroblocks, and IDR but for a second field. The names are the
 * standard's. */
#include "tests/support/gst/h264.h"

#include <unistd.h>

#include "tests/support/guarded-plane.h"

enum {
  NAL_SLICE = 1,
  NAL_IDR = 5,
  NAL_SPS = 7,
  NAL_PPS = 8,
  MB_SIDE = 16,
  MB_BYTES = MB_SIDE * MB_SIDE * 3 / 2,
  MB_TYPE_I_PCM = 25,
  SLICE_TYPE_ALL_I = 7,
};

typedef enum Picture {
  FRAME,
  TOP_FIELD,
  BOTTOM_FIELD,
} Picture;

typedef struct Writer {
  GByteArray *bytes;
  guint8 partial;
  int n_bits;  /* in `partial` */
  int n_zeros; /* bytes just written */
} Writer;

static void put_byte(Writer *writer, guint8 byte) {
  static const guint8 emulation_prevention = 3;
  if (writer->n_zeros == 2 && byte <= emulation_prevention) {
    g_byte_array_append(writer->bytes, &emulation_prevention, 1);
    writer->n_zeros = 0;
  }
  g_byte_array_append(writer->bytes, &byte, 1);
  writer->n_zeros = byte ? 0 : writer->n_zeros + 1;
}

static void put_bits(Writer *writer, int count, guint32 value) {
  while (count-- > 0) {
    writer->partial = (guint8)(writer->partial << 1 | (value >> count & 1));
    writer->n_bits = (writer->n_bits + 1) % 8;
    if (writer->n_bits == 0)
      put_byte(writer, writer->partial);
  }
}

static void put_golomb(Writer *writer, int value) {
  put_bits(writer, 2 * (int)g_bit_storage((gulong)value + 1) - 1, (guint32)value + 1);
}

static void align(Writer *writer) {
  put_bits(writer, (8 - writer->n_bits) % 8, 0);
}

static void begin_unit(Writer *writer, guint8 type) {
  g_byte_array_append(writer->bytes, (const guint8[]){0, 0, 0, 1, 0x60 | type}, 5);
}

static void end_unit(Writer *writer) {
  put_bits(writer, 1, 1);
  align(writer);
}

static void put_sps(Writer *writer, int width, int height, int n_fields) {
  int columns = tx_div_up(width, MB_SIDE), rows = tx_div_up(height, MB_SIDE * n_fields);
  begin_unit(writer, NAL_SPS);
  /* Constrained baseline at level 5.1, or main at 4.1, the last that has fields. */
  put_bits(writer, 24, n_fields == 1 ? 0x42c033 : 0x4d0029);
  put_golomb(writer, 0);                     /* seq_parameter_set_id */
  put_golomb(writer, 0);                     /* log2_max_frame_num_minus4 */
  put_golomb(writer, n_fields == 1 ? 2 : 0); /* pic_order_cnt_type: as decoded, or as stated */
  if (n_fields == 2)
    put_golomb(writer, 0); /* log2_max_pic_order_cnt_lsb_minus4 */
  put_golomb(writer, 1);   /* max_num_ref_frames */
  put_bits(writer, 1, 0);  /* gaps_in_frame_num_value_allowed_flag */
  put_golomb(writer, columns - 1);
  put_golomb(writer, rows - 1);
  put_bits(writer, n_fields,
           n_fields == 1); /* frame_mbs_only, and if not, mb_adaptive_frame_field */
  put_bits(writer, 2, 3);  /* direct_8x8_inference, frame_cropping */
  put_golomb(writer, 0);
  put_golomb(writer, (columns * MB_SIDE - width) / 2);
  put_golomb(writer, 0);
  put_golomb(writer, (rows * MB_SIDE - height / n_fields) / 2);
  put_bits(writer, 6, 0x21); /* VUI parameters with nothing but timing */
  put_bits(writer, 32, 1);   /* num_units_in_tick */
  put_bits(writer, 32, 60);  /* time_scale */
  put_bits(writer, 5, 0x10); /* fixed_frame_rate_flag, and no more */
  end_unit(writer);
}

static void put_pps(Writer *writer) {
  begin_unit(writer, NAL_PPS);
  put_bits(writer, 16, 0xce38); /* every field is 0 */
  end_unit(writer);
}

static void put_picture(Writer *writer, GRand *random, int n_macroblocks, int index,
                        Picture picture) {
  gboolean is_idr = picture != BOTTOM_FIELD;
  begin_unit(writer, is_idr ? NAL_IDR : NAL_SLICE);
  put_golomb(writer, 0); /* first_mb_in_slice */
  put_golomb(writer, SLICE_TYPE_ALL_I);
  put_golomb(writer, 0);  /* pic_parameter_set_id */
  put_bits(writer, 4, 0); /* frame_num */
  if (picture != FRAME)
    put_bits(writer, 2, is_idr ? 2 : 3); /* field_pic_flag, bottom_field_flag */
  if (is_idr)
    put_golomb(writer, index % 2); /* idr_pic_id */
  if (picture != FRAME)
    put_bits(writer, 4, !is_idr);      /* pic_order_cnt_lsb */
  put_bits(writer, is_idr ? 2 : 1, 0); /* dec_ref_pic_marking */
  put_golomb(writer, 0);               /* slice_qp_delta */
  for (int i = 0; i < n_macroblocks; i++) {
    guint8 samples[MB_BYTES];
    tx_test_fill_noise(random, samples, sizeof samples);
    put_golomb(writer, MB_TYPE_I_PCM);
    align(writer);
    for (size_t j = 0; j < sizeof samples; j++)
      put_byte(writer, MAX(samples[j], 1)); /* early editions forbid 0 */
  }
  end_unit(writer);
}

static char *write_clip(int width, int height, int n_frames, int n_fields) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(264);
  Writer writer = {.bytes = bytes};
  put_sps(&writer, width, height, n_fields);
  put_pps(&writer);
  int n_macroblocks = tx_div_up(width, MB_SIDE) * tx_div_up(height, MB_SIDE * n_fields);
  for (int i = 0; i < n_frames; i++) {
    put_picture(&writer, random, n_macroblocks, i, n_fields == 1 ? FRAME : TOP_FIELD);
    if (n_fields == 2)
      put_picture(&writer, random, n_macroblocks, i, BOTTOM_FIELD);
  }

  g_autoptr(GError) error = NULL;
  char *path;
  int file = g_file_open_tmp("texel-XXXXXX.h264", &path, &error);
  g_assert_no_error(error);
  g_assert_cmpint(write(file, bytes->data, bytes->len), ==, bytes->len);
  close(file);
  return path;
}

char *tx_test_write_h264(int width, int height, int n_frames) {
  return write_clip(width, height, n_frames, 1);
}

char *tx_test_write_interlaced_h264(int width, int height, int n_frames) {
  return write_clip(width, height, n_frames, 2);
}
