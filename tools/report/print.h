#ifndef REPORT_PRINT_H
#define REPORT_PRINT_H

#include "advice.h"

/* Prints the report of a concluded advisor. A table shows its `top` costliest rows; 0 is all. */
cl_int print_report(const advisor *adv, bool json, size_t top);

#endif
