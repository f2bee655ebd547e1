#include "kernels/sample/cpu/vector/repack-mix.h"

#include "common/cache.h"
#include "kernels/sample/cpu/vector/mixing.h"
#include "kernels/sample/cpu/vector/pack.h"

enum {
  /* Samples; the last block of a row overlaps the one before it. */
  BLOCK = VEC_BYTES == 64 ? 64 : 32,
};

/* What is constant in one of the loops. */
typedef struct Shape {
  int first_bytes, other_bytes; /* of a pixel, in the row of the first term and of the others */
  /* Terms with pixels of one size have one row. Of 8 bytes, only term 2 is in the second half. */
  bool shares;
  int n_terms, n_slots;
  bool usual; /* as in TxMixer */
} Shape;

typedef struct Vectors {
  const uint8_t *rows[TX_REPACK_TERMS];
  VecU8 picks[TX_REPACK_TERMS]; /* shuffles, or masks */
  Gains gains;
  uintptr_t next_rows[TX_REPACK_TERMS];
  size_t pitch; /* of the result */
} Vectors;

TX_INLINE int pixel_bytes(Shape shape, int term) {
  return term == 0 ? shape.first_bytes : shape.other_bytes;
}

/* The first term that is read from the same row. */
TX_INLINE int first_in_row(Shape shape, int term) {
  if (term == 0 || !shape.shares)
    return term;
  return shape.first_bytes == shape.other_bytes ? 0 : 1;
}

/* vec_load_pixels(), which of 8-byte pixels takes one half. */
TX_INLINE VecU8 load_pixels(const uint8_t *at, int bytes, bool second_half) {
  if (bytes <= 4)
    return vec_load_pixels(at, bytes);
  return vec_join_halves(vec_unzip_words(vec_load(at), vec_load(at + VEC_BYTES), second_half));
}

/* Takes the term's channel from what load_pixels() gives, as 32-bit numbers. */
TX_INLINE VecU8 channel_shuffle(const TxMixerTerm *term, int bytes) {
  const uint32_t both = 0x0101; /* the index of a channel's low byte, and of its high one */
  uint32_t channel = both * (term->byte % 4) + (term->bytes == 2 ? 0x80800100u : 0x80808000u);
  return (VecU8)(vec_pixel_starts(tx_min(bytes, 4)) * both + channel);
}

/* A pixel of 8 bytes, or of 4 beside 8-bit luma, can only hold sums of bytes, whose top bit is
 * clear. So the term can stay where it is in its word, with a gain that makes up for that. More
 * units can mask than can shuffle. */
TX_INLINE bool is_masked(Shape shape, int term) {
  return pixel_bytes(shape, term) == 8 || (shape.first_bytes == 1 && pixel_bytes(shape, term) == 4);
}

TX_INLINE void load_vectors(Vectors *vectors, const TxMixer *mixer, Shape shape) {
  vectors->pitch = mixer->pitch;
  load_gains(&vectors->gains, mixer, shape.n_terms, shape.n_slots);
  for (int t = 0; t < shape.n_terms; t++) {
    const TxMixerTerm *term = &mixer->terms[t];
    vectors->rows[t] = term->row->pixels + (shape.shares ? 0 : term->byte / 4 * 4);
    vectors->next_rows[t] = term->row->next;
    vectors->picks[t] = channel_shuffle(term, pixel_bytes(shape, t));
    if (is_masked(shape, t)) {
      const int shift = 8 * (term->byte % 4);
      vectors->picks[t] = (VecU8)vec_all_words(0xffffu << shift);
      for (int k = 0; k < shape.n_slots; k++)
        vectors->gains.gain[k][t] *= shift ? 0x1p-16f : 1;
    }
  }
}

TX_INLINE Codes mix_vector(const Vectors *vectors, Shape shape, ptrdiff_t i) {
  VecF32 values[TX_REPACK_TERMS];
  for (int t = 0; t < shape.n_terms; t++) {
    const int bytes = pixel_bytes(shape, t);
    const uint8_t *at = vectors->rows[first_in_row(shape, t)] + i * bytes;
    const VecU8 pixels =
        bytes == 1 ? (VecU8)vec_load_widened(at) : load_pixels(at, bytes, shape.shares && t == 2);
    values[t] =
        vec_to_floats((VecI32)(bytes == 1            ? pixels
                               : is_masked(shape, t) ? pixels & vectors->picks[t]
                                                     : vec_shuffle(pixels, vectors->picks[t])));
  }
  return mix_values(&vectors->gains, values, shape.n_terms, shape.n_slots, shape.usual);
}

/* Mixing leaves memory idle, so it fetches what the next row needs at the block from sample i on.
 * `bytes` is that of a pixel of the result. */
TX_INLINE void prefetch_block(const Vectors *vectors, Shape shape, const uint8_t *to, int bytes,
                              ptrdiff_t i) {
  for (int t = 0; t < shape.n_terms; t++) {
    const int step = t == 0 ? shape.first_bytes : tx_min(shape.other_bytes, 2);
    if (first_in_row(shape, t) == t)
      tx_prefetch(vectors->next_rows[t] + i * step, BLOCK * step);
  }
  tx_prefetch((uintptr_t)to + i * bytes + vectors->pitch, BLOCK * bytes);
}

/* For one or two slots, of a byte each. */
TX_INLINE void mix_bytes(const Vectors *vectors, Shape shape, uint8_t *to, int n) {
  const int bytes = shape.n_slots, n_vectors = 4 / bytes;
  for (int block = 0; block < n; block += BLOCK) {
    const ptrdiff_t first = tx_min(block, n - BLOCK);
    prefetch_block(vectors, shape, to, bytes, first);
    for (int k = 0; k < BLOCK; k += count_packed(bytes)) {
      VecI32 packed[4];
      TX_UNROLL_FULLY
      for (int j = 0; j < n_vectors; j++) {
        Codes codes = mix_vector(vectors, shape, first + k + j * VEC_WORDS);
        for (int slot = 0; slot < bytes; slot++)
          packed[j * bytes + slot] = codes.of[slot];
      }
      store_codes(to + (first + k) * bytes, bytes, packed);
    }
  }
}

TX_INLINE void mix_words(const Vectors *vectors, Shape shape, const TxMixer *mixer, uint8_t *to,
                         int n) {
  const VecU16 max = (VecU16){0} + (uint16_t)mixer->max;
  const VecU32 shift = vec_all_words((uint32_t)mixer->shift);
  for (int block = 0; block < n; block += BLOCK) {
    const ptrdiff_t first = tx_min(block, n - BLOCK);
    prefetch_block(vectors, shape, to, 2, first);
    for (int k = 0; k < BLOCK; k += 2 * VEC_WORDS) {
      const ptrdiff_t i = first + k;
      VecU16 packed = vec_pack_to_u16(mix_vector(vectors, shape, i).of[0],
                                      mix_vector(vectors, shape, i + VEC_WORDS).of[0]);
      vec_store(to + 2 * i, vec_join_halves((VecU8)((VecU32)vec_min_u16(packed, max) << shift)));
    }
  }
}

/* `bytes` is that of a pixel of the result, 3 or 4. */
TX_INLINE void mix_pixels(const Vectors *vectors, Shape shape, const TxMixer *mixer, int bytes,
                          uint8_t *to, int n) {
  PixelOrder order = find_pixel_order(mixer, shape.usual);
  if (bytes == 3)
    order.bytes = vec_drop_fourth(order.bytes);

  for (int block = 0; block < n; block += BLOCK) {
    const ptrdiff_t first = tx_min(block, n - BLOCK);
    prefetch_block(vectors, shape, to, bytes, first);
#pragma GCC unroll 4
    for (int k = 0; k < BLOCK; k += VEC_WORDS) {
      const ptrdiff_t i = first + k;
      VecU8 pixels = pack_pixels(mix_vector(vectors, shape, i), order, shape.usual);
      if (bytes == 4)
        vec_store(to + 4 * i, pixels);
      else
        vec_store_triples(to + 3 * i, pixels);
    }
  }
}

TX_INLINE void mix_shape(const TxMixer *mixer, Shape shape, uint8_t *to) {
  Vectors vectors;
  load_vectors(&vectors, mixer, shape);
  const int n = mixer->n_samples, bytes = mixer->result.pixel_bytes;
  if (shape.n_slots == 3 && bytes == 3)
    mix_pixels(&vectors, shape, mixer, 3, to, n);
  else if (shape.n_slots == 3)
    mix_pixels(&vectors, shape, mixer, 4, to, n);
  else if (shape.n_slots == 1 && bytes == 2)
    mix_words(&vectors, shape, mixer, to, n);
  else
    mix_bytes(&vectors, shape, to, n);
}

TX_INLINE bool has_rows(const TxMixer *mixer, Shape shape) {
  for (int t = 0; t < mixer->n_terms; t++) {
    const TxMixerTerm *term = &mixer->terms[t];
    if (term->row->pixel_bytes != pixel_bytes(shape, t) ||
        (is_masked(shape, t) && term->bytes != 2) ||
        term->row != mixer->terms[first_in_row(shape, t)].row ||
        (shape.shares && shape.first_bytes == 8 && term->byte / 4 != t / 2))
      return false;
  }
  return mixer->n_terms > 1 || shape.first_bytes == shape.other_bytes;
}

/* False unless the mixer's rows are of that kind. */
TX_INLINE bool try_rows(const TxMixer *mixer, int first, int others, bool shares, uint8_t *to) {
  if (!has_rows(mixer, (Shape){first, others, .shares = shares}))
    return false;
  if (mixer->n_terms == 1)
    mix_shape(mixer, (Shape){first, others, shares, 1, 1, false}, to);
  else if (mixer->n_terms == 2)
    mix_shape(mixer, (Shape){first, others, shares, 2, 1, false}, to);
  else if (mixer->n_slots == 1)
    mix_shape(mixer, (Shape){first, others, shares, 3, 1, false}, to);
  else if (mixer->n_slots == 2)
    mix_shape(mixer, (Shape){first, others, shares, 3, 2, false}, to);
  else if (mixer->usual)
    mix_shape(mixer, (Shape){first, others, shares, 3, 3, true}, to);
  else
    mix_shape(mixer, (Shape){first, others, shares, 3, 3, false}, to);
  return true;
}

bool TX_CPU_OWN(tx_mix_row)(const TxMixer *mixer, uint8_t *to) {
  return mixer->n_samples >= BLOCK &&
         (try_rows(mixer, 1, 1, false, to) || try_rows(mixer, 1, 2, false, to) ||
          try_rows(mixer, 2, 1, false, to) || try_rows(mixer, 2, 2, false, to) ||
          try_rows(mixer, 1, 4, true, to) || try_rows(mixer, 2, 4, true, to) ||
          try_rows(mixer, 3, 3, true, to) || try_rows(mixer, 4, 4, true, to) ||
          try_rows(mixer, 8, 8, true, to) || try_rows(mixer, 8, 8, false, to));
}
