// Adds, changes and removes waters, and keeps their tree up to date.
#include "water_store.h"

#include "field_choice.h"
#include "island.h"
#include "nadir/value_table.h"
#include "rigid_body.h"
#include "tree_search.h"
#include "value_rows.h"

// The box of a water on a body covers this many ticks of that body's motion: the coming tick, and
// as much again for the speed that it gains.
#define PREDICTED_TICKS 2

#define ROW(field) ND_VALUE(nd_water_settings, field)
const nd_value_row nd_water_setting_rows[] = {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the field is the pointer itself.
    {ROW(volume), .kind = ND_VALUE_CUSTOM, .required = "nadir.box(20, 4, 20)"},
    {ROW(body), .kind = ND_VALUE_CUSTOM},
    {ROW(position), .kind = ND_VALUE_POINT},
    {ROW(rotation), .kind = ND_VALUE_ROTATION},
    {ROW(density), .kind = ND_VALUE_NUMBER, .min = 1e-3, .max = 1e6},
    {ROW(flow), .kind = ND_VALUE_VECTOR, .max = 1e3},
    {ROW(drag), .kind = ND_VALUE_NUMBER, .max = 1e3},
    {ROW(wave_height), .kind = ND_VALUE_NUMBER, .max = 1e3},
    {ROW(wave_length), .kind = ND_VALUE_NUMBER, .min = 0.1, .max = 1e5},
    {ROW(wave_direction), .kind = ND_VALUE_DIRECTION},
    {ROW(wave_chop), .kind = ND_VALUE_NUMBER, .max = 1},
    // To scripts, the colour and the transparency after it are one value.
    {"color", offsetof(nd_water_settings, color), sizeof(nd_color) + sizeof(float),
     .kind = ND_VALUE_CUSTOM},
    {0},
};

nd_pose nd_water_frame(const nd_scene *scene, const nd_water_record *water, float time) {
    const nd_rigid_body *carrier = nd_water_carrier(scene, water);
    return carrier ? nd_origin_pose(carrier, nd_extrapolate_pose(carrier, time))
                   : (nd_pose){.rotation = ND_IDENTITY};
}

nd_pose nd_water_pose(const nd_water_record *water, const nd_pose *frame) {
    const nd_water_settings *own = &water->settings;
    if (own->body.generation == 0) {
        return (nd_pose){own->position, own->rotation};
    }
    return (nd_pose){
        nd_offset(frame->position, nd_rotate(frame->rotation, nd_to_vec3(own->position))),
        nd_quat_multiply(frame->rotation, own->rotation)};
}

bool nd_water_store_reserve(nd_water_store *store) {
    uint32_t count = store->waters.count + 1;
    return nd_tree_reserve(&store->tree, count, count) && nd_reserve(&store->moving, count);
}

static nd_bounds bounds_of(const nd_scene *scene, const nd_water_record *water,
                           const nd_pose *frame) {
    const nd_shape *volume = water->settings.volume;
    nd_pose pose = nd_water_pose(water, frame);
    nd_vec3 origin = nd_to_vec3(pose.position);
    // The last two terms cover the tolerance of point queries, and the rounding of the box.
    float margin = water->settings.wave_height / 2 + 1e-4f * volume->outer_radius +
                   4 * FLT_EPSILON * nd_max_component(nd_abs(origin));
    const nd_rigid_body *carrier = nd_water_carrier(scene, water);
    if (carrier) {
        float reach =
            nd_length(nd_sub(nd_to_vec3(water->settings.position), carrier->local_center)) +
            nd_length(volume->center) + volume->outer_radius;
        margin +=
            PREDICTED_TICKS * scene->dt *
            (nd_length(carrier->velocity.linear) + nd_length(carrier->velocity.angular) * reach);
    }
    return nd_bounds_grow(nd_bounds_shift(nd_shape_bounds(volume, pose.rotation), origin), margin);
}

// Wakes the bodies in a water's box. After a change of settings, those that are already awake must
// also rest anew before they sleep.
static void wake_bodies(nd_scene *scene, const nd_water_record *water, bool restart_rest) {
    nd_box_search search;
    nd_box_search_begin(&search, &scene->moving_tree, water->bounds);
    for (uint32_t index; nd_box_search_next(&search, &index);) {
        nd_rigid_body *body = &scene->bodies.items[index];
        if ((nd_is_dynamic(body) || body->character != ND_NONE) &&
            body != nd_water_carrier(scene, water)) {
            nd_wake(scene, index);
            body->rest_time = restart_rest ? 0 : body->rest_time;
        }
    }
}

void nd_refit_water(nd_water_store *store, nd_scene *scene, uint32_t index, const nd_pose *frame) {
    nd_water_record *water = nd_water_record_at(store, index);
    wake_bodies(scene, water, false);
    water->bounds = bounds_of(scene, water, frame);
    wake_bodies(scene, water, false);
    nd_tree_move(&store->tree, index, water->bounds);
}

void nd_read_wave_gravity(const nd_scene *scene, const nd_field_store *fields,
                          nd_water_record *water) {
    const nd_shape *volume = water->settings.volume;
    nd_pose frame = nd_water_frame(scene, water, 0), pose = nd_water_pose(water, &frame);
    nd_vec3 top = {volume->center.x, volume->bounds.high.y, volume->center.z};
    nd_gravity_query query = {nd_offset(pose.position, nd_rotate(pose.rotation, top)), 0, ND_NONE};
    nd_vec3 gravity = nd_sample_acceleration(
        scene, nd_choose_field(fields, scene, query, (nd_gravity_sample){0}));
    water->clock.rate = sqrtf(nd_length(gravity));
    water->clock.up = nd_normalize_or(nd_unrotate(frame.rotation, nd_negate(gravity)),
                                      nd_rotate(water->settings.rotation, ND_UP));
}

static bool is_moving(const nd_water_record *water) {
    return nd_has_waves(water) || water->settings.body.generation != 0;
}

static void stop_moving(nd_water_store *store, uint32_t index) {
    uint32_t *entry = store->moving.items;
    while (*entry != index) {
        entry++;
    }
    *entry = store->moving.items[--store->moving.count];
}

// Undoes what a water's settings did to the tree, to its body and to its shape.
static void unlink_water(nd_water_store *store, nd_scene *scene, uint32_t index) {
    const nd_water_record *water = nd_water_record_at(store, index);
    wake_bodies(scene, water, true);
    nd_tree_remove(&store->tree, index);
    if (water->settings.body.generation != 0) {
        scene->bodies.items[water->settings.body.index].attachments--;
    }
    nd_shape_release(water->settings.volume);
}

// Whether the simulation would see no difference between two settings.
static bool act_alike(const nd_water_settings *a, const nd_water_settings *b) {
    return a->volume->digest == b->volume->digest && a->body.generation == b->body.generation &&
           nd_hash_values(0, nd_water_setting_rows, a) ==
               nd_hash_values(0, nd_water_setting_rows, b);
}

void nd_set_water(nd_water_store *store, nd_scene *scene, const nd_field_store *fields,
                  uint32_t index, const nd_water_settings *settings) {
    nd_water_record *water = nd_water_record_at(store, index);
    bool was_moving = is_moving(water), had_waves = nd_has_waves(water);
    nd_shape_retain(settings->volume);
    if (water->settings.volume && act_alike(&water->settings, settings)) {
        nd_shape_release(water->settings.volume);
        water->settings = *settings;
        return;
    }
    if (water->settings.volume) {
        unlink_water(store, scene, index);
    }
    water->settings = *settings;
    if (settings->body.generation != 0) {
        scene->bodies.items[settings->body.index].attachments++;
    }
    if (is_moving(water) && !was_moving) {
        nd_push(&store->moving, index);
    } else if (was_moving && !is_moving(water)) {
        stop_moving(store, index);
    }
    if (nd_has_waves(water) && !had_waves) {
        // The clock starts as if it had always run, in step with those of the waters beside it.
        nd_read_wave_gravity(scene, fields, water);
        water->clock.reading = water->clock.rate * ((double)scene->totals.tick / scene->rate);
    }
    nd_pose frame = nd_water_frame(scene, water, 0);
    water->bounds = bounds_of(scene, water, &frame);
    nd_tree_insert(&store->tree, index, water->bounds);
    wake_bodies(scene, water, true);
}

void nd_remove_water(nd_water_store *store, nd_scene *scene, uint32_t index) {
    if (is_moving(nd_water_record_at(store, index))) {
        stop_moving(store, index);
    }
    unlink_water(store, scene, index);
    nd_components_remove(&store->waters, index);
}
