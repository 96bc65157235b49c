// How each character model turns its controls and gravity into velocity. There is no collision
// here.
#ifndef ND_VELOCITY_MODEL_H
#define ND_VELOCITY_MODEL_H

#include "move_state.h"

// Advances the character's velocity by `duration` seconds. `acceleration` comes from outside
// forces. Returns how far the character would move in its moving frame if nothing were in the way.
nd_vec3 nd_advance_velocity(nd_move_state *state, nd_vec3 acceleration, float duration);

// Returns the gravity on the character in the air, in m/s^2, before any multiplier for falling.
float nd_rise_gravity(const nd_move_state *state);

// Returns the upward speed, in m/s, with which the character rises by `height` metres where it is.
// It must have some gravity.
float nd_jump_speed(const nd_move_state *state, float height);

// Gives the character the velocity of a jump. Call it before the ground is cleared, as the force
// model jumps partly along the ground's normal.
void nd_start_jump(nd_move_state *state);

#endif
