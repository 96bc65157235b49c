// Tests pairs of edges four at a time, by their arcs on the Gauss map (Gregorius, GDC 2013).
//
// The common normal of two edges is an axis only if both edges are outermost along it. For a
// polyhedron, that means the normal lies between those of the edge's two faces, called left and
// right. So it is interpolated from those two, which stays accurate even when the edges are nearly
// parallel.
#include "edge_axis.h"

// A point's distance along an edge's normal is a mix of its distances from the edge's two faces,
// with weights that add up to at least 1. So a probe that is far enough behind both rules the edge
// out.
void nd_list_edges(nd_edge_list *list, const nd_convex *polyhedron, const nd_probes *probes,
                   float min_gap) {
    int32_t behind[ND_MAX_HULL_FACES]; // For each face, a bit for each such probe.
    nd_float4 limit = nd_float4_of(nd_min(min_gap, 0));
    for (int i = 0; i < polyhedron->face_count; i += 4) {
        int first = nd_pack_start(i, polyhedron->face_count);
        nd_plane4 planes = nd_plane4_load(polyhedron->planes + first);
        nd_mask4 bits = {0};
        for (int k = 0; k < probes->count; k++) {
            bits = bits + bits - (nd_plane4_distance(planes, probes->points[k]) <= limit);
        }
        memcpy(behind + first, &bits, sizeof bits);
    }
    int count = 0;
    for (int i = 0; i < polyhedron->edge_count; i++) {
        const uint16_t *faces = polyhedron->edges[i].faces;
        list->edges[count] = (uint16_t)i;
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult)
        count += (behind[faces[0]] & behind[faces[1]]) == 0;
    }
    list->count = count;
    for (int i = count; i % 4 != 0; i++) {
        list->edges[i] = list->edges[count - 1];
    }
}

// An edge of any shape: its start, the vector to its end, and the vectors from its start to an
// off-edge vertex of each of its two faces. For a lone segment, those last two are zero.
typedef struct edge_vectors {
    nd_vec3 start, direction, to_opposite[2];
} edge_vectors;

ND_INLINE edge_vectors vectors_of(const nd_convex *convex, int index) {
    const nd_edge *edge = &convex->edges[index];
    const nd_vec3 *v = convex->vertices;
    nd_vec3 start = v[edge->ends[0]];
    return (edge_vectors){start,
                          nd_sub(v[edge->ends[1]], start),
                          {nd_sub(v[edge->opposite_vertices[0]], start),
                           nd_sub(v[edge->opposite_vertices[1]], start)}};
}

// Four edges of a polyhedron.
typedef struct edge_pack {
    const uint16_t *indices;
    nd_vec3x4 left, right, start;
} edge_pack;

ND_INLINE edge_pack pack_edges(const nd_convex *polyhedron, const uint16_t indices[4]) {
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript)
    const nd_edge *a = &polyhedron->edges[indices[0]], *b = &polyhedron->edges[indices[1]],
                  *c = &polyhedron->edges[indices[2]], *d = &polyhedron->edges[indices[3]];
    const nd_plane *p = polyhedron->planes;
    const nd_vec3 *v = polyhedron->vertices;
    return (edge_pack){
        indices,
        nd_plane4_gather(p + a->faces[0], p + b->faces[0], p + c->faces[0], p + d->faces[0]).normal,
        nd_plane4_gather(p + a->faces[1], p + b->faces[1], p + c->faces[1], p + d->faces[1]).normal,
        nd_vec3x4_gather(v[a->ends[0]], v[b->ends[0]], v[c->ends[0]], v[d->ends[0]])};
}

// Tests the edge `other` against a pack. If that gives a wider gap than `best` has, sets its
// normal, gap and edge, and returns true.
ND_INLINE bool try_pack(const edge_pack *pack, const edge_vectors *other, nd_axis *best) {
    nd_float4 tilt_left = nd_vec3x4_dot(pack->left, nd_vec3x4_of(other->direction)),
              tilt_right = nd_vec3x4_dot(pack->right, nd_vec3x4_of(other->direction));
    nd_vec3x4 normal = nd_vec3x4_add_scaled(nd_vec3x4_scale(pack->left, nd_float4_abs(tilt_right)),
                                            pack->right, nd_float4_abs(tilt_left));
    nd_mask4 crosses = (tilt_left * tilt_right < 0) &
                       (nd_vec3x4_dot(normal, nd_vec3x4_of(other->to_opposite[0])) >= 0) &
                       (nd_vec3x4_dot(normal, nd_vec3x4_of(other->to_opposite[1])) >= 0);
    if (nd_mask4_bits(crosses) == 0) {
        return false;
    }
    nd_float4 squared = nd_vec3x4_dot(normal, normal);
    normal = nd_vec3x4_normalize(normal);
    nd_float4 gaps = nd_float4_select(
        crosses & (squared > 1e-30f),
        nd_vec3x4_dot(normal, nd_vec3x4_sub(nd_vec3x4_of(other->start), pack->start)),
        nd_float4_of(-FLT_MAX));
    if (nd_mask4_bits(gaps > best->gap) == 0) {
        return false;
    }
    int lane = nd_float4_largest_lane(gaps);
    best->normal = nd_vec3x4_lane(&normal, lane);
    best->gap = gaps[lane];
    best->edge_a = pack->indices[lane];
    return true;
}

// Sets the points of an axis between `edge_a` of the polyhedron and a segment.
static void set_points(const nd_convex *polyhedron, nd_vec3 start, nd_vec3 end, nd_axis *axis) {
    const uint8_t *ends = polyhedron->edges[axis->edge_a].ends;
    nd_nearest_on_segments(polyhedron->vertices[ends[0]], polyhedron->vertices[ends[1]], start, end,
                           &axis->on_a, &axis->on_b);
}

void nd_try_edge_pairs(const nd_convex *a, const nd_probes *in_a, const nd_convex *b,
                       const nd_probes *in_b, nd_axis *best) {
    nd_axis axis = {.gap = best->gap + ND_AXIS_PREFERENCE, .kind = ND_AXIS_POINTS};
    // The list of the shape whose face is best is often empty, so it is made first.
    nd_edge_list lists[2];
    for (int i = 0; i < 2; i++) {
        int side = i ^ (best->kind == ND_AXIS_FACE_B);
        nd_list_edges(&lists[side], side ? b : a, side ? in_a : in_b, axis.gap);
        if (lists[side].count == 0) {
            return;
        }
    }
    const nd_edge *edge_b = NULL;
    for (int i = 0; i < lists[0].count; i += 4) {
        edge_pack pack = pack_edges(a, lists[0].edges + i);
        for (int k = 0; k < lists[1].count; k++) {
            edge_vectors other = vectors_of(b, lists[1].edges[k]);
            edge_b = try_pack(&pack, &other, &axis) ? &b->edges[lists[1].edges[k]] : edge_b;
        }
    }
    if (edge_b) {
        set_points(a, b->vertices[edge_b->ends[0]], b->vertices[edge_b->ends[1]], &axis);
        *best = axis;
    }
}

void nd_try_triangle_hull_edges(const nd_convex *triangle, const nd_convex *hull, nd_axis *best) {
    nd_axis axis = {.gap = best->gap + ND_AXIS_PREFERENCE, .kind = ND_AXIS_POINTS};
    const nd_vec3 *corners = triangle->vertices;
    nd_edge_list list;
    nd_list_edges(&list, hull, &(nd_probes){{corners[0], corners[1], corners[2]}, 3}, axis.gap);
    int side = -1;
    for (int i = 0; i < list.count; i += 4) {
        edge_pack pack = pack_edges(hull, list.edges + i);
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            nd_vec3 to_opposite = nd_sub(corners[(k + 2) % 3], corners[k]);
            edge_vectors other = {
                corners[k], nd_sub(corners[(k + 1) % 3], corners[k]), {to_opposite, to_opposite}};
            side = try_pack(&pack, &other, &axis) ? k : side;
        }
    }
    if (side >= 0) {
        set_points(hull, corners[side], corners[(side + 1) % 3], &axis);
        *best = nd_reverse_axis(axis);
    }
}

nd_axis nd_segment_edge_axis(const nd_convex *polyhedron, nd_vec3 start, nd_vec3 end) {
    nd_axis axis = {.gap = -FLT_MAX, .kind = ND_AXIS_POINTS};
    nd_edge_list list;
    nd_list_edges(&list, polyhedron, &(nd_probes){.count = 0}, axis.gap);
    const edge_vectors segment = {.start = start, .direction = nd_sub(end, start)};
    for (int i = 0; i < list.count; i += 4) {
        edge_pack pack = pack_edges(polyhedron, list.edges + i);
        try_pack(&pack, &segment, &axis);
    }
    set_points(polyhedron, start, end, &axis);
    return axis;
}
