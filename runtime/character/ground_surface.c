// Turns a surface's settings into a character's traction, and the velocity that carries it.
#include "ground_surface.h"

nd_vec3 nd_conveyor_velocity(const nd_scene *scene, const nd_character_contact *contact) {
    const nd_rigid_body *body = &scene->bodies.items[contact->body.index];
    return nd_project_on_plane(nd_surface_at(scene, body, contact->subshape).velocity,
                               contact->normal);
}

// Metrics ask for far more acceleration than any real friction gives, and a surface of the default
// friction must let a character meet them. So a friction f grips as f / (1 - (f / default)^4). That
// is Coulomb's law to within 1% up to 0.19, and it grows without limit toward the default.
float nd_surface_traction(const nd_move_state *state) {
    const nd_character_contact *ground = &state->character.ground;
    const nd_rigid_body *body = &state->scene->bodies.items[ground->body.index];
    if (!nd_felt_surface(state->scene, body,
                         nd_surface_entry(body->settings.shape, ground->subshape))) {
        return FLT_MAX;
    }
    float friction = nd_surface_at(state->scene, body, ground->subshape).friction,
          ratio = friction / ND_DEFAULT_FRICTION,
          load = nd_length(state->gravity) * nd_dot(ground->normal, state->character.vertical);
    return ratio < 1 ? load * friction / (1 - ratio * ratio * ratio * ratio) : FLT_MAX;
}
