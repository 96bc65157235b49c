// Keeps the trees, the contact graph and the islands in step with changes to a body.
#include "rigid_body.h"

#include "broad_phase.h"
#include "contact_graph.h"
#include "island.h"

double nd_settings_mass(const nd_body_settings *settings) {
    return settings->mass > 0 ? settings->mass
                              : (double)settings->density * settings->shape->volume;
}

static nd_drag drag_over(float drag, float time) {
    double decay = (double)drag * time, keep = nd_exp(-decay);
    return (nd_drag){(float)keep, decay > 1e-9 ? (float)((1 - keep) / drag) : time};
}

static void place(nd_rigid_body *body, nd_pose origin) {
    body->pose.position =
        nd_offset(origin.position, nd_rotate(origin.rotation, body->local_center));
    body->pose.rotation = origin.rotation;
    body->previous_pose = body->pose;
}

static void adopt_settings(const nd_scene *scene, nd_rigid_body *body,
                           const nd_body_settings *settings) {
    nd_shape_retain(settings->shape);
    nd_shape_release(body->settings.shape);
    body->settings = *settings;
    bool dynamic = nd_is_dynamic(body);
    body->mass = dynamic ? (float)nd_settings_mass(settings) : 0;
    body->inverse_mass = dynamic ? 1 / body->mass : 0;
    body->local_center = dynamic ? settings->shape->center : ND_ZERO;
    body->drag = drag_over(settings->drag, scene->substep);
    body->angular_drag = drag_over(settings->angular_drag, scene->substep);
}

void nd_disturb(nd_scene *scene, uint32_t body) {
    nd_wake(scene, body);
    scene->bodies.items[body].rest_time = 0;
    nd_bitset_add(&scene->disturbed, body);
}

static void enter_scene(nd_scene *scene, uint32_t body) {
    const nd_rigid_body *record = &scene->bodies.items[body];
    scene->motions.items[body] = (nd_motions){0};
    scene->slots.items[body] = 0;
    nd_add_proxy(scene, body);
    if (nd_is_dynamic(record) || !nd_is_zero(record->velocity.linear) ||
        !nd_is_zero(record->velocity.angular)) {
        nd_disturb(scene, body);
    }
}

// Wakes the dynamic bodies near this one, and has them collided with it afresh.
static void stir_neighbours(nd_scene *scene, uint32_t body) {
    for (uint32_t link = scene->bodies.items[body].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        uint32_t other = nd_link_other(scene, link);
        scene->pairs.items[link / 2].slack = 0;
        if (nd_is_dynamic(&scene->bodies.items[other])) {
            nd_disturb(scene, other);
        }
    }
}

static void leave_scene(nd_scene *scene, uint32_t body) {
    stir_neighbours(scene, body);
    while (scene->bodies.items[body].first_link != ND_NONE) {
        nd_remove_pair(scene, scene->bodies.items[body].first_link / 2);
    }
    nd_remove_proxy(scene, body);
    nd_bitset_remove(&scene->awake, body);
    nd_bitset_remove(&scene->disturbed, body);
}

uint32_t nd_add_body(nd_scene *scene, const nd_body_def *def, uint32_t generation) {
    uint32_t index = scene->totals.free_body;
    if (index == ND_NONE) {
        index = scene->bodies.count++;
        scene->motions.count = scene->proxies.count = scene->slots.count = scene->bodies.count;
    } else {
        scene->totals.free_body = scene->bodies.items[index].next;
    }
    scene->totals.bodies++;
    nd_rigid_body *body = &scene->bodies.items[index];
    *body =
        (nd_rigid_body){.generation = generation, .first_link = ND_NONE, .velocity = def->velocity};
    adopt_settings(scene, body, &def->settings);
    place(body, def->pose);
    enter_scene(scene, index);
    return index;
}

void nd_remove_body(nd_scene *scene, uint32_t body) {
    leave_scene(scene, body);
    nd_shape_release(scene->bodies.items[body].settings.shape);
    scene->bodies.items[body] = (nd_rigid_body){.next = scene->totals.free_body};
    scene->totals.free_body = body;
    scene->totals.bodies--;
}

static bool same_physics(const nd_body_settings *a, const nd_body_settings *b) {
    return nd_settings_mass(a) == nd_settings_mass(b) && a->friction == b->friction &&
           a->restitution == b->restitution && a->drag == b->drag &&
           a->angular_drag == b->angular_drag && a->gravity_scale == b->gravity_scale;
}

// The saved impulses were sized for the old mass, and would throw a body that is now much lighter.
static void forget_impulses(nd_scene *scene, uint32_t body) {
    for (uint32_t link = scene->bodies.items[body].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        nd_resize_pair(scene, link / 2, 0);
    }
}

void nd_change_settings(nd_scene *scene, uint32_t body, const nd_body_settings *settings) {
    nd_rigid_body *record = &scene->bodies.items[body];
    if (settings->type == record->settings.type &&
        settings->shape->digest == record->settings.shape->digest) {
        bool felt = !same_physics(settings, &record->settings);
        float old_mass = record->mass;
        adopt_settings(scene, record, settings);
        if (felt) {
            stir_neighbours(scene, body);
            nd_disturb(scene, body);
        }
        if (record->mass < old_mass / 2) {
            forget_impulses(scene, body);
        }
        return;
    }
    nd_pose origin = nd_origin_pose(record, record->pose);
    leave_scene(scene, body);
    adopt_settings(scene, record, settings);
    place(record, origin);
    record->arrival = ND_NO_TARGET;
    record->acceleration = nd_is_dynamic(record) ? record->acceleration : (nd_velocity){0};
    record->velocity = settings->type == ND_BODY_STATIC ? (nd_velocity){0} : record->velocity;
    enter_scene(scene, body);
}

void nd_teleport(nd_scene *scene, uint32_t body, nd_pose origin) {
    nd_rigid_body *record = &scene->bodies.items[body];
    place(record, origin);
    record->arrival = record->arrival == ND_ARRIVING ? ND_ARRIVED : record->arrival;
    stir_neighbours(scene, body);
    nd_disturb(scene, body);
    if (nd_fit_bounds(scene, body)) {
        nd_publish_bounds(scene, body);
    }
}
