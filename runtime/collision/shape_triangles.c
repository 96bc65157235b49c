// Lists the triangles of a box, hull, mesh or heightfield.
#include "triangle_shape.h"

// The same as nd_shape_triangles, for a mesh or a heightfield.
static uint32_t list_triangles(const nd_shape *shape, nd_vec3 *corners, uint32_t capacity) {
    const nd_heightfield *field = shape->kind == ND_SHAPE_HEIGHTFIELD ? &shape->heightfield : NULL;
    uint32_t count = nd_subshape_count(shape) - (field ? 2 * field->hole_count : 0);
    for (uint32_t i = 0, written = 0; written < count && written < capacity; i++) {
        if (field && nd_is_hole(field, i / 2)) {
            continue;
        }
        nd_triangle triangle = nd_get_triangle(shape, i);
        for (int k = 0; k < 3; k++) {
            *corners++ = nd_get_vertex(shape, triangle.corners[k]);
        }
        written++;
    }
    return count;
}

uint32_t nd_shape_triangles(const nd_shape *shape, nd_vec3 *corners, uint32_t capacity) {
    if (!nd_is_convex(shape)) {
        return nd_is_triangle_shape(shape) ? list_triangles(shape, corners, capacity) : 0;
    }
    const nd_convex *convex = &shape->convex;
    uint32_t count = 0;
    for (int face = 0; face < convex->face_count; face++) {
        const uint8_t *loop = convex->face_vertices + convex->faces[face].first;
        for (int k = 2; k < convex->faces[face].count; k++) {
            if (count++ < capacity) {
                *corners++ = convex->vertices[loop[0]];
                *corners++ = convex->vertices[loop[k - 1]];
                *corners++ = convex->vertices[loop[k]];
            }
        }
    }
    return count;
}
