// Convex hulls. Qhull finds the faces; this turns them into an nd_convex and weighs it.
#include "failure.h"
#include "shape_data.h"

#include <libqhull_r/qhull_ra.h>

// Faces that are level within this share of the hull's size become one. It is well above the
// rounding of float input, so a turned cube keeps its six faces.
#define COPLANAR 2e-6

// More points than this are thinned out at once. Their whole hull, if they lie on a ball or a rim,
// would take minutes to find, only to be simplified.
#define MANY_POINTS 4096

typedef struct hull_draft {
    nd_vec3 vertices[ND_MAX_HULL_VERTICES];
    nd_plane planes[ND_MAX_HULL_FACES];
    nd_edge edges[ND_MAX_HULL_EDGES];
    nd_face faces[ND_MAX_HULL_FACES];
    uint8_t corners[2 * ND_MAX_HULL_EDGES];
    int vertex_count, face_count, edge_count, corner_count;
    qhT qhull;
} hull_draft;

static uint8_t add_vertex(hull_draft *draft, const double *coordinates) {
    nd_vec3 vertex = nd_round_point((nd_point){coordinates[0], coordinates[1], coordinates[2]});
    int index = 0;
    while (index < draft->vertex_count && !nd_is_zero(nd_sub(draft->vertices[index], vertex))) {
        index++;
    }
    if (index == draft->vertex_count) {
        draft->vertices[draft->vertex_count++] = vertex;
    }
    return (uint8_t)index;
}

static bool add_face(hull_draft *draft, facetT *facet) {
    setT *loop = qh_facet3vertex(&draft->qhull, facet);
    int count = qh_setsize(&draft->qhull, loop);
    bool fits = draft->face_count < ND_MAX_HULL_FACES &&
                draft->corner_count + count <= 2 * ND_MAX_HULL_EDGES;
    if (fits) {
        nd_plane *plane = &draft->planes[draft->face_count];
        plane->normal =
            nd_round_point((nd_point){facet->normal[0], facet->normal[1], facet->normal[2]});
        plane->offset = -FLT_MAX;
        draft->faces[draft->face_count++] =
            (nd_face){(uint16_t)draft->corner_count, (uint16_t)count};
        // Qhull lists them clockwise.
        for (int i = count - 1; i >= 0; i--) {
            uint8_t index = add_vertex(draft, SETelemt_(loop, i, vertexT)->point);
            draft->corners[draft->corner_count++] = index;
            plane->offset = nd_max(plane->offset, nd_dot(plane->normal, draft->vertices[index]));
        }
    }
    qh_settempfree(&draft->qhull, &loop);
    return fits;
}

typedef enum outcome {
    FOUND,
    TOO_MANY,
    FLAT,
    NO_MEMORY
} outcome;

// With `thin_out`, Qhull stops at the vertex limit, having taken the farthest point each time, and
// those vertices replace the points. Otherwise the hull goes into the draft.
static outcome run_qhull(hull_draft *draft, double *points, uint32_t *count, double size,
                         bool thin_out) {
    char options[64], unread[256];
    if (thin_out) {
        snprintf(options, sizeof options, "qhull Q9 TA%d", ND_MAX_HULL_VERTICES - 4);
    } else {
        snprintf(options, sizeof options, "qhull C%.0fe-12", 1e12 * COPLANAR * size);
    }
    FILE *complaints = fmemopen(unread, sizeof unread, "w");
    if (!complaints) {
        return NO_MEMORY;
    }
    qhT *qh = &draft->qhull;
    qh_zero(qh, complaints);
    int status = qh_new_qhull(qh, 3, (int)*count, points, False, options, NULL, complaints);
    outcome result = status == qh_ERRmem ? NO_MEMORY : status != 0 ? FLAT : FOUND;
    if (result == FOUND && qh->num_vertices > ND_MAX_HULL_VERTICES) {
        result = TOO_MANY;
    } else if (result == FOUND && thin_out) {
        double kept[ND_MAX_HULL_VERTICES][3];
        *count = 0;
        for (vertexT *vertex = qh->vertex_list; vertex->next; vertex = vertex->next) {
            memcpy(kept[(*count)++], vertex->point, sizeof kept[0]);
        }
        memcpy(points, kept, *count * sizeof kept[0]);
    } else if (result == FOUND) {
        for (facetT *facet = qh->facet_list; facet->next && result == FOUND; facet = facet->next) {
            result = add_face(draft, facet) ? FOUND : FLAT;
        }
    }
    int long_blocks, long_bytes;
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &long_blocks, &long_bytes);
    fclose(complaints);
    return result;
}

static outcome find_faces(hull_draft *draft, const nd_vec3 *points, uint32_t count) {
    double *coordinates = nd_allocate(3 * sizeof(double) * count);
    if (!coordinates) {
        return NO_MEMORY;
    }
    nd_bounds bounds = ND_EMPTY_BOUNDS;
    for (size_t i = 0; i < count; i++) {
        coordinates[3 * i] = points[i].x;
        coordinates[3 * i + 1] = points[i].y;
        coordinates[3 * i + 2] = points[i].z;
        bounds = nd_bounds_include(bounds, points[i]);
    }
    double size = nd_largest(nd_bounds_size(bounds));
    outcome result =
        count > MANY_POINTS ? TOO_MANY : run_qhull(draft, coordinates, &count, size, false);
    if (result == TOO_MANY) {
        result = run_qhull(draft, coordinates, &count, size, true);
        result = result == FOUND ? run_qhull(draft, coordinates, &count, size, false) : result;
    }
    nd_deallocate(coordinates);
    return result;
}

// The corner of a face that is farthest from one of its edges.
static uint8_t wing_of(const hull_draft *draft, nd_face face, uint8_t from, uint8_t to) {
    nd_vec3 start = draft->vertices[from], along = nd_sub(draft->vertices[to], start);
    uint8_t wing = from;
    float farthest = 0;
    for (int i = 0; i < face.count; i++) {
        uint8_t corner = draft->corners[face.first + i];
        float away = nd_length_squared(nd_cross(along, nd_sub(draft->vertices[corner], start)));
        wing = away > farthest ? corner : wing;
        farthest = nd_max(farthest, away);
    }
    return wing;
}

// Each edge is met twice, once in each direction. Returns whether the faces close up.
static bool find_edges(hull_draft *draft) {
    int matched = 0;
    for (int face = 0; face < draft->face_count; face++) {
        nd_face loop = draft->faces[face];
        for (int i = 0; i < loop.count; i++) {
            uint8_t from = draft->corners[loop.first + i],
                    to = draft->corners[loop.first + (i + 1) % loop.count];
            nd_edge *edge = draft->edges, *end = edge + draft->edge_count;
            while (edge < end && !(edge->ends[0] == to && edge->ends[1] == from)) {
                edge++;
            }
            int side = edge < end;
            if (edge == draft->edges + ND_MAX_HULL_EDGES) {
                return false;
            }
            if (side == 0) {
                *edge = (nd_edge){.ends = {from, to}};
                draft->edge_count++;
            }
            edge->faces[side] = (uint16_t)face;
            edge->wings[side] = wing_of(draft, loop, from, to);
            matched += side;
        }
    }
    return matched == draft->edge_count;
}

// Sums tetrahedra that share the first vertex. For one with corners 0, a, b and c, the integral of
// p p^T is volume / 20 times (a a^T + b b^T + c c^T + s s^T), where s = a + b + c.
static void weigh(nd_shape *shape) {
    nd_vec3 triangles[ND_MAX_HULL_FACES][3];
    uint32_t count = nd_shape_triangles(shape, triangles[0], ND_MAX_HULL_FACES);
    nd_vec3 apex = shape->convex.vertices[0];
    double volume = 0, first[3] = {0}, second[3][3] = {{0}};
    for (uint32_t t = 0; t < count && t < ND_MAX_HULL_FACES; t++) {
        nd_vec3 p[4] = {nd_sub(triangles[t][0], apex), nd_sub(triangles[t][1], apex),
                        nd_sub(triangles[t][2], apex)};
        p[3] = nd_add(nd_add(p[0], p[1]), p[2]);
        double part = nd_dot(p[0], nd_cross(p[1], p[2])) / 6.0;
        volume += part;
        for (int i = 0; i < 3; i++) {
            first[i] += part / 4 * nd_component(p[3], i);
            for (int j = 0; j < 3; j++) {
                for (int k = 0; k < 4; k++) {
                    second[i][j] += part / 20 * nd_component(p[k], i) * nd_component(p[k], j);
                }
            }
        }
    }
    float spread[3][3];
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            spread[i][j] = (float)((second[i][j] - first[i] * first[j] / volume) / volume);
        }
    }
    shape->volume = (float)volume;
    shape->center = nd_add(
        apex, nd_round_point((nd_point){first[0] / volume, first[1] / volume, first[2] / volume}));
    shape->inertia = (nd_sym3){spread[1][1] + spread[2][2],
                               spread[0][0] + spread[2][2],
                               spread[0][0] + spread[1][1],
                               -spread[0][1],
                               -spread[0][2],
                               -spread[1][2]};
}

static const void *append(unsigned char **next, const void *items, size_t size) {
    const void *copy = memcpy(*next, items, size);
    *next += size;
    return copy;
}

static nd_shape *shape_from_draft(const hull_draft *draft, nd_error *error) {
    size_t vertices = draft->vertex_count * sizeof(nd_vec3),
           planes = draft->face_count * sizeof(nd_plane);
    size_t edges = draft->edge_count * sizeof(nd_edge), faces = draft->face_count * sizeof(nd_face);
    nd_shape *shape = nd_shape_allocate(
        ND_SHAPE_HULL, vertices + planes + edges + faces + draft->corner_count, error);
    if (!shape) {
        return NULL;
    }
    unsigned char *next = (unsigned char *)(shape + 1);
    nd_convex *convex = &shape->convex;
    convex->vertices = append(&next, draft->vertices, vertices);
    convex->planes = append(&next, draft->planes, planes);
    convex->edges = append(&next, draft->edges, edges);
    convex->faces = append(&next, draft->faces, faces);
    convex->corners = append(&next, draft->corners, draft->corner_count);
    convex->vertex_count = draft->vertex_count;
    convex->face_count = draft->face_count;
    convex->edge_count = draft->edge_count;
    weigh(shape);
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
    hull_draft *draft = nd_allocate(sizeof *draft);
    outcome result = draft ? find_faces(draft, points, count) : NO_MEMORY;
    nd_shape *shape = NULL;
    if (result == FOUND && find_edges(draft)) {
        shape = shape_from_draft(draft, error);
        result = shape ? FOUND : NO_MEMORY;
    }
    nd_deallocate(draft);
    if (result == NO_MEMORY) {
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
