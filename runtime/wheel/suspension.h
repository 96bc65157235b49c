// The force of a strut in one substep: its spring and damper, its anti-roll bar and its bump stop.
#ifndef ND_SUSPENSION_H
#define ND_SUSPENSION_H

#include "wheel_contact.h"

// The bump stop is a critically damped spring of this frequency, in Hz, or of a tenth of the
// substep rate if that is less. It gives by 2 cm in a drop of 3 m.
#define BUMP_STOP_FREQUENCY 24.0f
// The fastest that a bump stop pushes a buried wheel out of the ground, in m/s.
#define MAX_PUSH_SPEED 2.0f
// Above this speed of compression, in m/s, the damper's force grows no more, as with a blow-off
// valve. A kerb at speed would otherwise be like a wall.
#define BLOW_OFF_SPEED 5.0f

// Returns the angular frequency of a stiff spring that asks for `frequency`, in Hz, but no more
// than `fraction` of the substep rate.
static inline float nd_stiff_frequency(float frequency, float fraction, float substep) {
    return 2 * (float)ND_PI * nd_min(frequency, fraction / substep);
}

// Returns the most stiffness that is stable beside a damper. The solver sees light dynamic ground
// give way, and cannot tell that something holds it up, so it finds the force only over many
// substeps. A spring that acted faster than that would overshoot more and more.
static inline float nd_stable_stiffness(const nd_wheel_contact *contact, float stiffness,
                                        float damper, float substep) {
    return nd_min(stiffness,
                  damper / (substep * (1 + substep * damper * contact->ground_response)));
}

// Returns the normal impulse for this substep, by the implicit Euler method. `velocity` is how fast
// the contact point leaves the ground, with the present `load` applied. `opposite` is the
// compression at the other end of the anti-roll bar.
static inline float nd_solve_suspension(nd_wheel_contact *contact, float velocity, float opposite,
                                        float substep) {
    const nd_wheel_settings *settings = &contact->wheel->settings;
    float secant = 1 / contact->cosine, compression = contact->wheel->compression,
          speed = -velocity * secant, next = compression + speed * substep;
    if (next <= 0 && compression <= 0) {
        contact->rigidity = 0;
        return 0;
    }
    // The strut's force is `force` + `damper` times the speed of compression after the substep.
    float stiffness = contact->stiffness + contact->bar,
          force = stiffness * compression - contact->bar * opposite,
          damper = contact->damper * (speed > BLOW_OFF_SPEED ? BLOW_OFF_SPEED / speed : 1) +
                   substep * stiffness;
    if (nd_max(next, compression) > settings->travel) {
        float frequency = nd_stiff_frequency(BUMP_STOP_FREQUENCY, 0.1f, substep),
              stop_damper = 2 * contact->share * frequency,
              stop = nd_stable_stiffness(contact, contact->share * frequency * frequency,
                                         stop_damper, substep),
              stop_force = stop * (compression - settings->travel);
        force += stop_force;
        damper += nd_max(stop_damper + substep * stop, stop_force / MAX_PUSH_SPEED);
    }
    float gain = substep * damper * secant * secant, response = contact->normal_response,
          softness = 1 / (1 + gain * response);
    contact->rigidity = 1 - softness;
    return nd_max(
        (substep * force * secant - gain * (velocity - response * contact->load)) * softness, 0);
}

#endif
