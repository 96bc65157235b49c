// Ear clipping (Meisters): a corner can go if it is convex and its triangle holds no other corner.
#include "polygon.h"

#include <string.h>

// Twice the triangle's area as seen along the normal, and negative if it turns the other way.
static double turn(nd_vec3 a, nd_vec3 b, nd_vec3 c, nd_point normal) {
    nd_point u = {(double)b.x - a.x, (double)b.y - a.y, (double)b.z - a.z},
             v = {(double)c.x - a.x, (double)c.y - a.y, (double)c.z - a.z};
    return normal.x * (u.y * v.z - u.z * v.y) + normal.y * (u.z * v.x - u.x * v.z) +
           normal.z * (u.x * v.y - u.y * v.x);
}

static bool is_at(nd_vec3 a, nd_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// A corner on the triangle's edge counts as in it, which keeps the rest of the polygon simple.
static bool is_ear(const nd_vec3 *ring, uint32_t count, uint32_t tip, nd_point normal) {
    nd_vec3 a = ring[(tip + count - 1) % count], b = ring[tip], c = ring[(tip + 1) % count];
    double area = turn(a, b, c, normal), edge = -1e-6 * area;
    for (uint32_t i = 0; area > 0 && i < count; i++) {
        nd_vec3 p = ring[i];
        if (turn(c, a, p, normal) >= edge && turn(a, b, p, normal) >= edge &&
            turn(b, c, p, normal) >= edge && !is_at(p, a) && !is_at(p, b) && !is_at(p, c)) {
            return false;
        }
    }
    return area > 0;
}

void nd_triangulate(nd_vec3 *ring, uint32_t count, nd_vec3 *triangles) {
    nd_point normal = {0, 0, 0};
    for (uint32_t i = 2; count > 3 && i < count; i++) {
        normal.x += turn(ring[0], ring[i - 1], ring[i], (nd_point){1, 0, 0});
        normal.y += turn(ring[0], ring[i - 1], ring[i], (nd_point){0, 1, 0});
        normal.z += turn(ring[0], ring[i - 1], ring[i], (nd_point){0, 0, 1});
    }
    // One that crosses itself may have no ear. Then it is cut as a fan, with no more searching.
    bool has_ears = true;
    for (uint32_t tip = 1; count >= 3; tip %= count) {
        uint32_t tried = 0;
        for (; has_ears && count > 3 && tried < count && !is_ear(ring, count, tip, normal);
             tried++) {
            tip = (tip + 1) % count;
        }
        has_ears &= tried < count;
        for (uint32_t k = 0; k < 3; k++) {
            *triangles++ = ring[(tip + count - 1 + k) % count];
        }
        memmove(ring + tip, ring + tip + 1, (--count - tip) * sizeof *ring);
    }
}
