#include "kernels/fields/cpu/steps-tmpl.h"

const TxFieldsSteps tx_fields_steps_avx2 = {make_row};
