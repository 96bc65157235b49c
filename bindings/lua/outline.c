// Draws a shape as a wireframe: a sphere, a capsule or a cylinder as rings, and others by their
// edges.
#include "outline.h"

#include "math/elementary.h"
#include "quat.h"

#include <math.h>

#define RING_SEGMENTS 48
// In a shape with at most this many triangles, edges that lie within a flat face are left out. The
// search for them takes quadratic time, so a larger shape has every edge drawn.
#define MAX_SIMPLIFIED_TRIANGLES 600

// Two triangles are in one flat face if the cosine between their normals is above this: about a
// quarter of a degree, which allows for rounding in the vertices.
#define COPLANAR_COSINE 0.99999

// Where a shape's lines go, and how they are transformed and coloured.
typedef struct outline {
    lua_State *L;
    nd_overlay *overlay;
    nd_pose pose;
    double scale;
    nd_color color;
} outline;

static nd_point to_world(const outline *out, nd_point local) {
    return script_add_scaled(out->pose.position, script_rotate(out->pose.rotation, local, false),
                             out->scale);
}

static void draw_line(const outline *out, nd_point from, nd_point to) {
    if (!nd_overlay_line(out->overlay, to_world(out, from), to_world(out, to), out->color)) {
        script_fail(out->L, "out of memory");
    }
}

// Draws part of an ellipse whose centre is at height `y` on the Y axis. `first` and `second` are
// its two semi-axes. The arc starts at `first` and turns toward `second`, and RING_SEGMENTS make a
// full turn.
static void draw_arc(const outline *out, double y, nd_point first, nd_point second, int segments) {
    nd_point center = {0, y, 0}, last = script_add_scaled(center, first, 1);
    for (int i = 1; i <= segments; i++) {
        double angle = 2 * SCRIPT_PI * i / RING_SEGMENTS;
        nd_point next = script_add_scaled(script_add_scaled(center, first, vm_cos(angle)), second,
                                          vm_sin(angle));
        draw_line(out, last, next);
        last = next;
    }
}

static void draw_rings(const outline *out, nd_shape_info info) {
    double radius = info.high.x, cap_height = info.kind == ND_SHAPE_CYLINDER ? 0 : radius,
           half_length = info.high.y - cap_height;
    nd_point x = {radius, 0, 0}, z = {0, 0, radius};
    for (int end = -1; end <= 1; end += 2) {
        draw_arc(out, end * half_length, x, z, RING_SEGMENTS);
        draw_arc(out, end * half_length, x, (nd_point){0, end * cap_height, 0}, RING_SEGMENTS / 2);
        draw_arc(out, end * half_length, z, (nd_point){0, end * cap_height, 0}, RING_SEGMENTS / 2);
        draw_line(out, (nd_point){end * radius, -half_length, 0},
                  (nd_point){end * radius, half_length, 0});
        draw_line(out, (nd_point){0, -half_length, end * radius},
                  (nd_point){0, half_length, end * radius});
    }
}

static nd_point normal_of(const nd_vec3 *corners) {
    nd_point first = script_widen(corners[0]),
             normal = script_cross(script_add_scaled(script_widen(corners[1]), first, -1),
                                   script_add_scaled(script_widen(corners[2]), first, -1));
    return script_add_scaled((nd_point){0, 0, 0}, normal, 1 / sqrt(script_dot(normal, normal)));
}

static bool same_point(nd_vec3 a, nd_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// Returns the index of the next corner of the same triangle.
static uint32_t next_corner(uint32_t corner) {
    return corner - corner % 3 + (corner + 1) % 3;
}

// Returns whether to leave out the edge from `corner` to the next corner, because the triangle on
// its other side has already drawn it or lies in the same plane.
static bool should_skip_edge(const nd_vec3 *corners, uint32_t count, uint32_t corner) {
    for (uint32_t other = 0; count <= 3 * MAX_SIMPLIFIED_TRIANGLES && other < count; other++) {
        if (same_point(corners[other], corners[next_corner(corner)]) &&
            same_point(corners[next_corner(other)], corners[corner])) {
            return other < corner ||
                   script_dot(normal_of(&corners[other - other % 3]),
                              normal_of(&corners[corner - corner % 3])) > COPLANAR_COSINE;
        }
    }
    return false;
}

static void draw_edges(const outline *out, const nd_shape *shape) {
    uint32_t triangles = nd_shape_triangles(shape, NULL, 0);
    nd_vec3 *corners = lua_newuserdatauv(out->L, 3 * (size_t)triangles * sizeof *corners, 0);
    nd_shape_triangles(shape, corners, triangles);
    for (uint32_t corner = 0; corner < 3 * triangles; corner++) {
        if (!should_skip_edge(corners, 3 * triangles, corner)) {
            draw_line(out, script_widen(corners[corner]),
                      script_widen(corners[next_corner(corner)]));
        }
    }
    lua_pop(out->L, 1);
}

// Draws any shape but a compound.
static void draw_simple_shape(const outline *out, const nd_shape *shape) {
    nd_shape_info info = nd_shape_describe(shape);
    if (info.kind == ND_SHAPE_SPHERE || info.kind == ND_SHAPE_CAPSULE ||
        info.kind == ND_SHAPE_CYLINDER) {
        draw_rings(out, info);
    } else {
        draw_edges(out, shape);
    }
}

void script_draw_outline(lua_State *L, nd_overlay *overlay, const nd_shape *shape, nd_pose pose,
                         double scale, nd_color color) {
    outline whole = {L, overlay, pose, scale, color};
    const nd_part *parts;
    uint32_t count = nd_shape_parts(shape, &parts);
    if (count == 0) {
        draw_simple_shape(&whole, shape);
    }
    for (uint32_t i = 0; i < count; i++) {
        nd_point offset =
            script_add_scaled((nd_point){0, 0, 0}, script_widen(parts[i].position), scale);
        outline part = {L, overlay,
                        script_pose_to_world(pose, (nd_pose){offset, parts[i].rotation}), scale,
                        color};
        draw_simple_shape(&part, parts[i].shape);
    }
}
