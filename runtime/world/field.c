// The public API for gravity fields, and for asking what gravity acts where.
#include "checks.h"
#include "gravity_step.h"

#define MIN_SCALE 1e-3
#define MAX_SCALE 1e3

nd_field_def nd_field_defaults(void) {
    return (nd_field_def){.pose.rotation = ND_IDENTITY, .scale = 1, .strength = 9.81f};
}

static const nd_field_record *find_field(const nd_world *world, nd_field field, nd_error *error) {
    if (field.generation != 0 && field.index < world->state.field_store.fields.count &&
        world->state.field_store.fields.items[field.index].generation == field.generation) {
        return &world->state.field_store.fields.items[field.index];
    }
    nd_set_error(error, ND_ERROR_STALE_HANDLE, "the field has been destroyed");
    return NULL;
}

// Checks a definition, normalises its rotation, and makes room in the store.
static bool check_def(nd_world *world, nd_field_def *def, nd_error *error) {
    if (!def->volume || nd_is_triangle_shape(def->volume)) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "a field needs a volume that is solid: not a mesh or a heightfield");
    }
    if (def->kind == ND_FIELD_UNIFORM && (def->outward || def->falloff_radius != 0)) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "a uniform field has no centre, so it takes neither outward nor "
                       "falloff_radius");
    }
    return nd_check_range("kind", def->kind, ND_FIELD_SPHERICAL, ND_FIELD_CAPSULE, error) &&
           nd_check_pose(&def->pose, error) &&
           nd_check_range("scale", def->scale, MIN_SCALE, MAX_SCALE, error) &&
           nd_check_range("strength", def->strength, 0, ND_MAX_GRAVITY, error) &&
           nd_check_range("falloff_radius", def->falloff_radius, 0, ND_MAX_SIZE, error) &&
           nd_check_range("priority", def->priority, -DBL_MAX, DBL_MAX, error) &&
           (def->carrier.generation == 0 || nd_find_body(world, def->carrier, error)) &&
           nd_check_planet(world, def->planet, error) &&
           (nd_field_store_reserve(&world->state.field_store, &world->state.scene) ||
            nd_out_of_memory(error));
}

bool nd_field_create(nd_world *world, const nd_field_def *def, nd_field *field, nd_error *error) {
    nd_field_def checked = *def;
    uint32_t generation =
        nd_check_limit("fields", world->state.field_store.totals.fields, ND_MAX_FIELDS, error) &&
                check_def(world, &checked, error)
            ? nd_take_generation(world, error)
            : 0;
    if (generation != 0) {
        *field = (nd_field){
            nd_add_field(&world->state.field_store, &world->state.scene, &checked, generation),
            generation};
    }
    return generation != 0;
}

bool nd_field_destroy(nd_world *world, nd_field field, nd_error *error) {
    if (!find_field(world, field, error)) {
        return false;
    }
    nd_remove_field(&world->state.field_store, &world->state.scene, field.index);
    return true;
}

bool nd_field_get_def(const nd_world *world, nd_field field, nd_field_def *def, nd_error *error) {
    const nd_field_record *record = find_field(world, field, error);
    if (record) {
        *def = record->def;
    }
    return record != NULL;
}

bool nd_field_set_def(nd_world *world, nd_field field, const nd_field_def *def, nd_error *error) {
    nd_field_def checked = *def;
    if (!find_field(world, field, error) || !check_def(world, &checked, error)) {
        return false;
    }
    nd_change_field(&world->state.field_store, &world->state.scene, field.index, &checked);
    return true;
}

bool nd_field_sample(const nd_world *world, nd_field field, nd_point point, nd_vec3 *gravity,
                     bool *inside, nd_error *error) {
    const nd_field_record *record = find_field(world, field, error);
    if (!record || !nd_check_point("point", point, ND_MAX_POSITION, error)) {
        return false;
    }
    nd_gravity_query query = {point, 0, ND_NONE};
    *inside = nd_field_contains(&world->state.scene, &record->def, query);
    *gravity = nd_sample_acceleration(
        &world->state.scene, nd_sample_field(&world->state.field_store, &world->state.scene, query,
                                             (nd_gravity_sample){.field = field}));
    return true;
}

bool nd_body_get_gravity(const nd_world *world, nd_body body, nd_gravity *gravity,
                         nd_error *error) {
    if (!nd_find_body(world, body, error)) {
        return false;
    }
    nd_gravity_sample sample =
        nd_current_gravity(&world->state.field_store, &world->state.scene, body.index);
    *gravity = (nd_gravity){nd_sample_acceleration(&world->state.scene, sample), sample.field};
    return true;
}

bool nd_world_gravity_at(const nd_world *world, nd_point point, nd_gravity *gravity,
                         nd_error *error) {
    if (!nd_check_point("point", point, ND_MAX_POSITION, error)) {
        return false;
    }
    nd_gravity_sample sample =
        nd_choose_field(&world->state.field_store, &world->state.scene,
                        (nd_gravity_query){point, 0, ND_NONE}, (nd_gravity_sample){0});
    *gravity = (nd_gravity){nd_sample_acceleration(&world->state.scene, sample), sample.field};
    return true;
}
