/* Deinterlacing in double precision. */
#pragma once

/* Half a code for rounding, and what the 64ths of the arithmetic drop. */
#define TX_DEINTERLACE_TOLERANCE 0.53

/* Row `y` of the frame that is made of the field `columns[2]`, which has the rows of that `parity`.
 * Each of the five fields, in the order of time, is a column of the frame that holds it, or NULL.
 */
double tx_reference_deinterlace(const double *const columns[5], int height, int parity, int depth,
                                int y);
