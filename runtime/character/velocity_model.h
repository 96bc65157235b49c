// How each model answers its controls and gravity: the laws of its velocity, with no geometry.
#ifndef ND_VELOCITY_MODEL_H
#define ND_VELOCITY_MODEL_H

#include "move_state.h"

// Advances the mover's velocity by `duration`, under `acceleration` from outside too. Returns how
// far it would move in its frame, with nothing in its way.
nd_vec3 nd_advance_velocity(nd_move_state *m, nd_vec3 acceleration, float duration);

// What pulls it back in the air, in m/s^2, before any multiplier for falling.
float nd_rise_gravity(const nd_move_state *m);

// Gives it the velocity of a jump. It is still on the ground, or has just left it.
void nd_start_jump(nd_move_state *m);

#endif
