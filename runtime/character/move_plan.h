// Plans a character's move for one tick before the solver runs, and corrects the plan afterwards.
#ifndef ND_MOVE_PLAN_H
#define ND_MOVE_PLAN_H

#include "move_state.h"

typedef struct nd_move_plan {
    nd_move_state state;     // The character at the end of the tick.
    nd_vec3 velocity_change; // The change that the controls, gravity and forces asked for.
    nd_body start_ground;    // What the character stood on at the start of the move.

    // The pose and the velocity that the ground was predicted to have at the end of the tick.
    nd_pose predicted_ground;
    nd_vec3 predicted_ground_velocity;
    nd_vec3 weight; // The force on dynamic ground that the solver does not already apply.

    // The body's velocity and acceleration before nd_submit_plan, in case the tick is cancelled.
    nd_velocity saved_velocity, saved_acceleration;
    nd_vec3 start_velocity; // The velocity that nd_submit_plan gave the body.
    uint32_t reused_pair;   // The pair with the ground if the narrow phase may skip it, or ND_NONE.
    bool coupled; // Whether a joint or a dynamic body may push the character off its plan.
    nd_vec3 given_velocity; // The velocity in the world before the character itself changed it.
    nd_vec3 solver_change;  // The velocity that the solver added to the plan's.
    nd_vessel vessel;       // What takes the reaction to the character's pushes. It may be empty.

    nd_mesh_cache ground_cache; // Unlike the rest, this is kept from tick to tick.
} nd_move_plan;

// Returns the fraction of `step_offset` that is left after a tick of `dt` seconds.
float nd_step_offset_decay(float dt);

// Plans one tick. This and nd_correct_plan only read the scene, so threads may call them for
// different characters at once. The caller sets the `stored` and `water_store` of the plan's state.
void nd_plan_tick(const nd_scene *scene, const nd_field_store *field_store,
                  const nd_character *before, float offset_decay, nd_move_plan *plan);

// Moves the character on by `travel`, with collisions, after the solver has pushed it. Every body
// must already be where the tick leaves it. `lifted` takes the character off the ground.
void nd_correct_plan(nd_move_plan *plan, nd_vec3 travel, nd_vec3 velocity_change, bool lifted);

#endif
