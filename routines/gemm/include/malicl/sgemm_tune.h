/* mcl_sgemm_tune is among the aliases in sgemm.h. */
#include "sgemm.h"
