// Planning a character's tick before the solver runs, and mending the plan afterwards.
#ifndef ND_MOVE_PLAN_H
#define ND_MOVE_PLAN_H

#include "move_state.h"

typedef struct nd_move_plan {
    nd_move_state mover;  // As the tick leaves it.
    nd_vec3 intent;       // The change in velocity that its controls, gravity and forces asked for.
    nd_body first_ground; // What it stood on as it set out.

    nd_pose foreseen_ground; // Where it expects its ground to end the tick, and how fast.
    nd_vec3 foreseen_ground_velocity;
    nd_vec3 weight; // The force that it puts on dynamic ground, apart from the solver's.

    // How the plan was put to the solver.
    nd_velocity saved_velocity, saved_acceleration;
    nd_vec3 start_velocity;
    uint32_t steady_pair; // With its ground, if that is not collided afresh; or ND_NONE.
    bool coupled;         // The solver may have something to add: a joint, or a dynamic body.

    nd_mesh_memo ground_memo; // Unlike the rest, it lasts from tick to tick.
} nd_move_plan;

// The share of a step's jolt that is left after a tick.
float nd_step_offset_decay(float dt);

// Both only read the scene, so threads may call them for different characters at once.
void nd_plan_tick(const nd_scene *scene, const nd_field_store *field_store,
                  const nd_character *character, float step_fade, nd_move_plan *plan);

// With every body where the tick has left it, moves the character as the solver found it pushed.
void nd_correct_plan(nd_move_plan *plan, nd_vec3 travel, nd_vec3 velocity_change, bool lifted);

#endif
