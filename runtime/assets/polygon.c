// Triangulation by ear clipping (Meisters). An ear is a convex corner whose triangle with its two
// neighbours contains no other corner. Ears are cut off one at a time until nothing is left.
#include "polygon.h"

#include <string.h>

// A corner counts as on an ear's edge if it is outside by less than this fraction of the ear's
// height over that edge. That allows for the rounding of float coordinates.
#define EDGE_TOLERANCE 1e-6

// Returns twice the triangle's area as seen along `normal`, scaled by the normal's length. The
// result is negative if the triangle winds clockwise about the normal.
static double signed_area(nd_vec3 a, nd_vec3 b, nd_vec3 c, nd_point normal) {
    nd_point u = {(double)b.x - a.x, (double)b.y - a.y, (double)b.z - a.z},
             v = {(double)c.x - a.x, (double)c.y - a.y, (double)c.z - a.z};
    return normal.x * (u.y * v.z - u.z * v.y) + normal.y * (u.z * v.x - u.x * v.z) +
           normal.z * (u.x * v.y - u.y * v.x);
}

static bool same_point(nd_vec3 a, nd_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// Whether the corner `tip` is an ear. Another corner on the triangle's edge counts as inside it, so
// that the polygon that remains never touches itself.
static bool is_ear(const nd_vec3 *vertices, const uint32_t *polygon, uint32_t count, uint32_t tip,
                   nd_point normal) {
    nd_vec3 a = vertices[polygon[(tip + count - 1) % count]], b = vertices[polygon[tip]],
            c = vertices[polygon[(tip + 1) % count]];
    double area = signed_area(a, b, c, normal), threshold = -EDGE_TOLERANCE * area;
    for (uint32_t i = 0; area > 0 && i < count; i++) {
        nd_vec3 p = vertices[polygon[i]];
        if (signed_area(c, a, p, normal) >= threshold &&
            signed_area(a, b, p, normal) >= threshold &&
            signed_area(b, c, p, normal) >= threshold && !same_point(p, a) && !same_point(p, b) &&
            !same_point(p, c)) {
            return false;
        }
    }
    return area > 0;
}

void nd_triangulate(const nd_vec3 *vertices, uint32_t *polygon, uint32_t count,
                    uint32_t *triangles) {
    // The polygon's normal is the sum of the area vectors of a fan of triangles.
    nd_point normal = {0, 0, 0};
    for (uint32_t i = 2; count > 3 && i < count; i++) {
        nd_vec3 a = vertices[polygon[0]], b = vertices[polygon[i - 1]], c = vertices[polygon[i]];
        normal.x += signed_area(a, b, c, (nd_point){1, 0, 0});
        normal.y += signed_area(a, b, c, (nd_point){0, 1, 0});
        normal.z += signed_area(a, b, c, (nd_point){0, 0, 1});
    }
    // A self-intersecting polygon may have no ear. The rest of it is then cut into a fan, with no
    // more searching.
    bool has_ears = true;
    for (uint32_t tip = 1; count >= 3; tip %= count) {
        uint32_t tried = 0;
        for (; has_ears && count > 3 && tried < count &&
               !is_ear(vertices, polygon, count, tip, normal);
             tried++) {
            tip = (tip + 1) % count;
        }
        has_ears &= tried < count;
        for (uint32_t k = 0; k < 3; k++) {
            *triangles++ = polygon[(tip + count - 1 + k) % count];
        }
        memmove(polygon + tip, polygon + tip + 1, (--count - tip) * sizeof *polygon);
    }
}
