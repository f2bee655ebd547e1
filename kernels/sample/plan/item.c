#include "kernels/sample/plan/item.h"

#include "kernels/sample/math/locate.h"
#include "kernels/sample/math/wide.h"
#include "kernels/sample/plan/alpha.h"
#include "kernels/sample/plan/field.h"
#include "kernels/sample/plan/map.h"
#include "kernels/sample/plan/staging.h"

static int samples_overlapping(int first, int count, int sub) {
  return tx_div_up(first + count, 1 << sub) - (first >> sub);
}

/* The siting of samples counted from the first that overlaps pixel `first`. A field's rows of
 * chroma lie where they do in the frame, which is not half way between two of its own rows. */
static TxSiting siting_of(int sub, bool cosited, int first, TxField field) {
  static const int origins[][2] = {
      [TX_WHOLE_FRAME] = {4, 2}, [TX_TOP_FIELD] = {3, 2}, [TX_BOTTOM_FIELD] = {5, 4}};
  return (TxSiting){sub, sub ? origins[field][cosited] - 4 * (first & 1) : TX_PIXEL_ORIGIN};
}

static void cut_sources(TxSampleItem *item, const TxSampleParams *params) {
  const TxFrameInfo *in = &params->in;
  TxRect picture = tx_plan_picture(params);
  for (TxSource *source = item->sources; source < item->sources + item->n_sources; source++) {
    int sub_x = source->x.sub, sub_y = source->y.sub;
    source->plane = (TxPlane){.width = samples_overlapping(picture.x, picture.width, sub_x),
                              .height = samples_overlapping(picture.y, picture.height, sub_y)};
    source->anchor.row = picture.y >> sub_y;
    source->anchor.byte = (picture.x >> sub_x) * tx_pixel_bytes(source->layout);
    source->x = siting_of(sub_x, in->color.cosited_x, picture.x, TX_WHOLE_FRAME);
    source->y = siting_of(sub_y, in->color.cosited_y, picture.y, params->field);
  }
}

/* One source for each plane of the format, cut to the picture. */
static void plan_sources(TxSampleItem *item, const TxSampleParams *params,
                         const TxFormatPlanes *planes) {
  const TxFrameInfo *in = &params->in;
  item->n_sources = planes->count;
  item->luma_byte = planes->interleaved && planes->at[0].component[0] != 0;
  item->margin = in->format.sub_x || in->format.sub_y ? 3 : 1;
  for (int s = 0, column = 0; s < planes->count; s++) {
    const TxFormatPlane *plane = &planes->at[s];
    item->sources[s] = (TxSource){
        .anchor.plane = plane->plane,
        .layout = plane->layout,
        .x.sub = plane->sub_x,
        .y.sub = plane->sub_y,
        .mask = (((1u << plane->depth) - 1) << plane->shift) * 0x10001u,
        .shift = plane->shift,
        .first_column = column,
    };
    column += tx_pixel_channels(plane->layout);
  }
  cut_sources(item, params);
}

/* One part for each of the output's stores. */
static void plan_parts(TxSampleItem *item, const TxOutput *output, const TxSampleParams *params) {
  const TxFrameInfo *out = &params->out;
  int width = out->width + (output->paired ? out->width & 1 : 0);
  item->n_parts = output->n_stores;
  for (int p = 0; p < item->n_parts; p++) {
    const TxStore *store = &output->stores[p];
    item->parts[p] = (TxPart){
        .width = samples_overlapping(0, width, store->sub_x),
        .height = samples_overlapping(0, out->height, store->sub_y),
        .x = siting_of(store->sub_x, out->color.cosited_x, 0, TX_WHOLE_FRAME),
        .y = siting_of(store->sub_y, out->color.cosited_y, 0, params->field),
    };
  }
}

/* Bounds the work of `antialias`. Under a clipped resize it is bounded anyway, since only samples
 * inside the picture cost anything. */
static float max_reduction(const TxSampleItem *item, const TxFrameInfo *out) {
  const TxBounds *picture = &item->picture;
  float width = (float)picture->width, height = (float)picture->height;
  if (item->axis_aligned && picture->address_x == TX_ADDRESS_CLIP &&
      picture->address_y == TX_ADDRESS_CLIP)
    return fmaxf(32, fmaxf(width, height));
  return fmaxf(32, 4 * fmaxf(width / (float)out->width, height / (float)out->height));
}

/* Drops `antialias` where nothing is reduced, and the filter where every tap hits a sample. */
static void simplify_filter(TxSampleItem *item, bool takes_every_source) {
  bool widens = tx_is_curved(item), all_hit = true;
  for (int p = 0; p < item->n_parts; p++) {
    const TxPart *part = &item->parts[p];
    for (int s = 0; s < item->n_sources; s++) {
      const TxSource *source = &item->sources[s];
      if (!takes_every_source && !tx_mixes_source(&item->mixes[p], s))
        continue;
      widens |= tx_widening(item, part->reduction_u, source->x) > 1 ||
                tx_widening(item, part->reduction_v, source->y) > 1;
      all_hit &= tx_hits_samples(item, part, source);
    }
  }
  item->antialias &= widens && item->filter != TX_FILTER_NEAREST;
  if (all_hit && !item->antialias)
    item->filter = TX_FILTER_NEAREST;
}

static void note_hits(TxSampleItem *item) {
  /* Mirroring turns a hair past a sample into a hair before one. */
  bool mirrors =
      item->picture.address_x == TX_ADDRESS_MIRROR || item->picture.address_y == TX_ADDRESS_MIRROR;
  for (int p = 0; p < item->n_parts; p++) {
    TxPart *part = &item->parts[p];
    part->nearest = item->filter == TX_FILTER_NEAREST;
    if (item->method == TX_METHOD_DIRECT)
      part->nearest |= tx_hits_samples(item, part, &item->sources[p]);
    for (int s = 0; s < item->n_sources && item->method == TX_METHOD_CONVERT; s++)
      if (part->nearest || (!mirrors && tx_hits_samples(item, part, &item->sources[s])))
        item->mixes[p].hits |= 1u << s;
  }
}

/* Gives each source a part of its own, and its border as a word. */
static void make_direct(TxSampleItem *item, const TxFormatPlanes *planes,
                        const TxConversion *conversion) {
  const TxPart by_store[TX_MAX_STORES] = {item->parts[0], item->parts[1]};
  item->n_parts = item->n_sources;
  for (int s = 0; s < item->n_sources; s++) {
    const TxFormatPlane *plane = &planes->at[s];
    item->parts[s] = by_store[tx_is_subsampled(plane)];
    for (int c = 0; c < tx_pixel_channels(plane->layout); c++)
      item->sources[s].border |= (uint32_t)conversion->border_in[plane->component[c]]
                                 << tx_channel_shift(plane, c);
  }
}

static TxMethod mixing_method(const TxSampleItem *item) {
  if (item->staging.stages.list & TX_STAGE_WEIGHTS)
    return TX_METHOD_WIDE;
  if (!item->antialias && item->filter <= TX_FILTER_LINEAR)
    return TX_METHOD_CONVERT;
  return item->axis_aligned ? TX_METHOD_SEPARABLE : TX_METHOD_WIDE;
}

static void choose_method(TxSampleItem *item, const TxFormatPlanes *planes,
                          const TxConversion *conversion) {
  bool keeps_format =
      conversion->keeps_encoding && !planes->interleaved && !planes->at[0].big_endian;
  item->keeps_packing = conversion->keeps_encoding && planes->interleaved;
  item->keeps_channels = keeps_format && planes->at[0].layout != TX_LAYOUT_10X3_2;
  item->method = mixing_method(item);
  if (keeps_format && item->method == TX_METHOD_CONVERT) {
    item->method = item->alpha.weighs ? TX_METHOD_WEIGHTED : TX_METHOD_DIRECT;
    make_direct(item, planes, conversion);
  }
}

/* Whether the alpha rule needs R'G'B'A, since TX_METHOD_WEIGHTED cannot follow it. */
static bool stages_alpha(const TxSampleItem *item, const TxConversion *conversion) {
  bool weighs_words = item->alpha.source == 0 && item->sources[0].layout == TX_LAYOUT_8X4 &&
                      conversion->keeps_encoding && item->filter == TX_FILTER_LINEAR &&
                      !item->antialias;
  return item->alpha.weighs ? !weighs_words : item->alpha.flattens;
}

/* 4:2:0 has an odd number of rows of chroma in some frames, and the bottom field then lacks its
 * last. */
static void keep_within_field(TxSampleItem *item, const TxSampleParams *frame) {
  for (TxSource *source = item->sources; source < item->sources + item->n_sources; source++) {
    int rows = tx_field_rows(samples_overlapping(0, frame->in.height, source->y.sub), frame->field);
    source->plane.height = MIN(source->plane.height, rows - source->anchor.row);
  }
  for (TxPart *part = item->parts; part < item->parts + item->n_parts; part++)
    part->height =
        tx_field_rows(samples_overlapping(0, frame->out.height, part->y.sub), frame->field);
}

gboolean tx_item_prepare(TxSampleItem *item, const TxOutput *output, const TxSampleParams *request,
                         GError **error) {
  TxSampleParams of_field;
  const TxSampleParams *params = request;
  if (request->field != TX_WHOLE_FRAME) {
    of_field = tx_field_as_picture(request);
    params = &of_field;
  }
  const TxFormat *out = &params->out.format;
  if (params->x < 0 || params->y < 0 || (params->x & out->sub_x) || (params->y & out->sub_y))
    return TX_FAIL(error, TX_ERROR_FRAME, "no chroma sample of the output begins at %d,%d",
                   params->x, params->y);
  TxFormatPlanes planes;
  if (!tx_format_planes(&params->in.format, &planes, error))
    return FALSE;
  TxConversion conversion = tx_plan_conversion(&params->in, &params->out, tx_plan_border(params));

  memset(item, 0, sizeof *item);
  item->filter = params->filter;
  item->antialias = params->antialias;
  item->x = params->x;
  item->y = params->y;
  plan_sources(item, params, &planes);
  plan_parts(item, output, params);
  if (request->field != TX_WHOLE_FRAME)
    keep_within_field(item, request);
  tx_plan_map(item, params);
  item->max_reduction = max_reduction(item, &params->out);
  item->alpha = tx_plan_alpha(item, &planes, params);
  bool may_stage = params->color || item->alpha.weighs || item->alpha.flattens;
  if (may_stage) { /* R'G'B' takes every source */
    simplify_filter(item, true);
    item->alpha.weighs &= item->filter != TX_FILTER_NEAREST;
  }
  if (params->color || stages_alpha(item, &conversion)) {
    conversion.keeps_encoding = false;
    tx_plan_staging(item, &planes, output, params);
  } else {
    tx_plan_mixes(item, &planes, output, &conversion);
  }
  if (!may_stage)
    simplify_filter(item, false);
  choose_method(item, &planes, &conversion);
  note_hits(item);
  return TRUE;
}

void tx_item_reaim(TxSampleItem *item, const TxOutput *output, const TxSampleParams *params) {
  item->filter = params->filter;
  item->antialias = params->antialias;
  cut_sources(item, params);
  plan_parts(item, output, params);
  tx_plan_map(item, params);
  item->max_reduction = max_reduction(item, &params->out);
  simplify_filter(item, false);
  item->method = mixing_method(item);
  for (int p = 0; p < item->n_parts; p++)
    item->mixes[p].hits = 0;
  note_hits(item);
}

void tx_item_bind(TxSampleItem *item, const TxPlane planes[TX_MAX_PLANES]) {
  for (TxSource *source = item->sources; source < item->sources + item->n_sources; source++) {
    source->plane.data = tx_anchored(planes, source->anchor);
    source->plane.pitch = planes[source->anchor.plane].pitch;
  }
}

void tx_item_bind_table(TxSampleItem *item, TxPlane table) {
  item->table.data = table.data;
  item->table.pitch = table.pitch;
}

void tx_item_bind_stages(TxSampleItem *item, const void *segments, const void *lut) {
  item->staging.stages.segments = segments;
  item->staging.stages.entries = lut ? tx_lut_entries(lut) : NULL;
}
