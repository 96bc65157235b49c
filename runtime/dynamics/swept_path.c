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
// A body that is being pressed into a surface is moved out by only this fraction of its inner
// radius, which makes up for rounding and does not shake it.
#define NUDGE_FRACTION 0.02f
// A segment strays from the true path by at most this fraction of the body's inner radius.
#define BEND_FRACTION 0.1f
// The most that an obstacle turns in one segment, in radians.
#define MAX_SEGMENT_ANGLE 0.5f
// Limits the work for one obstacle. At the limit, the segments get longer.
#define MAX_SEGMENTS 64

nd_pose nd_carry_pose(const nd_moving_frame *frame, nd_pose pose, float from, float time) {
    nd_vec3 shift = nd_scale(frame->travel, time);
    if (!nd_is_zero(frame->turn) && time != 0) {
        nd_quat turn = nd_quat_add_rotation(ND_IDENTITY, nd_scale(frame->turn, time));
        nd_vec3 arm =
            nd_add_scaled(nd_displacement(frame->center, pose.position), frame->travel, 1 - from);
        shift = nd_add(shift, nd_sub(nd_rotate(turn, arm), arm));
        pose.rotation = nd_quat_normalize(nd_quat_multiply(turn, pose.rotation));
    }
    pose.position = nd_offset(pose.position, shift);
    return pose;
}

// Returns the pose at a fraction of the path, relative to `frame` as it is at the end of the tick.
static nd_pose pose_in(const nd_swept_path *path, const nd_moving_frame *frame, float fraction) {
    if (fraction == 1) {
        return path->end;
    }
    nd_pose pose = path->start;
    if (fraction > 0) {
        nd_vec3 travel = nd_displacement(pose.position, path->end.position);
        pose = (nd_pose){nd_offset(pose.position, nd_scale(travel, fraction)),
                         nd_quat_add_rotation(pose.rotation, nd_scale(path->turn, fraction))};
    }
    float remaining = (1 - path->start_time) * (1 - fraction);
    return nd_carry_pose(frame, nd_carry_pose(&path->frame, pose, 1, -remaining), 1 - remaining,
                         remaining);
}

// The angle by which `frame` turns relative to the path's own frame, along the path.
static float angle_between(const nd_swept_path *path, const nd_moving_frame *frame) {
    return nd_length(nd_sub(frame->turn, path->frame.turn)) * (1 - path->start_time);
}

// An estimate of how far the path strays from a straight line in `frame`, in metres. A constant
// acceleration a bends it by a / 8, and a is the sum of the centrifugal and Coriolis terms.
static float bend_in(const nd_swept_path *path, const nd_moving_frame *frame) {
    if (nd_is_zero(frame->turn) && nd_is_zero(path->frame.turn)) {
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

// The most that the body's rotation relative to `frame` moves its surface, in metres.
static float rotation_distance_in(const nd_swept_path *path, const nd_moving_frame *frame) {
    return nd_rotation_distance(
        path->body,
        nd_add_scaled(path->turn, nd_sub(path->frame.turn, frame->turn), 1 - path->start_time));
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
           nd_length(travel) + rotation_distance_in(path, frame) >
               SLACK_FRACTION * path->body->settings.shape->inner_radius;
}

static int count_segments(const nd_swept_path *path, const nd_moving_frame *frame) {
    float radius = path->body->settings.shape->inner_radius;
    // Cutting a curve into n segments divides its bend by n^2.
    nd_vec3 needed = {rotation_distance_in(path, frame) / (ND_PENETRATION_FRACTION * radius),
                      sqrtf(bend_in(path, frame) / (BEND_FRACTION * radius)),
                      angle_between(path, frame) / MAX_SEGMENT_ANGLE};
    return 1 + (int)nd_min(nd_max_component(needed), MAX_SEGMENTS - 1);
}

// One body against one obstacle, which is at its final pose.
typedef struct obstacle_sweep {
    const nd_rigid_body *body;
    nd_collision_query query;
    nd_shape core;
    // A deeper overlap of the shape, or of its core, is an impact. With 0, that one is not swept.
    float max_depth, max_core_depth;
} obstacle_sweep;

// Returns where a body's core is: at the centre of its shape, or of a compound's first part.
static nd_point core_position(const nd_rigid_body *body, nd_pose pose) {
    const nd_shape *shape = body->settings.shape;
    nd_vec3 center = shape->center;
    if (shape->kind == ND_SHAPE_COMPOUND) {
        const nd_part *part = shape->compound.parts;
        center = nd_add(part->position, nd_rotate(part->rotation, part->shape->center));
    }
    return nd_offset(pose.position, nd_rotate(pose.rotation, nd_sub(center, body->local_center)));
}

static nd_collision_query shape_query(const obstacle_sweep *sweep, nd_pose pose) {
    nd_collision_query query = sweep->query;
    query.pose_b = nd_origin_pose(sweep->body, pose);
    return query;
}

static nd_collision_query core_query(const obstacle_sweep *sweep, nd_pose pose) {
    nd_collision_query query = sweep->query;
    query.shape_b = &sweep->core;
    query.pose_b = (nd_pose){core_position(sweep->body, pose), ND_IDENTITY};
    return query;
}

// Returns how deeply a query's shapes overlap, or 0 if that is not well over `least`.
static float overlap_over(nd_collision_query query, float least) {
    nd_shape_hit hit;
    return nd_sweep(query, least, &hit) ? -hit.gap : 0;
}

// Sets the depths from the overlap at the start of the tick. `moves` is whether the body moves far
// enough for its whole shape to need a sweep.
static void set_depths(obstacle_sweep *sweep, const nd_moving_frame *frame, bool moves) {
    const nd_rigid_body *body = sweep->body;
    nd_pose start = nd_carry_pose(frame, body->previous_pose, 0, 1);
    float radius = body->settings.shape->inner_radius, allowed = ND_PENETRATION_FRACTION * radius;
    sweep->max_depth = sweep->max_core_depth = 0;
    if (moves) {
        float depth = overlap_over(shape_query(sweep, start), allowed);
        sweep->max_depth = depth > 0 ? depth + SLACK_FRACTION * radius : allowed;
        // That limit keeps the centre out, unless it is too deep or a turn can move the centre.
        if (sweep->max_depth + ND_TOUCHING_DEPTH < (1 - SLACK_FRACTION) * radius &&
            nd_is_convex(body->settings.shape) && !body->settings.custom_center) {
            return;
        }
    }
    static const nd_vec3 origin = {0};
    float core = CORE_FRACTION * radius;
    sweep->core = (nd_shape){ND_SHAPE_SPHERE, .inner_radius = core, .outer_radius = core,
                             .bounds = {nd_splat(-core), nd_splat(core)},
                             .convex = {.vertices = &origin, .vertex_count = 1, .radius = core}};
    // A body whose centre was inside the obstacle already is left to find its way out.
    float depth = overlap_over(core_query(sweep, start), core / 2);
    sweep->max_core_depth = depth < core ? nd_max(depth, core / 2) : 0;
}

// Moves the body's core along a segment. The time of an impact is a fraction of the segment.
static bool core_hits(const obstacle_sweep *sweep, nd_pose from, nd_pose to,
                      nd_path_impact *impact) {
    nd_collision_query query = core_query(sweep, from);
    query.travel = nd_displacement(query.pose_b.position, core_position(sweep->body, to));
    nd_shape_hit hit;
    if (!nd_sweep(query, sweep->max_core_depth, &hit)) {
        return false;
    }
    from.position = nd_offset(from.position, nd_scale(query.travel, hit.time));
    *impact = (nd_path_impact){hit.time, from, .normal = hit.normal};
    return true;
}

// Turns the body to a segment's last rotation, and then moves it along the segment. An impact at
// the very start came from the turn, which is therefore undone.
static bool shape_hits(const obstacle_sweep *sweep, nd_pose from, nd_pose to,
                       nd_path_impact *impact) {
    nd_collision_query query = shape_query(sweep, (nd_pose){from.position, to.rotation});
    query.travel = nd_displacement(from.position, to.position);
    nd_shape_hit hit;
    if (!nd_sweep(query, sweep->max_depth, &hit)) {
        return false;
    }
    nd_pose pose = {nd_offset(from.position, nd_scale(query.travel, hit.time)), to.rotation};
    *impact = (nd_path_impact){hit.time, hit.time > 0 ? pose : from, .normal = hit.normal};
    return true;
}

static bool segment_hits(const obstacle_sweep *sweep, nd_pose from, nd_pose to,
                         nd_path_impact *impact) {
    nd_path_impact of_core;
    bool hits = sweep->max_depth > 0 && shape_hits(sweep, from, to, impact);
    if (sweep->max_core_depth > 0 && core_hits(sweep, from, to, &of_core) &&
        (!hits || of_core.time <= impact->time)) {
        *impact = of_core;
        hits = true;
    }
    if (hits) {
        // A body that is in deep comes only part of the way out, so that it does not jump.
        float radius = sweep->query.shape_b->inner_radius;
        float depth = sweep->max_depth > 0
                          ? overlap_over(shape_query(sweep, impact->pose), NUDGE_FRACTION * radius)
                          : 0;
        impact->recovery = nd_clamp(depth, NUDGE_FRACTION * radius, radius);
    }
    return hits;
}

bool nd_path_hits(const nd_swept_path *path, const nd_obstacle *obstacle, nd_path_impact *impact) {
    const nd_rigid_body *other = obstacle->body;
    obstacle_sweep sweep; // Left uninitialised, because the core is large and seldom used.
    sweep.body = path->body;
    sweep.query = (nd_collision_query){other->settings.shape, path->body->settings.shape,
                                       .pose_a = nd_origin_pose(other, other->pose)};
    bool moves = nd_path_moves_in(path, &obstacle->frame);
    int segments = moves ? count_segments(path, &obstacle->frame) : 1;
    set_depths(&sweep, &obstacle->frame, moves);
    float segment_time = (1 - path->start_time) / (float)segments;
    nd_pose from = pose_in(path, &obstacle->frame, 0);
    for (int segment = 0; segment < segments; segment++) {
        float start_time = path->start_time + (float)segment * segment_time;
        if (start_time >= impact->time) {
            return false;
        }
        nd_pose to = pose_in(path, &obstacle->frame, (float)(segment + 1) / (float)segments);
        nd_path_impact found;
        if (segment_hits(&sweep, from, to, &found)) {
            found.time = start_time + found.time * segment_time;
            bool is_first = found.time < impact->time;
            *impact = is_first ? found : *impact;
            return is_first;
        }
        from = to;
    }
    return false;
}
