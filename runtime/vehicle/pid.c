// A PID controller. The integral uses the trapezium rule, and is clamped to prevent wind-up.
#include "nadir/pid.h"

#include <math.h>

double nd_pid_update_with_rate(nd_pid *pid, double error, double rate, double dt) {
    double pd_terms = pid->p * error - pid->d * rate,
           unclamped =
               pid->integral + pid->i * dt * (error + (pid->primed ? pid->last_error : error)) / 2;
    pid->integral = fmin(fmax(unclamped, fmin(pid->integral, pid->min - pd_terms)),
                         fmax(pid->integral, pid->max - pd_terms));
    pid->last_error = error;
    pid->primed = true;
    return fmin(fmax(pd_terms + pid->integral, pid->min), pid->max);
}

double nd_pid_update(nd_pid *pid, double target, double value, double dt) {
    double rate = pid->primed ? (value - pid->last_value) / dt : 0;
    pid->last_value = value;
    return nd_pid_update_with_rate(pid, target - value, rate, dt);
}
