// Changes bodies, and keeps the trees, the contact graph and the islands consistent with them.
#include "rigid_body.h"

#include "broad_phase.h"
#include "contact_graph.h"
#include "ignored_pairs.h"
#include "island.h"
#include "joint_graph.h"
#include "mass_properties.h"
#include "nadir/body_properties.h"
#include "surface.h"

// A locked axis takes whatever torque keeps it still, which amounts to one step of Gaussian
// elimination on the inverse inertia (a Schur complement).
nd_sym3 nd_specific_inverse_inertia(const nd_rigid_body *body) {
    uint8_t locks = body->settings.lock_rotation;
    if (locks == 7) {
        return (nd_sym3){0};
    }
    const nd_inertia *inertia = nd_inertia_of(body);
    nd_sym3 m = inertia->isotropic ? inertia->inverse
                                   : nd_sym_rotate(&inertia->inverse, body->pose.rotation);
    if (locks == 0) {
        return m;
    }
    for (int axis = 0; axis < 3; axis++) {
        nd_vec3 column =
            nd_sym_apply(&m, nd_zero_locked_axes(nd_splat(1), (uint8_t)(7 ^ 1 << axis)));
        float inverse_pivot = locks >> axis & 1 ? 1 / nd_component(column, axis) : 0;
        m = (nd_sym3){
            m.xx - inverse_pivot * column.x * column.x, m.yy - inverse_pivot * column.y * column.y,
            m.zz - inverse_pivot * column.z * column.z, m.xy - inverse_pivot * column.x * column.y,
            m.xz - inverse_pivot * column.x * column.z, m.yz - inverse_pivot * column.y * column.z};
    }
    // Clears what rounding left on locked axes.
    nd_vec3 mask = nd_zero_locked_axes(nd_splat(1), locks);
    return (nd_sym3){m.xx * mask.x,          m.yy * mask.y,          m.zz * mask.z,
                     m.xy * mask.x * mask.y, m.xz * mask.x * mask.z, m.yz * mask.y * mask.z};
}

// Solves v' = a - drag v exactly over `time` seconds.
static nd_drag drag_over(float drag, float time) {
    double decay = (double)drag * time, velocity_scale = nd_exp(-decay);
    return (nd_drag){(float)velocity_scale,
                     decay > 1e-9 ? (float)((1 - velocity_scale) / drag) : time};
}

static void set_origin_pose(nd_rigid_body *body, nd_pose origin) {
    body->pose.position =
        nd_offset(origin.position, nd_rotate(origin.rotation, body->local_center));
    body->pose.rotation = origin.rotation;
    body->previous_pose = body->pose;
}

// Stores a body's settings, and the values that are derived from them.
static void store_settings(nd_scene *scene, nd_rigid_body *body, const nd_body_settings *settings) {
    nd_shape_retain(settings->shape);
    nd_shape_retain(settings->visual);
    nd_shape_release(body->settings.shape);
    nd_shape_release(body->settings.visual);
    nd_surface_retain(settings->surface);
    nd_surface_release(body->settings.surface);
    body->settings = *settings;
    nd_count_surfaces(scene, body);
    bool dynamic = nd_is_dynamic(body);
    body->mass = dynamic ? (float)nd_settings_mass(settings) : 0;
    body->inverse_mass = dynamic ? 1 / body->mass : 0;
    body->local_center = dynamic ? nd_settings_center(settings) : ND_ZERO;
    body->has_own_inertia = dynamic && nd_settings_change_inertia(settings);
    if (body->has_own_inertia) {
        body->own_inertia = nd_inertia_from_moments(nd_settings_inertia(settings));
    }
    body->rotation_radius = settings->shape->rotation_radius +
                            nd_length(nd_sub(body->local_center, settings->shape->center));
    body->drag = drag_over(settings->drag, scene->substep);
    body->angular_drag = drag_over(settings->angular_drag, scene->substep);
}

static nd_velocity apply_locks(nd_velocity velocity, const nd_body_settings *settings) {
    return (nd_velocity){nd_zero_locked_axes(velocity.linear, settings->lock_position),
                         nd_zero_locked_axes(velocity.angular, settings->lock_rotation)};
}

void nd_activate_body(nd_scene *scene, uint32_t body) {
    nd_rigid_body *record = &scene->bodies.items[body];
    if (nd_is_dynamic(record) &&
        (record->settings.lock_position | record->settings.lock_rotation)) {
        record->velocity = apply_locks(record->velocity, &record->settings);
        record->acceleration = apply_locks(record->acceleration, &record->settings);
    }
    nd_wake(scene, body);
    record->rest_time = 0;
    nd_bitset_add(&scene->dirty, body);
}

void nd_accelerate(nd_scene *scene, uint32_t body, nd_velocity change, bool instant) {
    nd_rigid_body *record = &scene->bodies.items[body];
    if (!nd_is_dynamic(record) || (nd_is_zero(change.linear) && nd_is_zero(change.angular))) {
        return;
    }
    nd_velocity *total = instant ? &record->velocity : &record->acceleration;
    float per_second = instant ? 1 : (float)scene->rate;
    total->linear =
        nd_limit_length(nd_add(total->linear, change.linear), (float)ND_MAX_SPEED * per_second);
    total->angular =
        nd_limit_length(nd_add(total->angular, change.angular), (float)ND_MAX_SPIN * per_second);
    nd_activate_body(scene, body);
}

void nd_apply_force_at(nd_scene *scene, uint32_t body, nd_vec3 force, nd_vec3 arm, bool instant) {
    const nd_rigid_body *record = &scene->bodies.items[body];
    nd_sym3 inverse = nd_specific_inverse_inertia(record);
    nd_vec3 linear = nd_limit_length(nd_scale(force, record->inverse_mass), ND_MAX_SPECIFIC_FORCE);
    nd_accelerate(scene, body, (nd_velocity){linear, nd_sym_apply(&inverse, nd_cross(arm, linear))},
                  instant);
}

// Puts a body in the broad phase, and wakes it if it can move.
static void enter_scene(nd_scene *scene, uint32_t body) {
    const nd_rigid_body *record = &scene->bodies.items[body];
    scene->motions.items[body] = (nd_motions){0};
    scene->slots.items[body] = 0;
    nd_add_proxy(scene, body);
    if (record->settings.shape->kind == ND_SHAPE_HEIGHTFIELD) {
        nd_bitset_add(&scene->heightfields, body);
        scene->totals.heightfields++;
    }
    if (nd_is_dynamic(record) || !nd_is_zero(record->velocity.linear) ||
        !nd_is_zero(record->velocity.angular)) {
        nd_activate_body(scene, body);
    }
}

// Makes the narrow phase collide a link's pair again, and wakes the body at its far end.
static void wake_across(nd_scene *scene, uint32_t link) {
    const nd_rigid_body *own = &scene->bodies.items[nd_link_other(scene, link ^ 1)],
                        *other = &scene->bodies.items[nd_link_other(scene, link)];
    scene->pairs.items[link / 2].motion_budget = 0;
    if (nd_either_is_sensor(own, other) || !nd_can_pair(own, other)) {
        nd_bitset_add(&scene->awake_pairs, link / 2);
    } else if (nd_is_dynamic(other)) {
        nd_activate_body(scene, nd_link_other(scene, link));
    }
}

void nd_recheck_pair(nd_scene *scene, uint32_t first, uint32_t second) {
    uint32_t link = nd_find_link(scene, first, second);
    if (link != ND_NONE) {
        wake_across(scene, link);
        wake_across(scene, link ^ 1);
    }
}

void nd_wake_neighbours(nd_scene *scene, uint32_t body) {
    const nd_rigid_body *bodies = scene->bodies.items;
    for (uint32_t link = bodies[body].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        wake_across(scene, link);
    }
    for (uint32_t end = bodies[body].first_joint; end != ND_NONE; end = nd_next_joint(scene, end)) {
        uint32_t other = nd_joint_other(scene, end);
        if (other != ND_NONE && nd_is_dynamic(&bodies[other])) {
            nd_activate_body(scene, other);
        }
    }
}

static void remove_pairs(nd_scene *scene, uint32_t body) {
    while (scene->bodies.items[body].first_link != ND_NONE) {
        nd_remove_pair(scene, scene->bodies.items[body].first_link / 2);
    }
}

// A renewed pair goes to the front of the body's list, so this visits each pair once.
static void renew_pairs(nd_scene *scene, uint32_t body) {
    for (uint32_t link = scene->bodies.items[body].first_link, next; link != ND_NONE; link = next) {
        next = scene->links.items[link].next;
        nd_renew_pair(scene, link / 2);
    }
}

// Takes a body out of the broad phase and every set. Its pairs and joints stay.
static void leave_scene(nd_scene *scene, uint32_t body) {
    nd_wake_neighbours(scene, body);
    nd_remove_proxy(scene, body);
    nd_rigid_body *record = &scene->bodies.items[body];
    nd_shape_release(record->previous_shape);
    record->previous_shape = NULL;
    record->morphing = false;
    record->ground_rise = 0;
    scene->totals.heightfields -= nd_bitset_has(&scene->heightfields, body);
    nd_bitset_remove(&scene->heightfields, body);
    nd_bitset_remove(&scene->awake, body);
    nd_bitset_remove(&scene->dirty, body);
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
    *body = (nd_rigid_body){.generation = generation,
                            .first_link = ND_NONE,
                            .first_joint = ND_NONE,
                            .first_ignored = ND_NONE,
                            .character = ND_NONE,
                            .gravity = scene->totals.gravity,
                            .velocity = def->velocity};
    store_settings(scene, body, &def->settings);
    set_origin_pose(body, def->pose);
    enter_scene(scene, index);
    return index;
}

void nd_remove_body(nd_scene *scene, uint32_t body) {
    while (scene->bodies.items[body].first_joint != ND_NONE) {
        nd_remove_joint(scene, scene->bodies.items[body].first_joint / 2);
    }
    leave_scene(scene, body);
    remove_pairs(scene, body);
    nd_remove_ignored_pairs_of(scene, body);
    nd_shape_release(scene->bodies.items[body].settings.shape);
    nd_shape_release(scene->bodies.items[body].settings.visual);
    nd_surface_release(scene->bodies.items[body].settings.surface);
    scene->bodies.items[body].settings = (nd_body_settings){0};
    nd_count_surfaces(scene, &scene->bodies.items[body]);
    scene->bodies.items[body] = (nd_rigid_body){.next = scene->totals.free_body};
    scene->totals.free_body = body;
    scene->totals.bodies--;
}

// Shapes with one digest have their surfaces in the same places, but those may be other surfaces.
static bool same_shape(const nd_shape *one, const nd_shape *other) {
    bool same = one->digest == other->digest;
    for (uint32_t entry = 1; same && entry <= one->surfaces.palette.count; entry++) {
        same = nd_surface_of_entry(&one->surfaces, entry) ==
               nd_surface_of_entry(&other->surfaces, entry);
    }
    return same;
}

// Whether the simulation would see no difference between two values of a property.
static bool same_value(const nd_body_property *property, const nd_body_settings *a,
                       const nd_body_settings *b) {
    const void *first = nd_property_field(a, property), *second = nd_property_field(b, property);
    switch (property->kind) {
    case ND_PROPERTY_NUMBER:
        return *(const float *)first == *(const float *)second;
    case ND_PROPERTY_MASS:
    case ND_PROPERTY_DENSITY:
        return nd_settings_mass(a) == nd_settings_mass(b);
    case ND_PROPERTY_SHAPE: {
        const nd_shape *one = *(nd_shape *const *)first, *other = *(nd_shape *const *)second;
        return one == other || (one && other && same_shape(one, other));
    }
    case ND_PROPERTY_CENTER_OF_MASS: // A new density can move a compound's centre too.
        return a->custom_center == b->custom_center &&
               nd_is_zero(nd_sub(nd_settings_center(a), nd_settings_center(b)));
    default:
        return memcmp(first, second, property->size) == 0;
    }
}

// The strongest effect among the properties that differ between two settings.
static nd_property_effect effect_of_change(const nd_body_settings *from,
                                           const nd_body_settings *to) {
    nd_property_effect effect = ND_EFFECT_NONE;
    for (int i = 0; i < nd_body_property_count; i++) {
        const nd_body_property *property = &nd_body_properties[i];
        if (property->effect > effect && !same_value(property, from, to)) {
            effect = property->effect;
        }
    }
    return effect;
}

// The saved impulses were sized for the old mass, and would throw a body that is now much lighter.
static void clear_warm_start(nd_scene *scene, uint32_t body) {
    for (uint32_t link = scene->bodies.items[body].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        nd_set_manifold_count(scene, link / 2, 0);
    }
    for (uint32_t end = scene->bodies.items[body].first_joint; end != ND_NONE;
         end = nd_next_joint(scene, end)) {
        memset(scene->joints.items[end / 2].impulses, 0, sizeof scene->joints.items->impulses);
    }
}

void nd_change_settings(nd_scene *scene, uint32_t body, const nd_body_settings *settings) {
    nd_rigid_body *record = &scene->bodies.items[body];
    nd_property_effect effect = effect_of_change(&record->settings, settings);
    if (effect != ND_EFFECT_REINSERT) {
        float old_mass = record->mass;
        store_settings(scene, record, settings);
        if (effect == ND_EFFECT_WAKE) {
            nd_wake_neighbours(scene, body);
            nd_activate_body(scene, body);
        }
        if (record->mass < old_mass / 2) {
            clear_warm_start(scene, body);
        }
        return;
    }
    nd_pose origin = nd_origin_pose(record, record->pose);
    leave_scene(scene, body);
    if (settings->sensor != record->settings.sensor) {
        remove_pairs(scene, body); // A contact cannot go on as an overlap, nor the reverse.
    }
    store_settings(scene, record, settings);
    renew_pairs(scene, body);
    set_origin_pose(record, origin);
    record->target_state = ND_TARGET_NONE;
    record->acceleration = nd_is_dynamic(record) ? record->acceleration : (nd_velocity){0};
    record->velocity = settings->type == ND_BODY_STATIC ? (nd_velocity){0} : record->velocity;
    enter_scene(scene, body);
}

void nd_swap_shape(nd_scene *scene, uint32_t body, nd_shape *shape) {
    nd_rigid_body *record = &scene->bodies.items[body];
    nd_body_settings settings = record->settings;
    settings.shape = shape;
    store_settings(scene, record, &settings);
}

void nd_teleport(nd_scene *scene, uint32_t body, nd_pose origin) {
    nd_rigid_body *record = &scene->bodies.items[body];
    set_origin_pose(record, origin);
    record->target_state =
        record->target_state == ND_TARGET_PENDING ? ND_TARGET_REACHED : record->target_state;
    nd_wake_neighbours(scene, body);
    nd_activate_body(scene, body);
    if (nd_fit_bounds(scene, body)) {
        nd_move_proxy(scene, body);
    }
}
