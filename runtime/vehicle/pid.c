// The integral goes by the trapezium rule, and is held back by clamping (anti-windup).
#include "nadir/pid.h"

#include <math.h>

double nd_pid_update_with_rate(nd_pid *pid, double error, double rate, double dt) {
    double direct = pid->p * error - pid->d * rate,
           grown =
               pid->integral + pid->i * dt * (error + (pid->primed ? pid->last_error : error)) / 2;
    pid->integral = fmin(fmax(grown, fmin(pid->integral, pid->min - direct)),
                         fmax(pid->integral, pid->max - direct));
    pid->last_error = error;
    pid->primed = true;
    return fmin(fmax(direct + pid->integral, pid->min), pid->max);
}

double nd_pid_update(nd_pid *pid, double target, double value, double dt) {
    double rate = pid->primed ? (value - pid->last_value) / dt : 0;
    pid->last_value = value;
    return nd_pid_update_with_rate(pid, target - value, rate, dt);
}
