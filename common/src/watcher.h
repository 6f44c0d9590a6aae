/* The library's one background thread. It runs a function whenever it is woken, and again at short
 * intervals for as long as that function returns true. It ends with the process. */
#ifndef MALICL_WATCHER_H
#define MALICL_WATCHER_H

#include "internal.h"

/* Starts the thread, unless it is running. */
cl_int mcl_watcher_start(bool (*look)(void));

/* Safe in a driver's callback: its lock is never held around an OpenCL call. */
void mcl_watcher_wake(void);

#endif
