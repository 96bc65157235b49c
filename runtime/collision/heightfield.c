// Creating and reading heightfields. Only the heights are stored, and triangles are computed on
// demand.
#include "heightfield.h"

#include "errors.h"
#include "hash.h"

nd_shape *nd_heightfield_create(uint32_t columns, uint32_t rows, float cell, const float *heights,
                                nd_error *error) {
    if (!nd_check_range("columns", columns, 2, ND_MAX_HEIGHTFIELD_SIDE, error) ||
        !nd_check_range("rows", rows, 2, ND_MAX_HEIGHTFIELD_SIDE, error) ||
        !nd_check_range("cell", cell, ND_MIN_SIZE, ND_MAX_SIZE / (columns > rows ? columns : rows),
                        error)) {
        return NULL;
    }
    size_t count = (size_t)columns * rows;
    float low = FLT_MAX, high = -FLT_MAX;
    uint64_t digest = nd_hash_number(nd_hash_word(ND_HASH_SEED, columns), cell);
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(heights[i]) <= ND_MAX_SIZE)) {
            nd_check_range("each height", heights[i], -ND_MAX_SIZE, ND_MAX_SIZE, error);
            return NULL;
        }
        low = nd_min(low, heights[i]);
        high = nd_max(high, heights[i]);
        digest = nd_hash_number(digest, heights[i]);
    }
    nd_shape *shape = nd_shape_allocate(ND_SHAPE_HEIGHTFIELD, count * sizeof *heights, error);
    if (shape) {
        float x = (float)(columns - 1) / 2 * cell, z = (float)(rows - 1) / 2 * cell;
        shape->heightfield = (nd_heightfield){
            columns, rows, cell, .heights = memcpy(shape + 1, heights, count * sizeof *heights)};
        shape->bounds = (nd_bounds){{-x, low, -z}, {x, high, z}};
        shape->digest = digest;
        nd_shape_finish_triangles(shape);
    }
    return shape;
}

// Copies the holes, if there are any. `holes` may be NULL.
static bool add_holes(nd_heightfield *field, const bool *holes, uint32_t cells, nd_error *error) {
    for (uint32_t i = 0; holes && i < cells; i++) {
        if (holes[i]) {
            field->hole_count++;
            field->cell_digest = nd_hash_word(field->cell_digest, i);
        }
    }
    if (!holes || field->hole_count == 0) {
        return true;
    }
    if (field->hole_count == cells) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "a heightfield needs a cell that is not a hole");
    }
    field->holes = nd_allocate(cells * sizeof *holes);
    if (!field->holes) {
        return nd_out_of_memory(error);
    }
    memcpy(field->holes, holes, cells * sizeof *holes);
    return true;
}

static void add_cells_to_digest(nd_shape *shape) {
    if (shape->heightfield.cell_digest != 0) {
        shape->digest = nd_hash_word(shape->digest, shape->heightfield.cell_digest);
    }
}

nd_shape *nd_heightfield_create_with_surfaces(uint32_t columns, uint32_t rows, float cell,
                                              const float *heights, nd_surface *const *surfaces,
                                              const bool *holes, nd_error *error) {
    nd_shape *shape = nd_heightfield_create(columns, rows, cell, heights, error);
    uint32_t cells = (columns - 1) * (rows - 1);
    if (!shape || !add_holes(&shape->heightfield, holes, cells, error) ||
        !nd_surface_map_build(&shape->surfaces, surfaces, NULL, cells, error)) {
        nd_shape_release(shape);
        return NULL;
    }
    shape->heightfield.cell_digest =
        nd_surface_map_hash(&shape->surfaces, shape->heightfield.cell_digest);
    add_cells_to_digest(shape);
    return shape;
}

nd_shape *nd_heightfield_morph(const nd_shape *heightfield, const float *heights, nd_error *error) {
    if (heightfield->kind != ND_SHAPE_HEIGHTFIELD) {
        nd_set_error(error, ND_ERROR_ARGUMENT, "only a heightfield can be morphed");
        return NULL;
    }
    const nd_heightfield *field = &heightfield->heightfield;
    nd_shape *morphed =
        nd_heightfield_create(field->columns, field->rows, field->cell, heights, error);
    if (morphed) {
        morphed->heightfield.first_form =
            nd_shape_retain((nd_shape *)nd_shape_describe(heightfield).first_form);
        morphed->heightfield.holes = field->holes;
        morphed->heightfield.hole_count = field->hole_count;
        morphed->heightfield.cell_digest = field->cell_digest;
        morphed->surfaces = heightfield->surfaces;
        add_cells_to_digest(morphed);
    }
    return morphed;
}

nd_grid nd_heightfield_grid(const nd_shape *heightfield) {
    const nd_heightfield *field = &heightfield->heightfield;
    return heightfield->kind == ND_SHAPE_HEIGHTFIELD
               ? (nd_grid){field->columns, field->rows, field->cell, field->heights}
               : (nd_grid){0};
}

// The vertex indices of one of a cell's two triangles, which `half` selects.
static void find_corners(const nd_heightfield *field, uint32_t column, uint32_t row, uint32_t half,
                         uint32_t corners[3]) {
    uint32_t first = row * field->columns + column;
    corners[0] = half ? first + field->columns + 1 : first;
    corners[1] = half ? first + 1 : first + field->columns;
    corners[2] = half ? first + field->columns : first + 1;
}

nd_triangle nd_heightfield_triangle(const nd_heightfield *field, uint32_t index) {
    nd_triangle triangle;
    find_corners(field, index / 2 % (field->columns - 1), index / 2 / (field->columns - 1),
                 index % 2, triangle.corners);
    float sign = index % 2 ? -1 : 1, corner = field->heights[triangle.corners[0]];
    nd_vec3 normal = {sign * (corner - field->heights[triangle.corners[2]]), field->cell,
                      sign * (corner - field->heights[triangle.corners[1]])};
    triangle.normal = nd_scale(normal, 1 / nd_length(normal));
    return triangle;
}

// A cell's first triangle borders the cells before it along x and z, and its second those after.
bool nd_heightfield_has_open_edge(const nd_heightfield *field, uint32_t index) {
    uint32_t width = field->columns - 1, cell = index / 2, step = index % 2 ? 1 : UINT32_MAX;
    return cell % width + step >= width || cell / width + step >= field->rows - 1 ||
           nd_is_hole(field, cell + step) || nd_is_hole(field, cell + step * width);
}

bool nd_heightfield_next_at_vertex(const nd_heightfield *field, uint32_t vertex, uint32_t *cursor,
                                   uint32_t corners[3]) {
    // The six triangles around a vertex: how many cells back along x, how many back along z, and
    // which half of that cell.
    static const uint8_t neighbours[6][3] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 1},
                                             {0, 1, 0}, {0, 1, 1}, {1, 1, 1}};
    while (*cursor < 6) {
        const uint8_t *neighbour = neighbours[(*cursor)++];
        uint32_t column = vertex % field->columns - neighbour[0],
                 row = vertex / field->columns - neighbour[1];
        if (column < field->columns - 1 && row < field->rows - 1 &&
            !nd_is_hole(field, row * (field->columns - 1) + column)) {
            find_corners(field, column, row, neighbour[2], corners);
            return true;
        }
    }
    return false;
}

// Converts a local coordinate to a distance in cells from the grid's low edge, clamped to the grid.
static float to_cell_units(float coordinate, float cell, uint32_t samples) {
    return nd_clamp(coordinate / cell + (float)(samples - 1) / 2, 0, (float)(samples - 1));
}

// The index of the cell at such a distance. The grid's far edge belongs to the last cell.
static uint32_t cell_at(float cells, uint32_t samples) {
    return (uint32_t)nd_clamp(cells, 0, (float)(samples - 2));
}

float nd_heightfield_height(const nd_heightfield *field, float x, float z) {
    float u = to_cell_units(x, field->cell, field->columns),
          v = to_cell_units(z, field->cell, field->rows);
    uint32_t column = cell_at(u, field->columns), row = cell_at(v, field->rows), corners[3];
    u -= (float)column;
    v -= (float)row;
    bool half = u + v > 1;
    find_corners(field, column, row, half, corners);
    float corner = field->heights[corners[0]];
    return corner + (half ? 1 - u : u) * (field->heights[corners[2]] - corner) +
           (half ? 1 - v : v) * (field->heights[corners[1]] - corner);
}

void nd_heightfield_search_begin(nd_heightfield_search *search, const nd_shape *heightfield,
                                 nd_bounds box) {
    const nd_heightfield *field = &heightfield->heightfield;
    *search = (nd_heightfield_search){.field = field, .low = box.low.y, .high = box.high.y};
    for (int i = 0; i < 2; i++) {
        uint32_t samples = i ? field->rows : field->columns;
        search->first[i] =
            cell_at(to_cell_units(nd_component(box.low, 2 * i), field->cell, samples), samples);
        search->last[i] =
            cell_at(to_cell_units(nd_component(box.high, 2 * i), field->cell, samples), samples);
    }
    search->column = search->first[0];
    search->row = nd_bounds_overlap(box, heightfield->bounds) ? search->first[1] : ND_NONE;
}

bool nd_heightfield_search_next(nd_heightfield_search *search, uint32_t *triangle) {
    const nd_heightfield *field = search->field;
    while (search->row <= search->last[1]) {
        uint32_t corners[3];
        find_corners(field, search->column, search->row, search->half, corners);
        *triangle = 2 * (search->row * (field->columns - 1) + search->column) + search->half;
        search->half ^= 1;
        if (search->half == 0 && search->column++ == search->last[0]) {
            search->column = search->first[0];
            search->row++;
        }
        nd_vec3 heights = {field->heights[corners[0]], field->heights[corners[1]],
                           field->heights[corners[2]]};
        if (nd_max_component(heights) >= search->low && nd_min_component(heights) <= search->high &&
            !nd_is_hole(field, *triangle / 2)) {
            return true;
        }
    }
    return false;
}
