// Makes triangles of any shape, for a host to draw.
#include "nadir/play.h"
#include "nadir/vector.h"

#define PI 3.14159265358979323846

// A round shape has this many sides about its axis, and this many bands from its equator to a pole.
#define SECTORS 24
#define BANDS 6
#define MAX_RINGS (2 * (BANDS + 1))

// A circle about the Y axis.
typedef struct ring {
    float radius, y;
} ring;

// Lists the rings of a sphere, a capsule or a cylinder from the top down, and returns their number.
static int list_rings(nd_shape_info shape, ring *rings) {
    float radius = shape.high.x, top = shape.high.y;
    if (shape.kind == ND_SHAPE_CYLINDER) {
        rings[0] = (ring){0, top};
        rings[1] = (ring){radius, top};
        rings[2] = (ring){radius, -top};
        rings[3] = (ring){0, -top};
        return 4;
    }
    // A sphere's two halves share their equator.
    int count = top > radius ? MAX_RINGS : MAX_RINGS - 1;
    for (int band = 0; band <= BANDS; band++) {
        double sine, cosine;
        nd_sin_cos(PI / 2 * band / BANDS, &sine, &cosine);
        rings[band] = (ring){radius * (float)sine, top - radius + radius * (float)cosine};
        rings[count - 1 - band] = (ring){rings[band].radius, -rings[band].y};
    }
    return count;
}

static nd_vec3 corner_on(ring circle, int sector) {
    double sine, cosine;
    nd_sin_cos(2 * PI * (sector % SECTORS) / SECTORS, &sine, &cosine);
    return (nd_vec3){circle.radius * (float)sine, circle.y, circle.radius * (float)cosine};
}

static uint32_t tessellate_round(nd_shape_info shape, nd_vec3 *corners, uint32_t capacity) {
    ring rings[MAX_RINGS];
    int ring_count = list_rings(shape, rings);
    uint32_t count = 0;
    for (int band = 0; band + 1 < ring_count; band++) {
        ring upper = rings[band], lower = rings[band + 1];
        for (int sector = 0; sector < SECTORS; sector++) {
            if (lower.radius > 0 && count++ < capacity) {
                *corners++ = corner_on(upper, sector);
                *corners++ = corner_on(lower, sector);
                *corners++ = corner_on(lower, sector + 1);
            }
            if (upper.radius > 0 && count++ < capacity) {
                *corners++ = corner_on(upper, sector);
                *corners++ = corner_on(lower, sector + 1);
                *corners++ = corner_on(upper, sector + 1);
            }
        }
    }
    return count;
}

static uint32_t tessellate_compound(const nd_shape *shape, nd_vec3 *corners, uint32_t capacity) {
    const nd_part *parts;
    uint32_t part_count = nd_shape_parts(shape, &parts), count = 0;
    for (const nd_part *part = parts; part < parts + part_count; part++) {
        uint32_t room = count < capacity ? capacity - count : 0;
        uint32_t added = nd_shape_tessellate(part->shape, corners, room);
        for (uint32_t i = 0; i < 3 * (added < room ? added : room); i++, corners++) {
            *corners = nd_vec3_add(part->position, nd_quat_rotate(part->rotation, *corners));
        }
        count += added;
    }
    return count;
}

uint32_t nd_shape_tessellate(const nd_shape *shape, nd_vec3 *corners, uint32_t capacity) {
    nd_shape_info info = nd_shape_describe(shape);
    switch (info.kind) {
    case ND_SHAPE_SPHERE:
    case ND_SHAPE_CAPSULE:
    case ND_SHAPE_CYLINDER:
        return tessellate_round(info, corners, capacity);
    case ND_SHAPE_COMPOUND:
        return tessellate_compound(shape, corners, capacity);
    default:
        return nd_shape_triangles(shape, corners, capacity);
    }
}
