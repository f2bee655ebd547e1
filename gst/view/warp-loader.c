#include "gst/view/warp-loader.h"

#include "gst/readers/calibration/calibration.h"
#include "gst/readers/map/map.h"
#include "gst/view/object-settings.h"
#include "kernels/warp/calibrated.h"

static TxWarpModel *load_map(const GstTexelSettings *settings, GError **error) {
  TxMap map;
  if (tx_map_load(&map, settings->map, settings->map_y, error))
    return tx_map_warp_new(map);
  g_prefix_error(error, "Bad map: ");
  return NULL;
}

static TxWarpModel *load_calibration(const GstTexelSettings *settings, GPtrArray *warnings,
                                     GError **error) {
  TxCalibration calibration = {0};
  TxStereoPartner partner = {0};
  g_auto(GStrv) remarks = NULL;
  if (!tx_calibration_load(&calibration, settings->stereo_rectify ? &partner : NULL,
                           settings->calibration, settings->camera, settings->lens_model, &remarks,
                           error)) {
    g_prefix_error(error, "Bad calibration: ");
    return NULL;
  }
  for (char **remark = remarks; *remark; remark++)
    g_ptr_array_add(warnings, g_strdup(*remark));
  return tx_calibrated_warp_new(&calibration, &partner);
}

static void *load(const void *data, GPtrArray *warnings, GError **error) {
  const GstTexelSettings *settings = data;
  gboolean projects = settings->projection != TX_PROJECTION_LENS;
  if (settings->map && (projects || settings->calibration)) {
    (void)TX_REFUSE(error, "A map cannot be combined with a calibration or a projection");
    return NULL;
  }
  if (settings->map)
    return load_map(settings, error);
  if (!projects)
    return settings->calibration ? load_calibration(settings, warnings, error) : NULL;
  if (settings->calibration)
    g_ptr_array_add(warnings, g_strdup("calibration is ignored: only projection=lens uses it"));
  return tx_projection_warp_new(settings->projection);
}

void gst_texel_class_use_view_settings(void *klass) {
  GstTexelStoreClass *store = gst_texel_class_store(klass);
  store->settings_size = sizeof(GstTexelSettings);
  store->load = load;
  store->ref_loaded = (GBoxedCopyFunc)tx_warp_model_ref;
  store->unref_loaded = (GDestroyNotify)tx_warp_model_unref;
}
