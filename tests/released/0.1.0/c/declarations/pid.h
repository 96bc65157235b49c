// Checks what nadir/pid.h declared in 0.1.0.
#ifndef RELEASED_PID_H
#define RELEASED_PID_H

#include "../macros.h"

FIRST_FIELD(nd_pid, p, double);
NEXT_FIELD(nd_pid, p, i, double);
NEXT_FIELD(nd_pid, i, d, double);
NEXT_FIELD(nd_pid, d, min, double);
NEXT_FIELD(nd_pid, min, max, double);
NEXT_FIELD(nd_pid, max, integral, double);
NEXT_FIELD(nd_pid, integral, last_value, double);
NEXT_FIELD(nd_pid, last_value, last_error, double);
NEXT_FIELD(nd_pid, last_error, primed, bool);

FUNCTION(double, nd_pid_update, (nd_pid *, double, double, double));
FUNCTION(double, nd_pid_update_with_rate, (nd_pid *, double, double, double));

#endif
