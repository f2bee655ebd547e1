#include "common/error.h"

GQuark tx_error_quark(void) {
  return g_quark_from_static_string("texel-error");
}
