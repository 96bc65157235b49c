// The constant topology of boxes and triangles, and the loops over a convex shape's arrays.
#include "convex.h"

// Bits 0, 1 and 2 of a box vertex's index say whether its x, y and z are positive.
static const uint8_t box_face_vertices[24] = {1, 3, 7, 5, 0, 4, 6, 2, 2, 6, 7, 3,
                                              0, 1, 5, 4, 4, 5, 7, 6, 0, 2, 3, 1};
static const nd_face box_faces[6] = {{0, 4}, {4, 4}, {8, 4}, {12, 4}, {16, 4}, {20, 4}};
static const nd_edge box_edges[12] = {
    {{0, 1}, {4, 2}, {3, 5}}, {{2, 3}, {6, 0}, {2, 5}}, {{4, 5}, {0, 6}, {3, 4}},
    {{6, 7}, {2, 4}, {2, 4}}, {{0, 2}, {4, 1}, {1, 5}}, {{1, 3}, {5, 0}, {0, 5}},
    {{4, 6}, {0, 5}, {1, 4}}, {{5, 7}, {1, 4}, {0, 4}}, {{0, 4}, {2, 1}, {1, 3}},
    {{1, 5}, {3, 0}, {0, 3}}, {{2, 6}, {0, 3}, {1, 2}}, {{3, 7}, {1, 2}, {0, 2}},
};

static const uint8_t triangle_face_vertices[6] = {0, 1, 2, 2, 1, 0};
static const nd_face triangle_faces[2] = {{0, 3}, {3, 3}};
static const nd_edge triangle_edges[3] = {
    {{0, 1}, {2, 2}, {0, 1}}, {{1, 2}, {0, 0}, {0, 1}}, {{2, 0}, {1, 1}, {0, 1}}};

nd_convex nd_convex_box(nd_vec3 half_size, nd_vec3 vertices[8], nd_plane planes[6]) {
    for (int i = 0; i < 8; i++) {
        vertices[i] =
            (nd_vec3){i & 1 ? half_size.x : -half_size.x, i & 2 ? half_size.y : -half_size.y,
                      i & 4 ? half_size.z : -half_size.z};
    }
    for (int i = 0; i < 6; i++) {
        int axis = i / 2;
        float sign = i % 2 ? -1 : 1;
        planes[i].normal =
            (nd_vec3){axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
        planes[i].offset = nd_component(half_size, axis);
    }
    return (nd_convex){vertices, planes, box_faces, box_face_vertices, box_edges,
                       8,        6,      12,        .is_box = true,    .half_size = half_size};
}

static void store_planes(nd_plane *planes, nd_vec3x4 normals, nd_float4 offsets) {
    nd_float4 rows[4] = {normals.x, normals.y, normals.z, offsets};
    nd_float4_transpose(rows);
    memcpy(planes, rows, sizeof rows);
}

// A polyhedron has at least four vertices and four faces, so both can be taken in packs.
static void transform_polyhedron(nd_transformed_convex *transformed, const nd_convex *source,
                                 nd_mat3 rotation, nd_vec3 position) {
    const nd_vec3 *vertices = source->vertices;
    const nd_plane *planes = source->planes;
    for (int i = 0, count = source->vertex_count; i < count; i += 4) {
        int first = nd_pack_start(i, count);
        nd_vec3x4_store(transformed->vertices + first,
                        nd_vec3x4_add(nd_vec3x4_apply(&rotation, nd_vec3x4_load(vertices + first)),
                                      nd_vec3x4_of(position)));
    }
    for (int i = 0, count = source->face_count; i < count; i += 4) {
        int first = nd_pack_start(i, count);
        nd_plane4 pack = nd_plane4_load(planes + first);
        nd_vec3x4 normals = nd_vec3x4_apply(&rotation, pack.normal);
        store_planes(transformed->planes + first, normals,
                     pack.offset + nd_vec3x4_dot(normals, nd_vec3x4_of(position)));
    }
}

void nd_transform_convex(nd_transformed_convex *transformed, const nd_convex *source,
                         const nd_mat3 *rotation, nd_vec3 position) {
    transformed->convex = *source;
    transformed->convex.vertices = transformed->vertices;
    transformed->convex.planes = transformed->planes;
    transformed->convex.center = position;
    if (source->vertex_faces) {
        transformed->convex.center = nd_add(position, nd_apply(rotation, source->center));
    }
    if (source->face_count > 0) {
        transform_polyhedron(transformed, source, *rotation, position);
        return;
    }
    for (int i = 0; i < source->vertex_count; i++) {
        transformed->vertices[i] = nd_add(nd_apply(rotation, source->vertices[i]), position);
    }
}

void nd_init_triangle(nd_transformed_convex *transformed) {
    transformed->convex = (nd_convex){transformed->vertices,
                                      transformed->planes,
                                      triangle_faces,
                                      triangle_face_vertices,
                                      triangle_edges,
                                      3,
                                      2,
                                      3,
                                      .is_box = false};
}

void nd_translate_convex(nd_transformed_convex *transformed, nd_vec3 by) {
    transformed->convex.center = nd_add(transformed->convex.center, by);
    for (int i = 0; i < transformed->convex.vertex_count; i++) {
        transformed->vertices[i] = nd_add(transformed->vertices[i], by);
    }
    for (int i = 0; i < transformed->convex.face_count; i++) {
        transformed->planes[i].offset += nd_dot(transformed->planes[i].normal, by);
    }
}

bool nd_is_well_over_face(const nd_convex *convex, int face, nd_vec3 point, float inset) {
    const uint8_t *corners = convex->face_vertices + convex->faces[face].first;
    int count = convex->faces[face].count;
    nd_vec3 normal = convex->planes[face].normal, from = convex->vertices[corners[count - 1]];
    for (int i = 0; i < count; i++) {
        nd_vec3 to = convex->vertices[corners[i]], edge = nd_sub(to, from);
        float outside = nd_dot(nd_cross(edge, normal), nd_sub(point, from));
        if (outside > 0 ||
            (inset > 0 && outside * outside < inset * inset * nd_length_squared(edge))) {
            return false;
        }
        from = to;
    }
    return true;
}

float nd_polyhedron_support_distance(const nd_convex *convex, nd_vec3 direction) {
    nd_float4 farthest = nd_float4_of(-FLT_MAX);
    for (int i = 0; i < convex->vertex_count; i += 4) {
        nd_vec3x4 pack = nd_vec3x4_load(convex->vertices + nd_pack_start(i, convex->vertex_count));
        farthest = nd_float4_max(farthest, nd_vec3x4_dot(nd_vec3x4_of(direction), pack));
    }
    return nd_float4_largest(farthest)[0];
}

int nd_polyhedron_support_index(const nd_convex *convex, nd_vec3 direction) {
    nd_maximum farthest = ND_NO_MAXIMUM;
    for (int i = 0; i < convex->vertex_count; i += 4) {
        int first = nd_pack_start(i, convex->vertex_count);
        nd_maximum_add(
            &farthest,
            nd_vec3x4_dot(nd_vec3x4_of(direction), nd_vec3x4_load(convex->vertices + first)),
            first);
    }
    return nd_maximum_index(farthest);
}
