// The ground probe that all three models share: a ball, dropped through the character's foot.
#ifndef ND_GROUND_PROBE_H
#define ND_GROUND_PROBE_H

#include "move_state.h"

// What the character may stand on. Heights are taken along its vertical, from the plane through
// `level` with this `normal`.
typedef struct nd_ground_probe {
    nd_vec3 level, normal; // `level` is relative to the foot.
    float lift, drop;      // How far above and below the foot the ball starts and ends.
    float highest_edge;    // No edge higher than this is footing.
    float lowest;          // Nor is any point lower.
    // Whether a steep surface is footing when it leads to a tread that is no higher.
    bool steps;
    nd_vec3 travel; // Of the stride, for telling a step that is met from a ledge that is left.
} nd_ground_probe;

typedef struct nd_ground_hit {
    nd_character_contact contact; // Relative to the foot before it rises.
    float rise;                   // How far the foot must rise to rest there.
} nd_ground_hit;

// The highest support that is walkable; among those that touch, the flattest.
bool nd_probe_ground(const nd_move_state *m, const nd_ground_probe *probe, nd_ground_hit *support);

#endif
