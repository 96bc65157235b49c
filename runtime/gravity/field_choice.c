// Chooses among overlapping fields: by priority, then by the distance to the ground along each
// field's direction, and then by age. Strength never decides.
#include "field_choice.h"

#include "containment.h"
#include "raycast.h"
#include "tree_search.h"

// Hysteresis: another field takes over from a body's current one only if its ground is nearer by
// this many metres, and also by this fraction.
#define SWITCH_MARGIN 0.25
#define SWITCH_FRACTION 0.1
// Between fields that are both new to a body, distances within this many metres are a tie.
#define TIE_DISTANCE 1e-3
// Nearer than this to a field's centre or axis, in metres, there is no direction to it.
#define MIN_CENTER_DISTANCE 1e-5f
// Longer than any distance within the world's extent.
#define MAX_RAY_LENGTH (4 * ND_MAX_POSITION)

bool nd_field_contains(const nd_scene *scene, const nd_field_def *def, nd_gravity_query query) {
    nd_pose pose = nd_field_pose(scene, def, query.time);
    return nd_shape_contains(def->volume,
                             nd_scale(nd_to_vec3(nd_to_local(&pose, query.point)), 1 / def->scale));
}

// Returns the vector from `point` to the point that a spherical or capsule field pulls toward.
static nd_vec3 to_attractor(const nd_field_def *def, nd_pose pose, nd_point point) {
    nd_vec3 to_origin = nd_displacement(point, pose.position);
    if (def->kind == ND_FIELD_SPHERICAL) {
        return to_origin;
    }
    const nd_shape *volume = def->volume;
    float cap = nd_is_convex(volume) ? volume->convex.radius : 0;
    nd_vec3 axis = nd_rotate(pose.rotation, ND_UP);
    return nd_add_scaled(to_origin, axis,
                         nd_clamp(-nd_dot(to_origin, axis),
                                  (volume->bounds.low.y + cap) * def->scale,
                                  (volume->bounds.high.y - cap) * def->scale));
}

nd_gravity_sample nd_sample_field(const nd_field_store *store, const nd_scene *scene,
                                  nd_gravity_query query, nd_gravity_sample last) {
    if (last.field.generation == 0) {
        return last;
    }
    const nd_field_def *def = &store->fields.items[last.field.index].def;
    nd_pose pose = nd_field_pose(scene, def, query.time);
    nd_gravity_sample sample = last;
    sample.strength = def->strength;
    nd_vec3 inward = def->kind == ND_FIELD_UNIFORM ? ND_ZERO : to_attractor(def, pose, query.point);
    float distance = nd_length(inward), falloff_radius = def->falloff_radius * def->scale;
    if (distance > MIN_CENTER_DISTANCE) {
        sample.direction = nd_scale(inward, (def->outward ? -1.0f : 1.0f) / distance);
    } else if (def->kind == ND_FIELD_UNIFORM || nd_is_zero(last.direction)) {
        sample.direction = nd_rotate(pose.rotation, nd_negate(ND_UP));
    }
    if (falloff_radius > 0 && distance > falloff_radius) {
        sample.strength *= (falloff_radius / distance) * (falloff_radius / distance);
    }
    return sample;
}

// An iterator over the fields that contain a point.
typedef struct field_search {
    const nd_field_store *store;
    const nd_scene *scene;
    nd_gravity_query query;
    nd_box_search search;
} field_search;

static void begin_search(field_search *fields) {
    nd_vec3 point = nd_to_vec3(fields->query.point);
    nd_box_search_begin(&fields->search, &fields->store->tree, (nd_bounds){point, point});
}

static const nd_field_record *next_field(field_search *fields, double min_priority,
                                         nd_field *handle) {
    for (uint32_t index; nd_box_search_next(&fields->search, &index);) {
        const nd_field_record *field = &fields->store->fields.items[index];
        nd_body carrier = field->def.carrier;
        if (field->def.priority >= min_priority &&
            (carrier.generation == 0 || carrier.index != fields->query.body) &&
            nd_field_contains(fields->scene, &field->def, fields->query)) {
            *handle = (nd_field){index, field->generation};
            return field;
        }
    }
    return NULL;
}

// Chooses among the fields that share the top priority, by casting a ray along each one's gravity.
static nd_gravity_sample break_tie(field_search *fields, double priority, nd_gravity_sample last) {
    nd_gravity_sample best = {0}, current = {0}, sample = last;
    double nearest = HUGE_VAL, current_distance = HUGE_VAL;
    begin_search(fields);
    while (next_field(fields, priority, &sample.field)) {
        sample.direction = last.direction;
        sample = nd_sample_field(fields->store, fields->scene, fields->query, sample);
        nd_ray_hit hit = nd_cast_ray(fields->scene,
                                     (nd_ray){fields->query.point, sample.direction, MAX_RAY_LENGTH,
                                              1u << ND_LAYER_GROUND, fields->query.body});
        double distance = hit.body == ND_NONE ? HUGE_VAL : hit.distance;
        if (sample.field.generation == last.field.generation) {
            current = sample;
            current_distance = distance;
        }
        if (best.field.generation == 0 || distance < nearest - TIE_DISTANCE ||
            (distance <= nearest + TIE_DISTANCE &&
             sample.field.generation < best.field.generation)) {
            best = sample;
            nearest = distance;
        }
    }
    double switch_distance =
        fmin(current_distance - SWITCH_MARGIN, current_distance * (1 - SWITCH_FRACTION));
    best = current.field.generation != 0 && !(nearest < switch_distance) ? current : best;
    best.tied = true;
    return best;
}

nd_gravity_sample nd_choose_field(const nd_field_store *store, const nd_scene *scene,
                                  nd_gravity_query query, nd_gravity_sample last) {
    field_search fields;
    fields.store = store;
    fields.scene = scene;
    fields.query = query;
    begin_search(&fields);
    nd_gravity_sample sample = {.direction = last.direction};
    double priority = -HUGE_VAL;
    int top_count = 0;
    for (const nd_field_record *field; (field = next_field(&fields, priority, &sample.field));) {
        top_count = field->def.priority == priority ? top_count + 1 : 1;
        priority = field->def.priority;
    }
    if (top_count == 0) {
        return (nd_gravity_sample){.direction =
                                       nd_normalize_or(scene->totals.gravity, last.direction),
                                   .strength = nd_length(scene->totals.gravity)};
    }
    return top_count == 1 ? nd_sample_field(store, scene, query, sample)
                          : break_tie(&fields, priority, last);
}
