/* Ends the process when it must stop but is inside a step that cannot: presolve, a comparator or a
 * long LAPACK call. That is safe because an archive survives a kill at any moment. */
#ifndef CLI_WATCHDOG_H
#define CLI_WATCHDOG_H

#include "campaign/options.h"

/* `limit` is on clock_seconds, or INFINITY. The campaign keeps the result up to date. */
Exposure *watchdog_start(double limit);

/* Tells it that a signal has asked for a stop. A signal handler may call it. */
void watchdog_signalled(void);

#endif
