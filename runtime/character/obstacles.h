// What a character's capsule touches apart from its footing, and getting clear of that.
#ifndef ND_OBSTACLES_H
#define ND_OBSTACLES_H

#include "move_state.h"

#define ND_MAX_OBSTACLES 16

typedef struct nd_obstacle {
    nd_character_contact contact;
    float gap;
    nd_mass_class heft;
} nd_obstacle;

// Static ones come first and loose ones last: where not all can be kept clear of, the first win.
typedef struct nd_obstacles {
    nd_obstacle items[ND_MAX_OBSTACLES];
    int count;
} nd_obstacles;

// Those that the capsule overlaps, or is within a centimetre of.
void nd_find_obstacles(const nd_move_state *m, nd_obstacles *found);

// Whether the character may not gain height from a surface that faces this way.
bool nd_is_wall(const nd_move_state *m, nd_character_contact contact);

typedef struct nd_depenetration {
    nd_vec3 push;
    float depth;        // Of the deepest overlap. 0 if there is nothing to get clear of.
    uint32_t jammed_by; // The body that could not be cleared, or ND_NONE.
    bool from_below;    // That body is under the character.
} nd_depenetration;

// The shortest way out. On the ground it stays in the ground's plane, and walls lift it by no more
// than `lift` in the air. `travel` is the character's own move into them. Adds those that it
// pressed against to `pressed`.
nd_depenetration nd_find_depenetration(const nd_move_state *m, const nd_obstacles *obstacles,
                                       nd_vec3 travel, float lift, nd_obstacles *pressed);

// Whether it is inside things that leave it no way out.
bool nd_is_jammed(const nd_move_state *m);

// Takes from the mover's velocity whatever leads into these, and shoves those that are dynamic.
void nd_clip_velocity(nd_move_state *m, const nd_obstacles *pressed);

// Whether steep obstacles together hold the character up as walkable ground would.
bool nd_find_wedge(const nd_move_state *m, const nd_obstacles *obstacles,
                   nd_character_contact *footing);

#endif
