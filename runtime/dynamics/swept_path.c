// Sweeps a body in the frame of an obstacle. The path curves in that frame, so it is cut into short
// straight segments.
#include "swept_path.h"

#include "sweep.h"
#include "time_of_impact.h"

// Motion under this fraction of a body's inner radius is left to its contacts. A body that already
// penetrates too far may also go this much deeper, or it could never move on.
#define SLACK_FRACTION 0.25f
// A body's core is a sphere about its centre, with this fraction of its inner radius. The core may
// sink in by half its radius, so the centre never crosses a surface.
#define CORE_FRACTION 0.5f
// A compound has a core in each part, or in this many of them.
#define MAX_CORES 8
// A body that is being pressed into a surface is moved out by only this fraction of its inner
// radius, which makes up for rounding and does not shake it.
#define NUDGE_FRACTION 0.02f
// A segment strays from the true path by at most this fraction of the body's inner radius.
#define BEND_FRACTION 0.1f
// The most that an obstacle turns in one segment, in radians.
#define MAX_SEGMENT_ANGLE 0.5f
// A path that curves by less than this in an obstacle's frame, in radians, heads for its end.
#define MAX_DIRECT_ANGLE 1.0f
// Two frames turn alike if their rotations differ by less than this, in radians.
#define SAME_TURN_TOLERANCE 1e-4f
// Limits the work for one obstacle. At the limit, the segments get longer.
#define MAX_SEGMENTS 64

// Returns how far a frame's centre has come at a time. In a screw motion, that is the travel times
// (e^(tW) - 1) / (e^W - 1), where W is the cross product with the turn. These are the first terms
// of its series in Bernoulli polynomials.
static nd_vec3 travel_until(const nd_moving_frame *frame, float time) {
    nd_vec3 travel = nd_scale(frame->travel, time);
    if (frame->is_screw) {
        float hump = time * (time - 1);
        nd_vec3 once = nd_cross(frame->turn, frame->travel), twice = nd_cross(frame->turn, once);
        travel = nd_add_scaled(travel, once, hump / 2);
        travel = nd_add_scaled(travel, twice, hump * (2 * time - 1) / 12);
        travel = nd_add_scaled(travel, nd_cross(frame->turn, twice), hump * hump / 24);
    }
    return travel;
}

// Takes a pose that is fixed in a frame from one time to another.
static nd_pose carry_pose(const nd_moving_frame *frame, nd_pose pose, float from, float to) {
    if (nd_is_zero(frame->turn) || from == to) {
        return (nd_pose){nd_offset(pose.position, nd_scale(frame->travel, to - from)),
                         pose.rotation};
    }
    nd_quat turn = nd_quat_add_rotation(ND_IDENTITY, nd_scale(frame->turn, to - from));
    nd_vec3 before = travel_until(frame, from);
    nd_vec3 arm =
        nd_add(nd_displacement(frame->center, pose.position), nd_sub(frame->travel, before));
    nd_vec3 shift =
        nd_add(nd_sub(travel_until(frame, to), before), nd_sub(nd_rotate(turn, arm), arm));
    return (nd_pose){nd_offset(pose.position, shift),
                     nd_quat_normalize(nd_quat_multiply(turn, pose.rotation))};
}

// Returns a pose after a fraction of a travel and of a turn.
static nd_pose pose_after(nd_pose start, nd_vec3 travel, nd_vec3 turn, float fraction) {
    return (nd_pose){nd_offset(start.position, nd_scale(travel, fraction)),
                     nd_quat_add_rotation(start.rotation, nd_scale(turn, fraction))};
}

// Returns the pose at a fraction of the path, relative to `frame` as it is at the end of the tick.
static nd_pose pose_in(const nd_swept_path *path, const nd_moving_frame *frame, float fraction) {
    if (fraction == 1) {
        return path->end;
    }
    nd_vec3 travel = nd_displacement(path->start.position, path->end.position);
    nd_pose pose =
        fraction > 0 ? pose_after(path->start, travel, path->turn, fraction) : path->start;
    float time = path->start_time + (1 - path->start_time) * fraction;
    return frame == &path->frame
               ? pose
               : carry_pose(frame, carry_pose(&path->frame, pose, 1, time), time, 1);
}

// Returns the body's rotation vector along the path, relative to `frame`.
static nd_vec3 turn_in(const nd_swept_path *path, const nd_moving_frame *frame) {
    return nd_add_scaled(path->turn, nd_sub(path->frame.turn, frame->turn), 1 - path->start_time);
}

// Rotation vectors add up only if they share an axis. So the turn is found from the two rotations,
// unless it is too large for that.
nd_swept_path nd_path_in(const nd_swept_path *path, const nd_moving_frame *frame) {
    nd_pose start = pose_in(path, frame, 0);
    nd_vec3 turn = turn_in(path, frame);
    if (nd_length(turn) < (float)ND_PI / 2) {
        turn = nd_quat_difference(start.rotation, path->end.rotation);
    }
    return (nd_swept_path){path->body, *frame, path->start_time, start, path->end, turn};
}

// The angle by which `frame` turns relative to the path's own frame, along the path.
static float angle_between(const nd_swept_path *path, const nd_moving_frame *frame) {
    return nd_length(nd_sub(frame->turn, path->frame.turn)) * (1 - path->start_time);
}

// An estimate of how far the path strays from a straight line in `frame`, in metres. A constant
// acceleration a bends it by a / 8, and a is the sum of the centrifugal and Coriolis terms.
static float bend_in(const nd_swept_path *path, const nd_moving_frame *frame) {
    if (frame == &path->frame || (nd_is_zero(frame->turn) && nd_is_zero(path->frame.turn))) {
        return 0;
    }
    float relative_angle = angle_between(path, frame),
          angle = nd_length(frame->turn) + nd_length(path->frame.turn);
    const nd_moving_frame *turning = nd_is_zero(frame->turn) ? &path->frame : frame;
    float radius = nd_length(nd_displacement(turning->center, path->end.position)),
          travel = nd_length(nd_displacement(path->start.position, path->end.position)),
          frame_travel = nd_length(nd_sub(frame->travel, path->frame.travel));
    return (angle * (relative_angle * radius + 2 * frame_travel) + 2 * relative_angle * travel) / 8;
}

nd_bounds nd_path_bounds(const nd_swept_path *path) {
    const nd_moving_frame world = {0};
    const nd_shape *shape = path->body->settings.shape;
    nd_point start = pose_in(path, &world, 0).position;
    nd_vec3 corner = nd_to_vec3(start);
    float reach = shape->outer_radius + path->body->rotation_radius - shape->rotation_radius +
                  bend_in(path, &world) + 4 * FLT_EPSILON * nd_max_component(nd_abs(corner));
    return nd_bounds_sweep(nd_bounds_grow((nd_bounds){corner, corner}, reach),
                           nd_displacement(start, path->end.position));
}

bool nd_path_moves_in(const nd_swept_path *path, const nd_moving_frame *frame) {
    // After half a turn, the ends of a path can be close together though it has gone a long way.
    nd_vec3 travel = nd_displacement(pose_in(path, frame, 0).position, path->end.position);
    return angle_between(path, frame) > (float)ND_PI ||
           nd_length(travel) + nd_rotation_distance(path->body, turn_in(path, frame)) >
               SLACK_FRACTION * path->body->settings.shape->inner_radius;
}

static int count_segments(const nd_swept_path *path, const nd_moving_frame *frame) {
    float radius = path->body->settings.shape->inner_radius;
    // Cutting a curve into n segments divides its bend by n^2.
    nd_vec3 needed = {nd_rotation_distance(path->body, turn_in(path, frame)) /
                          (ND_PENETRATION_FRACTION * radius),
                      sqrtf(bend_in(path, frame) / (BEND_FRACTION * radius)),
                      angle_between(path, frame) / MAX_SEGMENT_ANGLE};
    return 1 + (int)nd_min(nd_max_component(needed), MAX_SEGMENTS - 1);
}

// One body against one obstacle, which is at its final pose.
typedef struct obstacle_sweep {
    const nd_rigid_body *body;
    nd_collision_query query;
    nd_shape core;
    float max_depth; // A deeper overlap is an impact. With 0, only the cores are swept.
    int core_count;
    struct {
        nd_vec3 arm; // From the centre of mass, in the body's space.
        float max_depth;
    } cores[MAX_CORES];
} obstacle_sweep;

// Returns the centre of a convex shape, or of one of `count` parts spread through a compound.
static nd_vec3 core_center(const nd_shape *shape, uint32_t index, uint32_t count) {
    if (nd_is_convex(shape)) {
        return shape->center;
    }
    const nd_part *part = &shape->compound.parts[index * shape->compound.count / count];
    return nd_add(part->position, nd_rotate(part->rotation, part->shape->center));
}

static nd_collision_query shape_query(const obstacle_sweep *sweep, nd_pose pose) {
    nd_collision_query query = sweep->query;
    query.pose_b = nd_origin_pose(sweep->body, pose);
    return query;
}

static nd_collision_query core_query(const obstacle_sweep *sweep, nd_vec3 arm, nd_pose pose) {
    nd_collision_query query = sweep->query;
    query.shape_b = &sweep->core;
    query.pose_b = (nd_pose){nd_offset(pose.position, nd_rotate(pose.rotation, arm)), ND_IDENTITY};
    return query;
}

// Returns how deeply a query's shapes overlap, or 0 if that is not well over `least`.
static float overlap_over(nd_collision_query query, float least) {
    nd_shape_hit hit;
    return nd_sweep(query, least, &hit) ? -hit.gap : 0;
}

// Whether a core stays clear of the obstacle's box all along the path. Only a path that is straight
// in `frame` is judged. An arm's end strays from a straight line by its length times angle^2 / 8.
static bool core_passes_wide(const obstacle_sweep *sweep, const nd_swept_path *path,
                             const nd_moving_frame *frame, nd_vec3 arm) {
    if (!nd_is_zero(frame->turn) || !nd_is_zero(path->frame.turn) ||
        sweep->body->settings.lock_rotation != 0) {
        return false;
    }
    nd_bounds box = ND_EMPTY_BOUNDS;
    for (int end = 0; end < 2; end++) {
        nd_pose pose = pose_in(path, frame, (float)end);
        nd_point center = nd_offset(pose.position, nd_rotate(pose.rotation, arm));
        box = nd_bounds_include(box, nd_to_vec3(nd_to_local(&sweep->query.pose_a, center)));
    }
    float reach = 2 * sweep->core.outer_radius +
                  nd_length(arm) * nd_length_squared(path->turn) / 8 +
                  4 * FLT_EPSILON * sweep->query.shape_a->outer_radius;
    return !nd_bounds_overlap(nd_bounds_grow(box, reach), sweep->query.shape_a->bounds);
}

static void add_cores(obstacle_sweep *sweep, const nd_swept_path *path,
                      const nd_moving_frame *frame, nd_pose start) {
    static const nd_vec3 origin = {0};
    const nd_shape *shape = sweep->query.shape_b;
    float radius = CORE_FRACTION * shape->inner_radius;
    sweep->core = (nd_shape){ND_SHAPE_SPHERE, .inner_radius = radius, .outer_radius = radius,
                             .bounds = {nd_splat(-radius), nd_splat(radius)},
                             .convex = {.vertices = &origin, .vertex_count = 1, .radius = radius}};
    uint32_t parts = nd_is_convex(shape) ? 1 : shape->compound.count,
             count = parts < MAX_CORES ? parts : MAX_CORES;
    for (uint32_t i = 0; i < count; i++) {
        nd_vec3 arm = nd_sub(core_center(shape, i, count), sweep->body->local_center);
        if (count > 1 && core_passes_wide(sweep, path, frame, arm)) {
            continue;
        }
        float depth = overlap_over(core_query(sweep, arm, start), radius / 2);
        // A centre that was inside the obstacle already is left to find its way out.
        if (depth < radius) {
            sweep->cores[sweep->core_count].arm = arm;
            sweep->cores[sweep->core_count++].max_depth = nd_max(depth, radius / 2);
        }
    }
}

// Sets the depths from the overlap at the start of the tick. `moves` is whether the body moves far
// enough for its whole shape to need a sweep.
static void set_depths(obstacle_sweep *sweep, const nd_swept_path *path,
                       const nd_moving_frame *frame, bool moves) {
    const nd_rigid_body *body = sweep->body;
    nd_pose start = carry_pose(frame, body->previous_pose, 0, 1);
    float radius = body->settings.shape->inner_radius, allowed = ND_PENETRATION_FRACTION * radius;
    sweep->max_depth = 0;
    sweep->core_count = 0;
    if (moves) {
        float depth = overlap_over(shape_query(sweep, start), allowed);
        sweep->max_depth = depth > 0 ? depth + SLACK_FRACTION * radius : allowed;
    }
    // That limit keeps the centre out, unless it is too deep or a turn can move the centre.
    if (!moves || sweep->max_depth + ND_TOUCHING_DEPTH >= (1 - SLACK_FRACTION) * radius ||
        !nd_is_convex(body->settings.shape) || body->settings.custom_center) {
        add_cores(sweep, path, frame, start);
    }
}

// Moves a core along a segment. If it hits no later than `impact->time`, a fraction of the segment,
// sets `*impact`.
static void sweep_core(const obstacle_sweep *sweep, int core, nd_pose from, nd_pose to,
                       nd_path_impact *impact) {
    nd_vec3 arm = sweep->cores[core].arm;
    float max_depth = sweep->cores[core].max_depth;
    nd_collision_query query = core_query(sweep, arm, from);
    query.travel =
        nd_displacement(query.pose_b.position, core_query(sweep, arm, to).pose_b.position);
    nd_shape_hit hit;
    if (nd_sweep(query, max_depth, &hit) && hit.time <= impact->time) {
        nd_vec3 travel = nd_displacement(from.position, to.position),
                turn = nd_quat_difference(from.rotation, to.rotation);
        *impact = (nd_path_impact){hit.time, pose_after(from, travel, turn, hit.time), hit.normal,
                                   .recovery = -hit.gap - sweep->core.inner_radius / 2};
    }
}

// Turns the body to a segment's last rotation, and then moves it along the segment. An impact at
// the very start came from the turn, which is therefore undone.
static void sweep_shape(const obstacle_sweep *sweep, nd_pose from, nd_pose to,
                        nd_path_impact *impact) {
    nd_collision_query query = shape_query(sweep, (nd_pose){from.position, to.rotation});
    query.travel = nd_displacement(from.position, to.position);
    nd_shape_hit hit;
    if (nd_sweep(query, sweep->max_depth, &hit)) {
        nd_pose pose = {nd_offset(from.position, nd_scale(query.travel, hit.time)), to.rotation};
        *impact = (nd_path_impact){hit.time, hit.time > 0 ? pose : from, .normal = hit.normal};
    }
}

static bool segment_hits(const obstacle_sweep *sweep, nd_pose from, nd_pose to,
                         nd_path_impact *impact) {
    *impact = (nd_path_impact){.time = FLT_MAX};
    if (sweep->max_depth > 0) {
        sweep_shape(sweep, from, to, impact);
    }
    for (int core = 0; core < sweep->core_count; core++) {
        sweep_core(sweep, core, from, to, impact);
    }
    if (impact->time == FLT_MAX) {
        return false;
    }
    // A body that is in deep comes only part of the way out, so that it does not jump.
    float radius = sweep->query.shape_b->inner_radius, nudge = NUDGE_FRACTION * radius;
    float depth = sweep->max_depth > 0 ? overlap_over(shape_query(sweep, impact->pose), nudge) : 0;
    impact->recovery = nd_min(nd_max(depth, impact->recovery) + nudge, radius);
    return true;
}

// Whether a frame makes the same rigid motion as the path's own, as separate walls of one drum do.
static bool moves_as_one(const nd_swept_path *path, const nd_moving_frame *frame) {
    if (!frame->is_screw || !path->frame.is_screw ||
        angle_between(path, frame) > SAME_TURN_TOLERANCE) {
        return false;
    }
    nd_vec3 difference = nd_displacement(carry_pose(frame, path->end, 1, 0).position,
                                         carry_pose(&path->frame, path->end, 1, 0).position);
    return nd_length(difference) < BEND_FRACTION * path->body->settings.shape->inner_radius;
}

bool nd_path_hits(const nd_swept_path *path, const nd_obstacle *obstacle, nd_path_impact *impact) {
    const nd_rigid_body *other = obstacle->body;
    obstacle_sweep sweep; // Left uninitialised, because the core is large and seldom used.
    sweep.body = path->body;
    sweep.query = (nd_collision_query){other->settings.shape, path->body->settings.shape,
                                       .pose_a = nd_origin_pose(other, other->pose)};
    const nd_moving_frame *frame =
        moves_as_one(path, &obstacle->frame) ? &path->frame : &obstacle->frame;
    int segments = count_segments(path, frame);
    set_depths(&sweep, path, frame, segments > 1 || nd_path_moves_in(path, frame));
    float segment_time = (1 - path->start_time) / (float)segments;
    nd_pose from = pose_in(path, frame, 0);
    for (int segment = 0; segment < segments; segment++) {
        float start_time = path->start_time + (float)segment * segment_time;
        if (start_time >= impact->time) {
            return false;
        }
        nd_pose to = pose_in(path, frame, (float)(segment + 1) / (float)segments);
        nd_path_impact found;
        if (segment_hits(&sweep, from, to, &found)) {
            found.time = start_time + found.time * segment_time;
            // The end of a strongly curved path may lie back the way that the body came.
            found.travel = angle_between(path, frame) < MAX_DIRECT_ANGLE
                               ? nd_displacement(found.pose.position, path->end.position)
                               : nd_scale(nd_displacement(from.position, to.position),
                                          (1 - found.time) / segment_time);
            bool is_first = found.time < impact->time;
            *impact = is_first ? found : *impact;
            return is_first;
        }
        from = to;
    }
    return false;
}
