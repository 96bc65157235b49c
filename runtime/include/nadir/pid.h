// A PID controller that behaves the same at any time step.
#ifndef NADIR_PID_H
#define NADIR_PID_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// To use a controller, set its gains and limits and zero the other fields. To reset it, zero those
// fields again.
typedef struct nd_pid {
    double p, i, d;  // The proportional, integral and derivative gains.
    double min, max; // The limits of the output. They may be infinite.

    double integral; // The integral term, in the output's units.
    double last_value, last_error;
    bool primed; // Whether there has been an update, so that the last value and error are valid.
} nd_pid;

// Updates a controller and returns its output. `dt` must be above 0.
//
// The derivative term uses the value alone and is 0 in the first update, so neither a new target
// nor a first reading causes a kick. The integral never grows beyond what the limits let through.
double nd_pid_update(nd_pid *pid, double target, double value, double dt);

// Like nd_pid_update, for when the value's rate of change is measured. `error` is the target minus
// the value.
double nd_pid_update_with_rate(nd_pid *pid, double error, double rate, double dt);

#ifdef __cplusplus
}
#endif

#endif
