// Creates convex hulls. Qhull finds the faces, and this file turns them into an nd_convex and
// computes its mass properties.
#include "errors.h"
#include "null_stream.h"
#include "shape_data.h"

#include <libqhull_r/qhull_ra.h>

// Faces that are coplanar to within this fraction of the hull's size are merged. The tolerance is
// well above the rounding of float input, so a rotated cube keeps its six faces.
#define COPLANAR_TOLERANCE 2e-6

// An input with more points than this is simplified straight away. If the points lie on a sphere or
// a circle, their exact hull would take minutes to find, only to be simplified afterwards.
#define MAX_EXACT_POINTS 4096

// Room for the largest hull, which is copied into a shape of the right size at the end.
typedef struct hull_builder {
    nd_vec3 vertices[ND_MAX_HULL_VERTICES];
    nd_plane planes[ND_MAX_HULL_FACES];
    nd_edge edges[ND_MAX_HULL_EDGES];
    nd_face faces[ND_MAX_HULL_FACES];
    uint8_t face_vertices[2 * ND_MAX_HULL_EDGES];
    int vertex_count, face_count, edge_count, face_vertex_count;
    qhT qhull;
} hull_builder;

// Returns the index of the vertex, adding it if it is new.
static uint8_t add_vertex(hull_builder *builder, const double *coordinates) {
    nd_vec3 vertex = nd_to_vec3((nd_point){coordinates[0], coordinates[1], coordinates[2]});
    int index = 0;
    while (index < builder->vertex_count && !nd_is_zero(nd_sub(builder->vertices[index], vertex))) {
        index++;
    }
    if (index == builder->vertex_count) {
        builder->vertices[builder->vertex_count++] = vertex;
    }
    return (uint8_t)index;
}

// Copies one of Qhull's facets into the builder. Returns false if it does not fit.
static bool add_face(hull_builder *builder, facetT *facet) {
    setT *loop = qh_facet3vertex(&builder->qhull, facet);
    int count = qh_setsize(&builder->qhull, loop);
    bool fits = builder->face_count < ND_MAX_HULL_FACES &&
                builder->face_vertex_count + count <= 2 * ND_MAX_HULL_EDGES;
    if (fits) {
        nd_plane *plane = &builder->planes[builder->face_count];
        plane->normal =
            nd_to_vec3((nd_point){facet->normal[0], facet->normal[1], facet->normal[2]});
        plane->offset = -FLT_MAX;
        builder->faces[builder->face_count++] =
            (nd_face){(uint16_t)builder->face_vertex_count, (uint16_t)count};
        // Qhull lists a facet's vertices clockwise, and a face needs them counter-clockwise.
        for (int i = count - 1; i >= 0; i--) {
            uint8_t index = add_vertex(builder, SETelemt_(loop, i, vertexT)->point);
            builder->face_vertices[builder->face_vertex_count++] = index;
            plane->offset = nd_max(plane->offset, nd_dot(plane->normal, builder->vertices[index]));
        }
    }
    qh_settempfree(&builder->qhull, &loop);
    return fits;
}

typedef enum hull_status {
    HULL_OK,
    HULL_TOO_MANY_VERTICES,
    HULL_FLAT,
    HULL_NO_MEMORY
} hull_status;

// Runs Qhull once, and stores the faces in the builder. With `simplify`, Qhull instead adds the
// farthest point each time until it reaches the vertex limit, and those vertices replace `points`
// and `*count`.
static hull_status run_qhull(hull_builder *builder, double *points, uint32_t *count, double size,
                             bool simplify) {
    char options[64];
    if (simplify) {
        snprintf(options, sizeof options, "qhull Q9 TA%d", ND_MAX_HULL_VERTICES - 4);
    } else {
        snprintf(options, sizeof options, "qhull C%.0fe-12", 1e12 * COPLANAR_TOLERANCE * size);
    }
    FILE *message_stream = nd_open_null_stream();
    if (!message_stream) {
        return HULL_NO_MEMORY;
    }
    qhT *qh = &builder->qhull;
    qh_zero(qh, message_stream);
    int status = qh_new_qhull(qh, 3, (int)*count, points, False, options, NULL, message_stream);
    hull_status result = status == qh_ERRmem ? HULL_NO_MEMORY : status != 0 ? HULL_FLAT : HULL_OK;
    if (result == HULL_OK && qh->num_vertices > ND_MAX_HULL_VERTICES) {
        result = HULL_TOO_MANY_VERTICES;
    } else if (result == HULL_OK && simplify) {
        double kept[ND_MAX_HULL_VERTICES][3];
        *count = 0;
        for (vertexT *vertex = qh->vertex_list; vertex->next; vertex = vertex->next) {
            memcpy(kept[(*count)++], vertex->point, sizeof kept[0]);
        }
        memcpy(points, kept, *count * sizeof kept[0]);
    } else if (result == HULL_OK) {
        for (facetT *facet = qh->facet_list; facet->next && result == HULL_OK;
             facet = facet->next) {
            result = add_face(builder, facet) ? HULL_OK : HULL_FLAT;
        }
    }
    int long_blocks, long_bytes;
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &long_blocks, &long_bytes);
    fclose(message_stream);
    return result;
}

// Finds the hull's faces, first simplifying the points if there are too many.
static hull_status find_faces(hull_builder *builder, const nd_vec3 *points, uint32_t count) {
    double *coordinates = nd_allocate(3 * sizeof(double) * count);
    if (!coordinates) {
        return HULL_NO_MEMORY;
    }
    nd_bounds bounds = ND_EMPTY_BOUNDS;
    for (size_t i = 0; i < count; i++) {
        coordinates[3 * i] = points[i].x;
        coordinates[3 * i + 1] = points[i].y;
        coordinates[3 * i + 2] = points[i].z;
        bounds = nd_bounds_include(bounds, points[i]);
    }
    double size = nd_max_component(nd_bounds_size(bounds));
    hull_status result = count > MAX_EXACT_POINTS
                             ? HULL_TOO_MANY_VERTICES
                             : run_qhull(builder, coordinates, &count, size, false);
    if (result == HULL_TOO_MANY_VERTICES) {
        result = run_qhull(builder, coordinates, &count, size, true);
        result = result == HULL_OK ? run_qhull(builder, coordinates, &count, size, false) : result;
    }
    nd_deallocate(coordinates);
    return result;
}

// The vertex of a face that is farthest from the edge between `from` and `to`.
static uint8_t opposite_vertex(const hull_builder *builder, nd_face face, uint8_t from,
                               uint8_t to) {
    nd_vec3 start = builder->vertices[from], edge = nd_sub(builder->vertices[to], start);
    uint8_t opposite = from;
    float farthest = 0;
    for (int i = 0; i < face.count; i++) {
        uint8_t vertex = builder->face_vertices[face.first + i];
        float distance_squared =
            nd_length_squared(nd_cross(edge, nd_sub(builder->vertices[vertex], start)));
        opposite = distance_squared > farthest ? vertex : opposite;
        farthest = nd_max(farthest, distance_squared);
    }
    return opposite;
}

// Builds the edges from the faces, in which each edge appears twice, once in each direction.
// Returns whether the faces form a closed surface.
static bool find_edges(hull_builder *builder) {
    int matched = 0;
    for (int face = 0; face < builder->face_count; face++) {
        nd_face loop = builder->faces[face];
        for (int i = 0; i < loop.count; i++) {
            uint8_t from = builder->face_vertices[loop.first + i],
                    to = builder->face_vertices[loop.first + (i + 1) % loop.count];
            nd_edge *edge = builder->edges, *end = edge + builder->edge_count;
            while (edge < end && !(edge->ends[0] == to && edge->ends[1] == from)) {
                edge++;
            }
            int side = edge < end;
            if (edge == builder->edges + ND_MAX_HULL_EDGES) {
                return false;
            }
            if (side == 0) {
                *edge = (nd_edge){.ends = {from, to}};
                builder->edge_count++;
            }
            edge->faces[side] = (uint16_t)face;
            edge->opposite_vertices[side] = opposite_vertex(builder, loop, from, to);
            matched += side;
        }
    }
    return matched == builder->edge_count;
}

// Computes volume, centre of mass and inertia by summing tetrahedra that share the first vertex.
// For a tetrahedron with corners 0, a, b and c, the integral of p p^T is volume / 20 times (a a^T +
// b b^T + c c^T + s s^T), where s = a + b + c.
static void compute_mass_properties(nd_shape *shape) {
    nd_vec3 triangles[ND_MAX_HULL_FACES][3];
    uint32_t count = nd_shape_triangles(shape, triangles[0], ND_MAX_HULL_FACES);
    nd_vec3 apex = shape->convex.vertices[0];
    double volume = 0, first_moment[3] = {0}, second_moment[3][3] = {{0}};
    for (uint32_t t = 0; t < count && t < ND_MAX_HULL_FACES; t++) {
        nd_vec3 p[4] = {nd_sub(triangles[t][0], apex), nd_sub(triangles[t][1], apex),
                        nd_sub(triangles[t][2], apex)};
        p[3] = nd_add(nd_add(p[0], p[1]), p[2]);
        double tetra_volume = nd_dot(p[0], nd_cross(p[1], p[2])) / 6.0;
        volume += tetra_volume;
        for (int i = 0; i < 3; i++) {
            first_moment[i] += tetra_volume / 4 * nd_component(p[3], i);
            for (int j = 0; j < 3; j++) {
                for (int k = 0; k < 4; k++) {
                    second_moment[i][j] +=
                        tetra_volume / 20 * nd_component(p[k], i) * nd_component(p[k], j);
                }
            }
        }
    }
    float covariance[3][3];
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            covariance[i][j] =
                (float)((second_moment[i][j] - first_moment[i] * first_moment[j] / volume) /
                        volume);
        }
    }
    shape->volume = (float)volume;
    shape->center =
        nd_add(apex, nd_to_vec3((nd_point){first_moment[0] / volume, first_moment[1] / volume,
                                           first_moment[2] / volume}));
    shape->inertia.tensor = (nd_sym3){covariance[1][1] + covariance[2][2],
                                      covariance[0][0] + covariance[2][2],
                                      covariance[0][0] + covariance[1][1],
                                      -covariance[0][1],
                                      -covariance[0][2],
                                      -covariance[1][2]};
}

// Copies `size` bytes to `*next`, advances `*next` past them, and returns the copy.
static const void *append(unsigned char **next, const void *items, size_t size) {
    const void *copy = memcpy(*next, items, size);
    *next += size;
    return copy;
}

// Fills in the table that nd_convex calls `vertex_faces`, and returns its size in bytes.
static size_t list_vertex_faces(const hull_builder *builder, uint16_t *table) {
    int size = builder->vertex_count + 1;
    for (int vertex = 0; vertex < builder->vertex_count; vertex++) {
        table[vertex] = (uint16_t)size;
        // Each face at a vertex has exactly one edge that leaves the vertex counter-clockwise.
        for (const nd_edge *edge = builder->edges; edge < builder->edges + builder->edge_count;
             edge++) {
            if (edge->ends[0] == vertex || edge->ends[1] == vertex) {
                table[size++] = edge->faces[edge->ends[1] == vertex];
            }
        }
    }
    table[builder->vertex_count] = (uint16_t)size;
    return (size_t)size * sizeof *table;
}

static nd_shape *create_shape(const hull_builder *builder, nd_error *error) {
    size_t vertices = builder->vertex_count * sizeof(nd_vec3),
           planes = builder->face_count * sizeof(nd_plane);
    size_t edges = builder->edge_count * sizeof(nd_edge),
           faces = builder->face_count * sizeof(nd_face);
    uint16_t table[ND_MAX_HULL_VERTICES + 1 + 2 * ND_MAX_HULL_EDGES];
    size_t vertex_faces = list_vertex_faces(builder, table);
    nd_shape *shape = nd_shape_allocate(
        ND_SHAPE_HULL,
        vertices + planes + edges + faces + vertex_faces + builder->face_vertex_count, error);
    if (!shape) {
        return NULL;
    }
    unsigned char *next = (unsigned char *)(shape + 1);
    nd_convex *convex = &shape->convex;
    convex->vertices = append(&next, builder->vertices, vertices);
    convex->planes = append(&next, builder->planes, planes);
    convex->edges = append(&next, builder->edges, edges);
    convex->faces = append(&next, builder->faces, faces);
    convex->vertex_faces = append(&next, table, vertex_faces);
    convex->face_vertices = append(&next, builder->face_vertices, builder->face_vertex_count);
    convex->vertex_count = builder->vertex_count;
    convex->face_count = builder->face_count;
    convex->edge_count = builder->edge_count;
    compute_mass_properties(shape);
    convex->center = shape->center;
    nd_shape_finish_convex(shape);
    return shape;
}

nd_shape *nd_hull_create(const nd_vec3 *points, uint32_t count, nd_error *error) {
    if (count < 4 || count > ND_MAX_HULL_POINTS) {
        nd_set_error(error, ND_ERROR_ARGUMENT, "a hull needs from 4 to %d points, got %u",
                     ND_MAX_HULL_POINTS, count);
        return NULL;
    }
    if (!nd_check_points("point", points, count, error)) {
        return NULL;
    }
    hull_builder *builder = nd_allocate(sizeof *builder);
    hull_status result = builder ? find_faces(builder, points, count) : HULL_NO_MEMORY;
    nd_shape *shape = NULL;
    if (result == HULL_OK && find_edges(builder)) {
        shape = create_shape(builder, error);
        result = shape ? HULL_OK : HULL_NO_MEMORY;
    }
    nd_deallocate(builder);
    if (result == HULL_NO_MEMORY) {
        nd_out_of_memory(error);
    } else if (!shape || !(shape->volume > 0 && shape->inner_radius >= ND_MIN_SIZE / 4)) {
        nd_set_error(error, ND_ERROR_ARGUMENT,
                     "the points are flat: a hull must be at least %g m thick in every direction",
                     ND_MIN_SIZE);
        nd_shape_release(shape);
        return NULL;
    }
    return shape;
}
