// How characters keep out of each other, although all of them plan their ticks at the same time.
//
// Two characters divide the gap between them with a plane, and each keeps to its own side of it for
// the tick. These are the buffered Voronoi cells of Zhou, Wang, Bandyopadhyay and Schwager.
// Standing still is always allowed, so a boundary can only slow a character. Two simulated
// characters need no boundary, as the solver keeps them apart.
#ifndef ND_CROWD_H
#define ND_CROWD_H

#include "move_state.h"

// Only this many of the nearest characters are considered.
#define ND_MAX_CROWD 12

// Another character, as seen at the start of the tick.
typedef struct nd_crowd_member {
    nd_character_contact contact; // The nearest point of its capsule.
    float gap;                    // Metres. It is negative for an overlap.
    float room;                   // The part of the gap that this character may use, in metres.
    float
        drift; // How fast, in m/s, the two characters' grounds carry the boundary toward this one.
    bool bounded; // Whether there is a boundary between the two.
    // The gap, in metres, that this character backs away to, or -FLT_MAX if it stands its ground.
    float wanted_gap;
} nd_crowd_member;

typedef struct nd_crowd {
    nd_point start; // The character's foot at the start of the tick.
    int count;
    nd_crowd_member members[ND_MAX_CROWD];
} nd_crowd;

// Lists the characters that matter to one which moves at most `distance` metres in this tick.
void nd_find_crowd(const nd_move_state *state, float distance, nd_crowd *crowd);

// Returns the distance, in metres, from the capsule to its boundary with a member of its crowd.
float nd_boundary_gap(const nd_move_state *state, const nd_crowd_member *member);

// Whether a boundary stands in for `body` as an obstacle.
bool nd_has_boundary(const nd_move_state *state, uint32_t body);

// Returns a step's `travel`, steered so that the character backs away from those that it overlaps
// or must let go first. Changes the character's velocity to match.
nd_vec3 nd_give_way(nd_move_state *state, nd_vec3 travel, float duration);

#endif
