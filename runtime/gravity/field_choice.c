// The choice goes by priority, then by the distance to the ground. Strength never decides.
#include "field_choice.h"

#include "containment.h"
#include "raycast.h"
#include "tree_search.h"

// A rival takes over only if its ground is nearer by this many metres, and by this share.
#define RIVAL_MARGIN 0.25
#define RIVAL_SHARE 0.1
// Between fields that are both new to a body, distances within this many metres are a tie.
#define TIE 1e-3
// Nearer than this to a field's centre or axis, in metres, there is no direction to it.
#define AT_CENTER 1e-5f
#define FARTHEST (4 * ND_MAX_POSITION)

bool nd_field_contains(const nd_scene *scene, const nd_field_def *def, nd_gravity_query place) {
    nd_pose pose = nd_field_pose(scene, def, place.time);
    return nd_shape_contains(
        def->volume, nd_scale(nd_round_point(nd_to_local(&pose, place.point)), 1 / def->scale));
}

// From the place to the point that the field pulls toward.
static nd_vec3 way_in(const nd_field_def *def, nd_pose pose, nd_point point) {
    nd_vec3 to_origin = nd_between(point, pose.position);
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
                                  nd_gravity_query place, nd_gravity_sample last) {
    if (last.field.generation == 0) {
        return last;
    }
    const nd_field_def *def = &store->fields.items[last.field.index].def;
    nd_pose pose = nd_field_pose(scene, def, place.time);
    nd_gravity_sample sample = last;
    sample.strength = def->strength;
    nd_vec3 way = def->kind == ND_FIELD_UNIFORM ? ND_ZERO : way_in(def, pose, place.point);
    float distance = nd_length(way), full = def->falloff_radius * def->scale;
    if (distance > AT_CENTER) {
        sample.direction = nd_scale(way, (def->outward ? -1.0f : 1.0f) / distance);
    } else if (def->kind == ND_FIELD_UNIFORM || nd_is_zero(last.direction)) {
        sample.direction = nd_rotate(pose.rotation, nd_negate(ND_UP));
    }
    if (full > 0 && distance > full) {
        sample.strength *= (full / distance) * (full / distance);
    }
    return sample;
}

// Steps through the fields that contain a place.
typedef struct candidates {
    const nd_field_store *store;
    const nd_scene *scene;
    nd_gravity_query place;
    nd_box_search search;
} candidates;

static void begin(candidates *c) {
    nd_vec3 point = nd_round_point(c->place.point);
    nd_box_search_begin(&c->search, &c->store->tree, (nd_bounds){point, point});
}

static const nd_field_record *next(candidates *c, double least_priority, nd_field *handle) {
    for (uint32_t index; nd_box_search_next(&c->search, &index);) {
        const nd_field_record *field = &c->store->fields.items[index];
        nd_body carrier = field->def.carrier;
        if (field->def.priority >= least_priority &&
            (carrier.generation == 0 || carrier.index != c->place.body) &&
            nd_field_contains(c->scene, &field->def, c->place)) {
            *handle = (nd_field){index, field->generation};
            return field;
        }
    }
    return NULL;
}

static nd_gravity_sample break_tie(candidates *c, double priority, nd_gravity_sample last) {
    nd_gravity_sample best = {0}, current = {0}, sample = last;
    double nearest = HUGE_VAL, currents = HUGE_VAL;
    begin(c);
    while (next(c, priority, &sample.field)) {
        sample.direction = last.direction;
        sample = nd_sample_field(c->store, c->scene, c->place, sample);
        nd_ray_hit hit = nd_cast_ray(c->scene, (nd_ray){c->place.point, sample.direction, FARTHEST,
                                                        1u << ND_LAYER_GROUND, c->place.body});
        double distance = hit.body == ND_NONE ? HUGE_VAL : hit.distance;
        if (sample.field.generation == last.field.generation) {
            current = sample;
            currents = distance;
        }
        if (best.field.generation == 0 || distance < nearest - TIE ||
            (distance <= nearest + TIE && sample.field.generation < best.field.generation)) {
            best = sample;
            nearest = distance;
        }
    }
    double needed = fmin(currents - RIVAL_MARGIN, currents * (1 - RIVAL_SHARE));
    best = current.field.generation != 0 && !(nearest < needed) ? current : best;
    best.tied = true;
    return best;
}

nd_gravity_sample nd_choose_field(const nd_field_store *store, const nd_scene *scene,
                                  nd_gravity_query place, nd_gravity_sample last) {
    candidates c;
    c.store = store;
    c.scene = scene;
    c.place = place;
    begin(&c);
    nd_gravity_sample sample = {.direction = last.direction};
    double priority = -HUGE_VAL;
    int equals = 0;
    for (const nd_field_record *field; (field = next(&c, priority, &sample.field));) {
        equals = field->def.priority == priority ? equals + 1 : 1;
        priority = field->def.priority;
    }
    if (equals == 0) {
        return (nd_gravity_sample){.direction =
                                       nd_normalize_or(scene->totals.gravity, last.direction),
                                   .strength = nd_length(scene->totals.gravity)};
    }
    return equals == 1 ? nd_sample_field(store, scene, place, sample)
                       : break_tie(&c, priority, last);
}
