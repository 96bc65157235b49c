// Round shapes are drawn as rings, and the others by their edges.
#include "outline.h"

#include "quat.h"

#include <math.h>

#define RING_SEGMENTS 48
// Up to this many triangles, the edges within a flat face are found and left out.
#define FEW_TRIANGLES 600

typedef struct pen {
    lua_State *L;
    nd_overlay *overlay;
    nd_pose pose;
    double scale;
    nd_color color;
} pen;

static nd_point place(const pen *p, nd_point local) {
    return script_add_scaled(p->pose.position, script_rotate(p->pose.rotation, local, false),
                             p->scale);
}

static void line(const pen *p, nd_point from, nd_point to) {
    if (!nd_overlay_line(p->overlay, place(p, from), place(p, to), p->color)) {
        script_fail(p->L, "out of memory");
    }
}

// Part of a ring about a point of the Y axis, from `first` through `second`.
static void arc(const pen *p, double y, nd_point first, nd_point second, int segments) {
    nd_point center = {0, y, 0}, last = script_add_scaled(center, first, 1);
    for (int i = 1; i <= segments; i++) {
        double angle = 2 * M_PI * i / RING_SEGMENTS;
        nd_point next =
            script_add_scaled(script_add_scaled(center, first, cos(angle)), second, sin(angle));
        line(p, last, next);
        last = next;
    }
}

static void draw_round(const pen *p, nd_shape_info info) {
    double radius = info.high.x, cap = info.kind == ND_SHAPE_CYLINDER ? 0 : radius,
           half = info.high.y - cap;
    nd_point x = {radius, 0, 0}, z = {0, 0, radius};
    for (int end = -1; end <= 1; end += 2) {
        arc(p, end * half, x, z, RING_SEGMENTS);
        arc(p, end * half, x, (nd_point){0, end * cap, 0}, RING_SEGMENTS / 2);
        arc(p, end * half, z, (nd_point){0, end * cap, 0}, RING_SEGMENTS / 2);
        line(p, (nd_point){end * radius, -half, 0}, (nd_point){end * radius, half, 0});
        line(p, (nd_point){0, -half, end * radius}, (nd_point){0, half, end * radius});
    }
}

static nd_point normal_of(const nd_vec3 *corners) {
    nd_point first = script_widen(corners[0]),
             normal = script_cross(script_add_scaled(script_widen(corners[1]), first, -1),
                                   script_add_scaled(script_widen(corners[2]), first, -1));
    return script_add_scaled((nd_point){0, 0, 0}, normal, 1 / sqrt(script_dot(normal, normal)));
}

static bool same(nd_vec3 a, nd_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static uint32_t following(uint32_t corner) {
    return corner - corner % 3 + (corner + 1) % 3;
}

// Whether the edge from a corner is drawn by the triangle across it, or by neither.
static bool is_spared(const nd_vec3 *corners, uint32_t count, uint32_t corner) {
    for (uint32_t other = 0; count <= 3 * FEW_TRIANGLES && other < count; other++) {
        if (same(corners[other], corners[following(corner)]) &&
            same(corners[following(other)], corners[corner])) {
            return other < corner || script_dot(normal_of(&corners[other - other % 3]),
                                                normal_of(&corners[corner - corner % 3])) > 0.99999;
        }
    }
    return false;
}

static void draw_edges(const pen *p, const nd_shape *shape) {
    uint32_t triangles = nd_shape_triangles(shape, NULL, 0);
    nd_vec3 *corners = lua_newuserdatauv(p->L, 3 * (size_t)triangles * sizeof *corners, 0);
    nd_shape_triangles(shape, corners, triangles);
    for (uint32_t corner = 0; corner < 3 * triangles; corner++) {
        if (!is_spared(corners, 3 * triangles, corner)) {
            line(p, script_widen(corners[corner]), script_widen(corners[following(corner)]));
        }
    }
    lua_pop(p->L, 1);
}

static void draw_piece(const pen *p, const nd_shape *shape) {
    nd_shape_info info = nd_shape_describe(shape);
    if (info.kind == ND_SHAPE_SPHERE || info.kind == ND_SHAPE_CAPSULE ||
        info.kind == ND_SHAPE_CYLINDER) {
        draw_round(p, info);
    } else {
        draw_edges(p, shape);
    }
}

void script_draw_outline(lua_State *L, nd_overlay *overlay, const nd_shape *shape, nd_pose pose,
                         double scale, nd_color color) {
    pen whole = {L, overlay, pose, scale, color};
    const nd_part *parts;
    uint32_t count = nd_shape_parts(shape, &parts);
    if (count == 0) {
        draw_piece(&whole, shape);
    }
    for (uint32_t i = 0; i < count; i++) {
        nd_point offset =
            script_add_scaled((nd_point){0, 0, 0}, script_widen(parts[i].position), scale);
        pen part = {L, overlay, script_pose_to_world(pose, (nd_pose){offset, parts[i].rotation}),
                    scale, color};
        draw_piece(&part, parts[i].shape);
    }
}
