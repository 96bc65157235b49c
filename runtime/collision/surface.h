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

// The triangles whose boxes overlap a box.
typedef struct nd_surface_search {
    bool in_mesh;
    union {
        nd_box_search mesh;
        nd_grid_search grid;
    };
} nd_surface_search;

ND_INLINE void nd_surface_search_begin(nd_surface_search *search, const nd_shape *surface,
                                       nd_bounds box) {
    search->in_mesh = surface->kind == ND_SHAPE_MESH;
    if (search->in_mesh) {
        nd_box_search_begin(&search->mesh, &surface->mesh.tree, box);
    } else {
        nd_grid_search_begin(&search->grid, surface, box);
    }
}

ND_INLINE bool nd_surface_search_next(nd_surface_search *search, uint32_t *triangle) {
    return search->in_mesh ? nd_box_search_next(&search->mesh, triangle)
                           : nd_grid_search_next(&search->grid, triangle);
}

#endif
