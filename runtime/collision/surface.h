// A mesh or a heightfield, seen alike as numbered triangles over numbered vertices.
#ifndef ND_SURFACE_H
#define ND_SURFACE_H

#include "shape_data.h"
#include "tree_search.h"

// A heightfield's vertex is numbered as its height is. Its triangles are 2v and 2v + 1, where v is
// their cell's number.
nd_triangle nd_heightfield_triangle(const nd_heightfield *field, uint32_t index);
bool nd_heightfield_fan(const nd_heightfield *field, uint32_t vertex, uint32_t *cursor,
                        uint32_t corners[3]);

// The height of the surface over a place, or of its edge for a place beyond that.
float nd_heightfield_height(const nd_heightfield *field, float x, float z);

ND_INLINE nd_vec3 nd_heightfield_vertex(const nd_heightfield *field, uint32_t vertex) {
    uint32_t row = vertex / field->columns, column = vertex - row * field->columns;
    return (nd_vec3){((float)column - (float)(field->columns - 1) / 2) * field->cell,
                     field->heights[vertex],
                     ((float)row - (float)(field->rows - 1) / 2) * field->cell};
}

ND_INLINE uint32_t nd_surface_triangle_count(const nd_shape *surface) {
    return surface->kind == ND_SHAPE_MESH
               ? surface->mesh.triangles.count
               : 2 * (surface->heightfield.columns - 1) * (surface->heightfield.rows - 1);
}

ND_INLINE nd_triangle nd_surface_triangle(const nd_shape *surface, uint32_t index) {
    return surface->kind == ND_SHAPE_MESH ? surface->mesh.triangles.items[index]
                                          : nd_heightfield_triangle(&surface->heightfield, index);
}

ND_INLINE nd_vec3 nd_surface_vertex(const nd_shape *surface, uint32_t vertex) {
    return surface->kind == ND_SHAPE_MESH ? surface->mesh.vertices.items[vertex]
                                          : nd_heightfield_vertex(&surface->heightfield, vertex);
}

// Gives the corners of each triangle at a vertex in turn. `*cursor` starts at 0.
ND_INLINE bool nd_surface_fan(const nd_shape *surface, uint32_t vertex, uint32_t *cursor,
                              uint32_t corners[3]) {
    if (surface->kind != ND_SHAPE_MESH) {
        return nd_heightfield_fan(&surface->heightfield, vertex, cursor, corners);
    }
    const nd_mesh *mesh = &surface->mesh;
    uint32_t at = mesh->fan_starts.items[vertex] + (*cursor)++;
    if (at >= mesh->fan_starts.items[vertex + 1]) {
        return false;
    }
    memcpy(corners, mesh->triangles.items[mesh->fans.items[at]].corners, 3 * sizeof *corners);
    return true;
}

// The triangles of a heightfield's cells, from `first` to `last`, that reach between two heights.
typedef struct nd_grid_search {
    const nd_heightfield *field;
    uint32_t first[2], last[2], column, row, half;
    float low, high;
} nd_grid_search;

void nd_grid_search_begin(nd_grid_search *search, const nd_shape *heightfield, nd_bounds box);
bool nd_grid_search_next(nd_grid_search *search, uint32_t *triangle);

// `count` is from 1 to 4.
ND_INLINE void nd_pack_triangles(const nd_shape *surface, const uint32_t *numbers, uint32_t count,
                                 nd_triangle_pack *pack) {
    nd_triangle t[4];
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < 4; lane++) {
        t[lane] = nd_surface_triangle(surface, numbers[lane < count ? lane : 0]);
        pack->numbers[lane] = lane < count ? (int32_t)numbers[lane] : -1;
    }
    pack->normal = nd_quad3_gather(t[0].normal, t[1].normal, t[2].normal, t[3].normal);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        pack->corners[k] = nd_quad3_gather(nd_surface_vertex(surface, t[0].corners[k]),
                                           nd_surface_vertex(surface, t[1].corners[k]),
                                           nd_surface_vertex(surface, t[2].corners[k]),
                                           nd_surface_vertex(surface, t[3].corners[k]));
    }
}

// Returns false if there are no more.
ND_INLINE bool nd_grid_search_next_pack(nd_grid_search *search, const nd_shape *heightfield,
                                        nd_triangle_pack *pack) {
    uint32_t numbers[4], count = 0;
    while (count < 4 && nd_grid_search_next(search, &numbers[count])) {
        count++;
    }
    if (count > 0) {
        nd_pack_triangles(heightfield, numbers, count, pack);
    }
    return count > 0;
}

#endif
