// Reading a heightfield's vertices, triangles and heights, and finding the triangles in a box.
#ifndef ND_HEIGHTFIELD_H
#define ND_HEIGHTFIELD_H

#include "shape_data.h"

// Computes one triangle. A vertex has the same index as its height. The cell with index c holds
// triangles 2c and 2c + 1.
nd_triangle nd_heightfield_triangle(const nd_heightfield *field, uint32_t index);

ND_INLINE bool nd_is_hole(const nd_heightfield *field, uint32_t cell) {
    return field->holes && field->holes[cell];
}

// The heightfield's version of nd_has_open_edge.
bool nd_heightfield_has_open_edge(const nd_heightfield *field, uint32_t index);

// The heightfield's version of nd_next_triangle_at_vertex.
bool nd_heightfield_next_at_vertex(const nd_heightfield *field, uint32_t vertex, uint32_t *cursor,
                                   uint32_t corners[3]);

// The height at local (x, z). Outside the grid, returns the height of the nearest edge.
float nd_heightfield_height(const nd_heightfield *field, float x, float z);

// The position of a vertex, in local space.
ND_INLINE nd_vec3 nd_heightfield_vertex(const nd_heightfield *field, uint32_t vertex) {
    uint32_t row = vertex / field->columns, column = vertex - row * field->columns;
    return (nd_vec3){((float)column - (float)(field->columns - 1) / 2) * field->cell,
                     field->heights[vertex],
                     ((float)row - (float)(field->rows - 1) / 2) * field->cell};
}

// An iterator over the triangles of a heightfield that may overlap a box.
typedef struct nd_heightfield_search {
    const nd_heightfield *field;
    uint32_t first[2], last[2]; // The range of cells, inclusive, as column and row.
    uint32_t column, row, half; // The next cell, and which of its two triangles is next.
    float low, high;            // The range of heights that a triangle must reach into.
} nd_heightfield_search;

// Begins a search. `box` is in the heightfield's local space.
void nd_heightfield_search_begin(nd_heightfield_search *search, const nd_shape *heightfield,
                                 nd_bounds box);

// Gives the index of the next triangle, or returns false if there are no more.
bool nd_heightfield_search_next(nd_heightfield_search *search, uint32_t *triangle);

#endif
