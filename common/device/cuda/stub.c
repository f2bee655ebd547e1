/* Stands in for device.c in a build without nvcc. */
#include "common/device/device.h"

TxDevice *tx_device_new_cuda(int ordinal, GError **error) {
  g_set_error(error, TX_ERROR, TX_ERROR_NO_DEVICE,
              "texel was built without CUDA (nvcc was not found, or the option was disabled)");
  return NULL;
}

TxDevice *tx_device_wrap_cuda(void *context, void *owner, GDestroyNotify release, GError **error) {
  if (release)
    release(owner);
  return tx_device_new_cuda(0, error);
}
