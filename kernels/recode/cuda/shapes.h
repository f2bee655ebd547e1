/* What recode.cu and its planner agree on. */
#pragma once

#define TX_RECODE_THREADS 128 /* of a block: a word of a row for each */
#define TX_RECODE_BAND 16     /* rows of the first plane that a block takes, at most */
