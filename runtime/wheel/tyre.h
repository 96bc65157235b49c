// The friction of a tyre in one substep, solved together with the wheel's spin and its brake.
//
// The tyre is a stiff, damped spring (the carcass) in series with a tread that creeps. The creep is
// in proportion to the rolling speed, as in the brush model, so it gives the slip curve at speed
// and vanishes at rest, where the spring alone holds the wheel. With s the slip as a multiple of
// its peak, the force is s (2 - s) of the peak force, and beyond s = 1 it falls toward the sliding
// grip. Slip along and across the wheel combine as one vector, whose force is limited to a circle.
#ifndef ND_TYRE_H
#define ND_TYRE_H

#include "suspension.h"

// The carcass is a critically damped spring of this frequency, in Hz, or of a sixteenth of the
// substep rate if that is less. It stretches by 1 mm at 1 g.
#define CARCASS_FREQUENCY 15.0f
// Slip is measured against at least this speed, in m/s, so that it has a meaning at rest.
#define ND_MIN_SLIP_SPEED 1.0f
// Past the peak, the grip has lost half of what it will lose after this many more peaks of slip.
#define FADE_WIDTH 2.0f
// ABS and traction control allow this fraction of the peak's slip, which gives 99% of its force.
#define AIDED_SLIP 0.9f
// In a slide sideways they still allow this fraction, so that the wheel can brake and drive.
#define MIN_AIDED_SLIP 0.3f
// Below this speed, in m/s, ABS lets the wheel lock.
#define MIN_ABS_SPEED 0.5f
// A tyre whose peak impulse is less than this, in m/s, has no grip.
#define ND_MIN_TYRE_IMPULSE 1e-12f
// Newton steps toward the friction circle. The result is scaled onto the circle after them.
#define FRICTION_CIRCLE_STEPS 3

// The problem of one substep: find the impulse p that solves A p + b = 0, or failing that the best
// one within the friction circle. A is symmetric. The wheel's spin is left out of A and b.
typedef struct tyre_system {
    float xx, yy, xy; // A, where x is along the wheel and y is across it.
    float x, y;       // b
    float limit;      // The radius of the friction circle.
    float radius, inertia;
    float free_spin; // The spin after the drive torque alone.
} tyre_system;

// Adds to A's diagonal until the impulse is on the circle, by Newton's method on 1 / |p|, which is
// nearly linear (More and Sorensen, Computing a Trust Region Step, 1983). The force of a sliding
// tyre then opposes its slip, however unequal A is.
ND_INLINE void solve_in_circle(const tyre_system *system, float xx, float x, float impulse[2]) {
    float yy = system->yy, xy = system->xy, y = system->y, limit = system->limit;
    for (int step = 0;; step++) {
        float inverse = 1 / (xx * yy - xy * xy), px = (xy * y - yy * x) * inverse,
              py = (xy * x - xx * y) * inverse, squared = px * px + py * py;
        if (squared <= limit * limit || step == FRICTION_CIRCLE_STEPS) {
            float scale = squared <= limit * limit ? 1 : limit / sqrtf(squared);
            impulse[0] = px * scale;
            impulse[1] = py * scale;
            return;
        }
        float length = sqrtf(squared), ux = px / length, uy = py / length,
              curvature = (yy * ux * ux - 2 * xy * ux * uy + xx * uy * uy) * inverse,
              shift = nd_min((length / limit - 1) / curvature, 1e15f);
        xx += shift;
        yy += shift;
    }
}

// Solves the tyre while a brake tries to hold the wheel at the spin `target`, with an angular
// impulse from `least` to `most`. Returns the new spin.
ND_INLINE float solve_with_brake(const tyre_system *system, float target, float least, float most,
                                 float impulse[2]) {
    float radius = system->radius, needed = system->inertia * (target - system->free_spin),
          reach = system->limit * radius;
    if (least < most && needed + reach >= least && needed - reach <= most) {
        solve_in_circle(system, system->xx, system->x - radius * target, impulse);
        needed += impulse[0] * radius;
        if (needed >= least && needed <= most) {
            return target;
        }
    }
    float inverse = 1 / system->inertia,
          spin = system->free_spin + (needed < least ? least : most) * inverse;
    solve_in_circle(system, system->xx + radius * radius * inverse, system->x - radius * spin,
                    impulse);
    return spin - impulse[0] * radius * inverse;
}

// Returns the slip ratio that ABS and traction control allow. It is less in a corner, which leaves
// the tyre the grip that it needs sideways.
static inline float aided_slip(const nd_wheel_record *wheel) {
    float across = wheel->tyre.past_peak[1];
    return wheel->settings.peak_slip_ratio * sqrtf(nd_max(AIDED_SLIP * AIDED_SLIP - across * across,
                                                          MIN_AIDED_SLIP * MIN_AIDED_SLIP));
}

// Solves the tyre under the brake, ABS and traction control. `brake` and `drive` are angular
// impulses, and `speed` is the hub's along the wheel.
ND_INLINE float solve_with_aids(const tyre_system *system, const nd_wheel_record *wheel,
                                float speed, float brake, float drive, float impulse[2]) {
    const nd_wheel_settings *settings = &wheel->settings;
    float target = 0, least = -brake, most = brake;
    if (settings->abs && settings->brake > 0 && fabsf(speed) > MIN_ABS_SPEED) {
        target = speed * (1 - aided_slip(wheel)) / settings->radius;
        *(speed > 0 ? &most : &least) = 0;
    }
    float spin = solve_with_brake(system, target, least, most, impulse);
    if (settings->traction_control && spin * drive > 0) {
        float slip = aided_slip(wheel),
              allowed = slip * nd_max(fabsf(speed) / (1 - slip), ND_MIN_SLIP_SPEED);
        target = (speed + (drive > 0 ? allowed : -allowed)) / settings->radius;
        if ((spin - target) * drive > 0) {
            spin = drive > 0 ? solve_with_brake(system, target, least - drive, least, impulse)
                             : solve_with_brake(system, target, most, most - drive, impulse);
        }
    }
    return spin;
}

// Sets the contact's `impulse`, and advances the wheel's tyre. `along` and `across` are the contact
// point's velocity over the ground, with the present impulse applied. `brake` is a torque.
ND_INLINE void nd_solve_tyre(nd_wheel_contact *contact, float along, float across, float brake,
                             float substep) {
    nd_wheel_record *wheel = contact->wheel;
    nd_tyre *tyre = &wheel->tyre;
    const nd_wheel_settings *settings = &wheel->settings;
    const float *response = contact->tyre_response;
    float *impulse = contact->impulse, radius = settings->radius, per_second = 1 / substep;

    float frequency = nd_stiff_frequency(CARCASS_FREQUENCY, 1.0f / 16, substep),
          damper = 2 * contact->share * frequency,
          stiffness = contact->share * frequency * frequency;
    if (contact->reaction > 0) {
        stiffness = nd_stable_stiffness(contact, stiffness, damper, substep);
    }
    contact->carcass = stiffness;
    float give = 1 / (damper + substep * stiffness);

    float peak = contact->friction * contact->load,
          slip = sqrtf(tyre->past_peak[0] * tyre->past_peak[0] +
                       tyre->past_peak[1] * tyre->past_peak[1]),
          fade = nd_max(slip - 1, 0) * (1 / FADE_WIDTH),
          rolling = nd_max(fabsf(along), fabsf(tyre->spin * radius)),
          creep = nd_min(rolling / (peak * (2 - nd_min(slip, 1))), 1e12f);
    along -= response[0] * impulse[0] + response[2] * impulse[1];
    across -= response[2] * impulse[0] + response[1] * impulse[1];
    tyre_system system = {
        response[0] + give * per_second + creep * settings->peak_slip_ratio,
        response[1] + give * per_second + creep * settings->peak_slip_angle,
        response[2],
        along + give * tyre->spring[0],
        across + give * tyre->spring[1],
        peak * (settings->sliding_grip + (1 - settings->sliding_grip) / (1 + fade * fade)),
        radius,
        contact->inertia,
        tyre->spin + (contact->torque + wheel->transfer) * substep / contact->inertia,
    };
    contact->rigidity = response[0] / system.xx + response[1] / system.yy;
    tyre->spin =
        solve_with_aids(&system, wheel, along + response[0] * impulse[0],
                        brake * substep + contact->rolling_resistance * contact->load * radius,
                        contact->torque * substep, impulse);

    float relaxation = substep * stiffness * give;
    for (int k = 0; k < 2; k++) {
        tyre->force[k] = impulse[k] * per_second;
        tyre->spring[k] -= relaxation * (tyre->force[k] + tyre->spring[k]);
    }
    tyre->speed[0] = along + response[0] * impulse[0] + response[2] * impulse[1];
    tyre->speed[1] = across + response[2] * impulse[0] + response[1] * impulse[1];
    float reference = nd_max(rolling, ND_MIN_SLIP_SPEED);
    tyre->past_peak[0] =
        (tyre->spin * radius - tyre->speed[0]) / (reference * settings->peak_slip_ratio);
    tyre->past_peak[1] = tyre->speed[1] / (reference * settings->peak_slip_angle);
}

#endif
