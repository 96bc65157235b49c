// Follows the vertical line through a point, up through each basin, to the open surface.
#include "water_query.h"

#include "basin.h"

// A basin's sides and bottom are moved out by this fraction of its outer radius, which is above
// rounding error, so that adjoining basins leave no crack.
#define SEAM_FRACTION 1e-6
// The most basins, one on top of another, through which a depth is measured.
#define MAX_STACKED_BASINS 64

// A range of distances along a line. It is empty if `low` is above `high`.
typedef struct span {
    double low, high;
} span;

#define EMPTY_SPAN ((span){HUGE_VAL, -HUGE_VAL})
#define WHOLE_LINE ((span){-HUGE_VAL, HUGE_VAL})

static double dot(nd_point a, nd_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Keeps the part of a span that is behind a plane.
static span clip_span(span s, nd_plane plane, nd_point from, nd_vec3 up, double seam) {
    double rate = nd_dot(plane.normal, up), room = plane.offset - dot(from, plane.normal) +
                                                   (rate > ND_MIN_SURFACE_COSINE ? 0 : seam);
    if (rate == 0) {
        return room >= 0 ? s : EMPTY_SPAN;
    }
    return rate > 0 ? (span){s.low, fmin(s.high, room / rate)}
                    : (span){fmax(s.low, room / rate), s.high};
}

// Returns the distances t at which `from + t * step` is within `radius` of the origin.
static span span_within(nd_point from, nd_vec3 step, double radius) {
    double a = dot((nd_point){step.x, step.y, step.z}, step), b = dot(from, step),
           c = from.x * from.x + from.y * from.y + from.z * from.z - radius * radius;
    if (a == 0) {
        return c <= 0 ? WHOLE_LINE : EMPTY_SPAN;
    }
    double discriminant = b * b - a * c;
    return discriminant < 0 ? EMPTY_SPAN
                            : (span){(-b - sqrt(discriminant)) / a, (-b + sqrt(discriminant)) / a};
}

// A sphere, a capsule or a cylinder is a tube along Y, with or without a ball on each end.
static span round_span(const nd_convex *convex, nd_point from, nd_vec3 up, double seam) {
    float half_length = -convex->vertices[0].y;
    span s = span_within((nd_point){from.x, 0, from.z}, (nd_vec3){up.x, 0, up.z},
                         convex->radius + convex->cylinder_radius);
    s = clip_span(s, (nd_plane){ND_UP, half_length}, from, up, seam);
    s = clip_span(s, (nd_plane){nd_negate(ND_UP), half_length}, from, up, seam);
    s = s.low <= s.high ? s : EMPTY_SPAN;
    for (int i = 0; convex->radius > 0 && i < convex->vertex_count; i++) {
        span ball = span_within((nd_point){from.x, from.y - convex->vertices[i].y, from.z}, up,
                                convex->radius);
        s = (span){fmin(s.low, ball.low), fmax(s.high, ball.high)};
    }
    return s;
}

// A basin's water on the vertical line through the probe's origin.
typedef struct column {
    span heights; // Above the origin.
    nd_vec3 wave_velocity;
} column;

static column column_of(const nd_water_probe *probe, const nd_basin *basin) {
    const nd_convex *convex = &basin->shape->convex;
    nd_point from = nd_to_local(&basin->pose, probe->origin);
    nd_vec3 up = nd_unrotate(basin->pose.rotation, probe->up);
    double seam = SEAM_FRACTION * basin->shape->outer_radius;
    span s = convex->face_count > 0 ? WHOLE_LINE : round_span(convex, from, up, seam);
    for (int face = 0; face < convex->face_count; face++) {
        s = clip_span(s, convex->planes[face], from, up, seam);
    }
    if (s.low > s.high) {
        return (column){.heights = EMPTY_SPAN};
    }
    nd_wave_sample waves =
        nd_basin_waves(probe, basin, nd_scale(probe->up, (float)s.high), (float)s.high, 0);
    return (column){{s.low, s.high + waves.height}, waves.velocity};
}

// Returns the highest top of the basins that hold the point at `height` above the probe's origin.
static double top_above(const nd_water_probe *probe, double height) {
    nd_vec3 at = nd_scale(probe->up, (float)height);
    nd_basin_search search;
    nd_begin_basin_search(&search, probe, (nd_bounds){at, at});
    double top = height;
    for (nd_basin basin; nd_next_basin(&search, &basin);) {
        span heights = column_of(probe, &basin).heights;
        top = heights.low <= height ? fmax(top, heights.high) : top;
    }
    return top;
}

bool nd_water_at(const nd_water_store *store, const nd_scene *scene, nd_point point, nd_vec3 up,
                 nd_water_sample *sample) {
    *sample = (nd_water_sample){0};
    if (store->waters.used == 0) {
        return false;
    }
    nd_water_probe probe = {store, scene, point, up, 0, ND_NONE};
    nd_basin_search search;
    nd_begin_basin_search(&search, &probe, (nd_bounds){ND_ZERO, ND_ZERO});
    nd_basin best = {0};
    column own = {0};
    for (nd_basin basin; nd_next_basin(&search, &basin);) {
        column found = column_of(&probe, &basin);
        if (found.heights.low <= 0 && found.heights.high >= 0 &&
            (!best.water || nd_basin_outranks(&basin, &best))) {
            best = basin;
            own = found;
        }
    }
    if (!best.water) {
        return false;
    }
    double depth = own.heights.high, last = -1;
    for (int i = 0; i < MAX_STACKED_BASINS && depth > last; i++) {
        last = depth;
        depth = top_above(&probe, depth);
    }
    *sample = (nd_water_sample){
        {best.water_index, best.water->header.generation},
        (float)depth,
        best.water->settings.density,
        nd_add(nd_basin_current(&probe, &best, ND_ZERO).linear, own.wave_velocity),
        up};
    return true;
}
