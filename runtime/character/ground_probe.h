// The ground probe that all three models share: a sphere cast down through the character's foot.
#ifndef ND_GROUND_PROBE_H
#define ND_GROUND_PROBE_H

#include "move_state.h"

// Where to look, and what counts as ground. Heights are measured along the character's vertical,
// from a reference plane.
typedef struct nd_ground_probe {
    nd_vec3 plane_point, plane_normal; // The reference plane. Its point is relative to the foot.
    float lift, drop;   // How far above the foot the sphere starts, and how far below it ends.
    float highest_edge; // No edge that is higher than this counts as ground.
    float lowest_point; // No point that is lower than this counts as ground.
    // Whether a steep surface counts as ground when it leads to a tread no higher than
    // `highest_edge`.
    bool climb_steps;
    nd_vec3 travel; // The step's motion, to tell walking onto a stair from walking off a ledge.
} nd_ground_probe;

typedef struct nd_ground_hit {
    nd_character_contact contact; // The offset is from the foot before it rises.
    float rise; // How far the foot must rise to rest there. It is negative for a drop.
} nd_ground_hit;

// Finds the highest walkable hit, or the flattest of several at that height. Returns false if there
// is none.
bool nd_probe_ground(const nd_move_state *state, const nd_ground_probe *probe,
                     nd_ground_hit *result);

#endif
