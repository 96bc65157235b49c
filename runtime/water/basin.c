// Searches the tree of waters, and then the tree of each compound volume.
#include "basin.h"

#include "containment.h"

// A top is covered if its volume goes on above it by this fraction of the volume's outer radius.
// That is ten times the tolerance of nd_shape_contains.
#define COVER_FRACTION 1e-4f

// Returns a box of the probe's space in the space of `pose`, with room for rounding.
static nd_bounds box_in(const nd_water_probe *probe, nd_bounds box, const nd_pose *pose,
                        float margin) {
    nd_vec3 center =
        nd_to_vec3(nd_to_local(pose, nd_offset(probe->origin, nd_lerp(box.low, box.high, 0.5f))));
    return nd_bounds_grow((nd_bounds){center, center},
                          nd_length(nd_bounds_size(box)) / 2 + margin +
                              4 * FLT_EPSILON * nd_max_component(nd_abs(center)));
}

void nd_begin_basin_search(nd_basin_search *search, const nd_water_probe *probe, nd_bounds box) {
    search->probe = probe;
    search->box = box;
    search->parts.count = 0;
    nd_box_search_begin(&search->waters, &probe->store->tree,
                        nd_bounds_shift(box, nd_to_vec3(probe->origin)));
}

static bool next_part(nd_basin_search *search, nd_basin *basin) {
    uint32_t index;
    if (!nd_box_search_next(&search->parts, &index)) {
        return false;
    }
    const nd_part *part = &search->whole.shape->compound.parts[index];
    nd_pose whole = search->whole.pose;
    *basin = search->whole;
    basin->part = index;
    basin->shape = part->shape;
    basin->pose = (nd_pose){nd_offset(whole.position, nd_rotate(whole.rotation, part->position)),
                            nd_quat_multiply(whole.rotation, part->rotation)};
    return true;
}

bool nd_next_basin(nd_basin_search *search, nd_basin *basin) {
    const nd_water_probe *probe = search->probe;
    for (uint32_t index; !next_part(search, basin);) {
        if (!nd_box_search_next(&search->waters, &index)) {
            return false;
        }
        const nd_water_record *water = nd_water_record_at(probe->store, index);
        const nd_water_settings *settings = &water->settings;
        if (settings->body.generation != 0 && settings->body.index == probe->body) {
            continue;
        }
        nd_pose frame = nd_water_frame(probe->scene, water, probe->time);
        *basin = (nd_basin){water, index, 0, settings->volume, nd_water_pose(water, &frame), frame};
        if (nd_is_convex(basin->shape)) {
            return true;
        }
        search->whole = *basin;
        float margin = settings->wave_height / 2 + COVER_FRACTION * basin->shape->outer_radius;
        nd_box_search_begin(&search->parts, &basin->shape->compound.tree,
                            box_in(probe, search->box, &basin->pose, margin));
    }
    return true;
}

bool nd_basin_outranks(const nd_basin *a, const nd_basin *b) {
    if (a->water == b->water) {
        return a->part < b->part;
    }
    float first = a->water->settings.volume->volume, second = b->water->settings.volume->volume;
    return first != second ? first < second
                           : a->water->header.generation > b->water->header.generation;
}

static bool is_covered(const nd_water_probe *probe, const nd_basin *basin, nd_vec3 top) {
    const nd_shape *volume = basin->water->settings.volume;
    if (nd_is_convex(volume)) {
        return false;
    }
    nd_pose pose = nd_water_pose(basin->water, &basin->frame);
    nd_vec3 above = nd_add_scaled(top, probe->up, COVER_FRACTION * volume->outer_radius);
    return nd_shape_contains(volume,
                             nd_to_vec3(nd_to_local(&pose, nd_offset(probe->origin, above))));
}

nd_wave_sample nd_basin_waves(const nd_water_probe *probe, const nd_basin *basin, nd_vec3 top,
                              float depth, float width) {
    const nd_water_record *water = basin->water;
    if (!nd_has_waves(water) || is_covered(probe, basin, top)) {
        return (nd_wave_sample){0};
    }
    nd_wave waves[ND_WAVE_TRAINS];
    nd_make_waves(&water->settings, water->clock, &basin->frame, probe->time, probe->origin, waves);
    return nd_sample_waves(waves, top, probe->up, depth, width);
}

nd_velocity nd_basin_current(const nd_water_probe *probe, const nd_basin *basin, nd_vec3 at) {
    nd_vec3 flow = basin->water->settings.flow;
    const nd_rigid_body *carrier = nd_water_carrier(probe->scene, basin->water);
    if (!carrier) {
        return (nd_velocity){.linear = flow};
    }
    // The carrier's velocity is about where its centre is now, not where it will be at `time`.
    nd_point point =
        nd_offset(probe->origin, nd_add_scaled(at, carrier->velocity.linear, -probe->time));
    return (nd_velocity){
        nd_add(nd_rotate(basin->frame.rotation, flow), nd_point_velocity(carrier, point)),
        carrier->velocity.angular};
}
