// Obstacles: what a character's capsule touches apart from its ground, and how it gets clear of
// them.
#ifndef ND_OBSTACLES_H
#define ND_OBSTACLES_H

#include "neighbours.h"

#define ND_MAX_OBSTACLES 16

typedef struct nd_obstacle {
    nd_character_contact contact;
    float gap; // Metres. It is negative for an overlap.
    nd_mass_class mass_class;
    bool is_boundary; // Whether this is the boundary with another character: see crowd.h.
} nd_obstacle;

// A list in order of priority, from static bodies to light ones. If the capsule cannot clear them
// all, the earlier ones win.
typedef struct nd_obstacles {
    nd_obstacle items[ND_MAX_OBSTACLES];
    int count;
} nd_obstacles;

// Lists the obstacles that the capsule overlaps, or is within a centimetre of.
void nd_find_obstacles(const nd_move_state *state, nd_obstacles *found);

// Whether a contact is a wall: a surface from which the character must not gain height.
bool nd_is_wall(const nd_move_state *state, nd_character_contact contact);

typedef struct nd_depenetration {
    nd_vec3 push;       // The translation that takes the capsule out of the obstacles.
    float depth;        // The depth of the deepest overlap, or 0 if there is nothing to get out of.
    uint32_t jammed_by; // The body that could not be cleared, or ND_NONE.
    bool from_below;    // Whether that body is under the character.
} nd_depenetration;

// Finds the shortest translation out of the obstacles. On the ground, it lies in the ground's
// plane. In the air, walls raise the capsule by no more than `lift`. `travel` is the character's
// move so far in this step. The ones that pushed the capsule are added to `pressed`.
nd_depenetration nd_find_depenetration(const nd_move_state *state, const nd_obstacles *obstacles,
                                       nd_vec3 travel, float lift, nd_obstacles *pressed);

// Whether the capsule is inside obstacles that leave it no way out.
bool nd_is_jammed(const nd_move_state *state);

// Removes the part of the velocity that leads into these obstacles, and pushes those that are
// dynamic.
void nd_clip_velocity(nd_move_state *state, const nd_obstacles *pressed);

// Whether several steep obstacles together support the character as walkable ground would. If so,
// sets `ground`.
bool nd_find_wedge(const nd_move_state *state, const nd_obstacles *obstacles,
                   nd_character_contact *ground);

#endif
