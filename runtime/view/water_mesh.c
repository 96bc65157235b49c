// Starts from a few triangles for each convex part, and halves their edges until they are short
// enough. Whether an edge is halved depends on that edge alone, so neighbours agree, with no
// cracks.
#include "water_mesh.h"

#include "maths.h"
#include "nadir/field.h"

// An edge on waves need be no shorter than this fraction of the main wave's length.
#define MIN_WAVE_EDGE (1.0f / 20)
// Beyond this many wavelengths from the camera, waves are only shaded, and the surface is flat.
#define WAVE_RANGE 5
// A chord may fall short of a round shape by this fraction of its distance from the camera, plus a
// metre. That is about a pixel.
#define MAX_SAG 1e-3f
// No edge is halved once a frame has this many vertices, or after this many halvings.
#define MAX_VERTICES 600000
#define MAX_DEPTH 60

// A corner in the part's own space, but for `up`.
typedef struct corner {
    nd_vec3 position, up;
} corner;

typedef struct part_mesh {
    nd_water_vertices *vertices;
    const nd_frame *frame;
    nd_pose pose;
    nd_vec3 camera; // In the part's space.
    nd_shape_kind kind;
    float radius, half_length; // Of a round shape: its radius, and half its straight side.
    float wave_length;         // 0 in still water.
    bool ok;
} part_mesh;

// Returns the part of a round shape's axis that is nearest to a point.
static nd_vec3 on_axis(const part_mesh *mesh, nd_vec3 point) {
    return (nd_vec3){0, nd_clamp(point.y, -mesh->half_length, mesh->half_length), 0};
}

// Whether a corner is on a curved face, and not in the middle of a cylinder's end.
static bool is_on_curve(const part_mesh *mesh, nd_vec3 point) {
    return mesh->radius > 0 &&
           nd_length(nd_sub(point, on_axis(mesh, point))) > (1 - 1e-5f) * mesh->radius;
}

static corner middle_of(const part_mesh *mesh, corner a, corner b) {
    nd_vec3 at = nd_scale(nd_add(a.position, b.position), 0.5f), center = on_axis(mesh, at);
    if (is_on_curve(mesh, a.position) && is_on_curve(mesh, b.position)) {
        at = nd_add_scaled(center, nd_normalize_or(nd_sub(at, center), ND_ZERO), mesh->radius);
    }
    return (corner){at, nd_normalize_or(nd_add(a.up, b.up), ND_UP)};
}

// Returns an edge's length if it should be halved, and otherwise 0.
static float excess_length(const part_mesh *mesh, corner a, corner b) {
    nd_vec3 chord_middle = nd_scale(nd_add(a.position, b.position), 0.5f);
    float length = nd_length(nd_sub(a.position, b.position)),
          distance = nd_max(nd_length(nd_sub(chord_middle, mesh->camera)) - length / 2, 0),
          sag = nd_length(nd_sub(middle_of(mesh, a, b).position, chord_middle));
    bool on_waves =
        distance < WAVE_RANGE * mesh->wave_length &&
        length > nd_max(distance / ND_EDGES_PER_DISTANCE, MIN_WAVE_EDGE * mesh->wave_length);
    return on_waves || sag > MAX_SAG * (distance + 1) ? length : 0;
}

// `normal` is that of a flat face, or zero on a curved one.
static void add_vertex(part_mesh *mesh, corner c, nd_vec3 normal) {
    normal = nd_is_zero(normal) ? nd_sub(c.position, on_axis(mesh, c.position)) : normal;
    nd_quat rotation = mesh->pose.rotation;
    nd_push(mesh->vertices,
            ((nd_water_vertex){nd_rotate(rotation, nd_sub(c.position, mesh->camera)),
                               nd_rotate(rotation, nd_normalize_or(normal, ND_UP)), c.up}));
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is at most MAX_DEPTH.
static void refine(part_mesh *mesh, const corner c[3], nd_vec3 normal, int depth) {
    int longest = -1;
    float most = 0;
    for (int i = 0; i < 3 && depth < MAX_DEPTH && mesh->vertices->count < MAX_VERTICES; i++) {
        float length = excess_length(mesh, c[i], c[(i + 1) % 3]);
        longest = length > most ? i : longest;
        most = nd_max(most, length);
    }
    if (longest >= 0 && mesh->ok) {
        corner a = c[longest], b = c[(longest + 1) % 3], far = c[(longest + 2) % 3],
               middle = middle_of(mesh, a, b);
        refine(mesh, (corner[]){a, middle, far}, normal, depth + 1);
        refine(mesh, (corner[]){middle, b, far}, normal, depth + 1);
        return;
    }
    mesh->ok = mesh->ok && nd_reserve_more(mesh->vertices, 3);
    for (int i = 0; mesh->ok && i < 3; i++) {
        add_vertex(mesh, c[i], normal);
    }
}

static void add_triangle(part_mesh *mesh, const nd_vec3 points[3], bool is_flat) {
    nd_vec3 normal = nd_cross(nd_sub(points[1], points[0]), nd_sub(points[2], points[0]));
    if (nd_is_zero(normal)) {
        return;
    }
    corner corners[3];
    for (int i = 0; i < 3; i++) {
        nd_gravity gravity = {0};
        nd_point at = nd_offset(mesh->pose.position, nd_rotate(mesh->pose.rotation, points[i]));
        nd_world_gravity_at(mesh->frame->world, at, &gravity, NULL);
        corners[i] = (corner){points[i], nd_normalize_or(nd_negate(gravity.acceleration), ND_UP)};
    }
    refine(mesh, corners, is_flat ? normal : ND_ZERO, 0);
}

// A round shape starts as a square prism, with a pyramid on each end. A cylinder's are flat.
static void add_round(part_mesh *mesh, float top) {
    float r = mesh->radius, h = mesh->half_length;
    const float xs[] = {r, 0, -r, 0, r}, zs[] = {0, -r, 0, r, 0};
    bool flat_ends = mesh->kind == ND_SHAPE_CYLINDER;
    for (int i = 0; i < 4; i++) {
        nd_vec3 a = {xs[i], -h, zs[i]}, b = {xs[i + 1], -h, zs[i + 1]}, c = {b.x, h, b.z},
                d = {a.x, h, a.z};
        add_triangle(mesh, (nd_vec3[]){a, b, c}, false);
        add_triangle(mesh, (nd_vec3[]){a, c, d}, false);
        add_triangle(mesh, (nd_vec3[]){d, c, {0, top, 0}}, flat_ends);
        add_triangle(mesh, (nd_vec3[]){b, a, {0, -top, 0}}, flat_ends);
    }
}

static void add_part(part_mesh *mesh, const nd_shape *shape) {
    nd_vec3 corners[3 * 2 * ND_MAX_HULL_VERTICES];
    nd_shape_info info = nd_shape_describe(shape);
    uint32_t count = nd_shape_triangles(shape, corners, 2 * ND_MAX_HULL_VERTICES);
    mesh->kind = info.kind;
    mesh->radius = count == 0 ? info.high.x : 0;
    mesh->half_length = info.high.y - (info.kind == ND_SHAPE_CYLINDER ? 0 : mesh->radius);
    mesh->camera = nd_to_vec3(nd_to_local(&mesh->pose, mesh->frame->camera.position));
    if (count == 0) {
        add_round(mesh, info.high.y);
    }
    for (size_t i = 0; i < count; i++) {
        add_triangle(mesh, &corners[3 * i], true);
    }
}

bool nd_add_water_mesh(nd_water_vertices *vertices, const nd_frame *frame,
                       const nd_water_settings *water, nd_pose pose) {
    part_mesh mesh = {vertices, frame, pose,
                      .wave_length = water->wave_height > 0 ? water->wave_length : 0, .ok = true};
    const nd_part *parts;
    uint32_t count = nd_shape_parts(water->volume, &parts);
    if (count == 0) {
        add_part(&mesh, water->volume);
    }
    for (uint32_t i = 0; i < count; i++) {
        mesh.pose = (nd_pose){nd_offset(pose.position, nd_rotate(pose.rotation, parts[i].position)),
                              nd_quat_multiply(pose.rotation, parts[i].rotation)};
        add_part(&mesh, parts[i].shape);
    }
    return mesh.ok;
}
