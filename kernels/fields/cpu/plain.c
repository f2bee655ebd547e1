#include "kernels/fields/cpu/steps-tmpl.h"

const TxFieldsSteps tx_fields_steps_c = {make_row};
