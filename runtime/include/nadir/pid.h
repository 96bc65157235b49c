// A PID controller that behaves alike at any time step.
#ifndef NADIR_PID_H
#define NADIR_PID_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Set the gains and limits, and zero the rest. Zeroing the rest again resets it.
typedef struct nd_pid {
    double p, i, d;
    double min, max; // Of the output. They may be infinite.

    double integral; // Its share of the output.
    double last_value, last_error;
    bool primed; // There has been an update.
} nd_pid;

// The derivative is that of the value alone, and is 0 at first, so neither a new target nor a first
// reading gives a kick. The integral never grows past what the limits let through. `dt` is above 0.
double nd_pid_update(nd_pid *pid, double target, double value, double dt);

// The same where the value's rate is measured, and need not be worked out.
double nd_pid_update_with_rate(nd_pid *pid, double error, double rate, double dt);

#ifdef __cplusplus
}
#endif

#endif
