// Moving a character a short way: with its ground, over steps, along walls, and onto new ground.
#ifndef ND_STRIDE_H
#define ND_STRIDE_H

#include "mover.h"

// The longest safe stride, against anything near, as a share of the radius.
#define ND_STRIDE_SHARE 0.5f

// Lets `duration` pass, in which the ground carries the character and it moves by `travel` itself.
// Its velocity was `earlier` when the stride began.
void nd_stride(nd_mover *m, nd_vec3 travel, nd_vec3 earlier, float duration);

// For a character that has just been put somewhere: stands it on any ground that is at its feet.
void nd_find_first_ground(nd_mover *m);

// Takes in any change in the velocity of the ground, and lets go of ground that is gone.
void nd_follow_ground(nd_mover *m, float duration);

// `coyote_time` is how long it may still jump.
void nd_leave_ground(nd_mover *m, float coyote_time);

#endif
