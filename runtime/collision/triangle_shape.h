// One interface to the two triangle shapes, meshes and heightfields, as indexed triangles over
// indexed vertices.
#ifndef ND_TRIANGLE_SHAPE_H
#define ND_TRIANGLE_SHAPE_H

#include "heightfield.h"

ND_INLINE nd_triangle nd_get_triangle(const nd_shape *shape, uint32_t index) {
    return shape->kind == ND_SHAPE_MESH ? shape->mesh.triangles.items[index]
                                        : nd_heightfield_triangle(&shape->heightfield, index);
}

ND_INLINE nd_vec3 nd_get_vertex(const nd_shape *shape, uint32_t vertex) {
    return shape->kind == ND_SHAPE_MESH ? shape->mesh.vertices.items[vertex]
                                        : nd_heightfield_vertex(&shape->heightfield, vertex);
}

// Whether a triangle is at a rim: it has an edge that it does not share with one other triangle.
ND_INLINE bool nd_has_open_edge(const nd_shape *shape, uint32_t index) {
    return shape->kind == ND_SHAPE_MESH ? nd_is_open_triangle(&shape->mesh, index)
                                        : nd_heightfield_has_open_edge(&shape->heightfield, index);
}

// Iterates over the triangles that use `vertex`. Start `*cursor` at 0. Each call writes one
// triangle's vertex indices to `corners`, or returns false if there are no more.
ND_INLINE bool nd_next_triangle_at_vertex(const nd_shape *shape, uint32_t vertex, uint32_t *cursor,
                                          uint32_t corners[3]) {
    if (shape->kind != ND_SHAPE_MESH) {
        return nd_heightfield_next_at_vertex(&shape->heightfield, vertex, cursor, corners);
    }
    const nd_mesh *mesh = &shape->mesh;
    uint32_t index = mesh->vertex_triangle_starts.items[vertex] + (*cursor)++;
    if (index >= mesh->vertex_triangle_starts.items[vertex + 1]) {
        return false;
    }
    memcpy(corners, mesh->triangles.items[mesh->vertex_triangles.items[index]].corners,
           3 * sizeof *corners);
    return true;
}

// Fills a pack with the triangles that `indices` lists. `count` must be from 1 to 4.
ND_INLINE void nd_pack_triangles(const nd_shape *shape, const uint32_t *indices, uint32_t count,
                                 nd_triangle_pack *pack) {
    nd_triangle t[4];
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < 4; lane++) {
        t[lane] = nd_get_triangle(shape, indices[lane < count ? lane : 0]);
        pack->indices[lane] = lane < count ? (int32_t)indices[lane] : -1;
    }
    pack->normal = nd_vec3x4_gather(t[0].normal, t[1].normal, t[2].normal, t[3].normal);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        pack->corners[k] = nd_vec3x4_gather(
            nd_get_vertex(shape, t[0].corners[k]), nd_get_vertex(shape, t[1].corners[k]),
            nd_get_vertex(shape, t[2].corners[k]), nd_get_vertex(shape, t[3].corners[k]));
    }
}

// Fills a pack with the search's next triangles, up to four. Returns false if there are no more.
ND_INLINE bool nd_heightfield_search_next_pack(nd_heightfield_search *search,
                                               const nd_shape *heightfield,
                                               nd_triangle_pack *pack) {
    uint32_t indices[4], count = 0;
    while (count < 4 && nd_heightfield_search_next(search, &indices[count])) {
        count++;
    }
    if (count > 0) {
        nd_pack_triangles(heightfield, indices, count, pack);
    }
    return count > 0;
}

#endif
