// Tests faces four at a time. Between two hulls, bounds leave only a few faces to be measured.
#include "face_axis.h"

// Opposite faces of a box share an axis, so one SIMD projection covers all
// six.
static nd_axis best_face_of_box(const nd_convex *box, const nd_convex *other) {
    const nd_plane *p = box->planes;
    nd_vec3x4 axes = nd_vec3x4_gather(p[0].normal, p[2].normal, p[4].normal, p[4].normal);
    nd_float4 low, high;
    nd_convex_project4(other, axes, &low, &high);
    nd_float4 positive_gaps = low - (nd_float4){p[0].offset, p[2].offset, p[4].offset, p[4].offset},
              negative_gaps =
                  -high - (nd_float4){p[1].offset, p[3].offset, p[5].offset, p[5].offset},
              gaps = nd_float4_max(positive_gaps, negative_gaps);
    int axis = gaps[1] > gaps[0];
    axis = gaps[2] > nd_max(gaps[0], gaps[1]) ? 2 : axis;
    int face = 2 * axis + (negative_gaps[axis] > positive_gaps[axis]);
    return (nd_axis){p[face].normal, gaps[axis], ND_AXIS_FACE_A, .face = face};
}

static nd_axis best_face_of_triangle(const nd_convex *triangle, const nd_convex *other) {
    const nd_plane *p = triangle->planes;
    float front = -nd_support_distance(other, p[1].normal) - p[0].offset;
    // If the other shape is wholly in front, the back cannot be better.
    float back = front > 0 ? -FLT_MAX : -nd_support_distance(other, p[0].normal) - p[1].offset;
    return (nd_axis){p[back > front].normal, nd_max(back, front), ND_AXIS_FACE_A,
                     .face = back > front};
}

static nd_axis best_face_of_hull(const nd_convex *hull, const nd_convex *other) {
    nd_maximum widest = ND_NO_MAXIMUM;
    for (int i = 0; i < hull->face_count; i += 4) {
        int first = nd_pack_start(i, hull->face_count);
        nd_plane4 planes = nd_plane4_load(hull->planes + first);
        nd_float4 low, high;
        nd_convex_project4(other, planes.normal, &low, &high);
        nd_maximum_add(&widest, low - planes.offset, first);
    }
    int face = nd_maximum_index(widest);
    return (nd_axis){hull->planes[face].normal, nd_float4_largest(widest.values)[0], ND_AXIS_FACE_A,
                     .face = face};
}

nd_axis nd_best_face(const nd_convex *owner, const nd_convex *other) {
    return owner->is_box            ? best_face_of_box(owner, other)
           : owner->face_count == 2 ? best_face_of_triangle(owner, other)
                                    : best_face_of_hull(owner, other);
}

// Adds a probe, in place of the last if there is no room. `is_first` puts it at the front.
static void add_probe(nd_probes *probes, nd_vec3 point, bool is_first) {
    probes->count += probes->count < ND_MAX_PROBES;
    probes->points[probes->count - 1] = is_first && probes->count > 1 ? probes->points[0] : point;
    if (is_first) {
        probes->points[0] = point;
    }
}

// Branch and bound. Each face's gap is at most its distance to any vertex of the other hull. The
// face with the highest such bound is measured, which finds a vertex that lowers the other bounds.
// That takes about three rounds, however many faces there are.
static nd_axis search_faces(const nd_convex *hull, const nd_convex *other, float min_gap,
                            float max_gap, nd_probes *probes) {
    nd_plane4 planes[ND_MAX_HULL_FACES / 4];
    nd_float4 bounds[ND_MAX_HULL_FACES / 4];
    const int count = hull->face_count;
    nd_vec3 probe = other->vertices[nd_support_index(other, nd_sub(hull->center, other->center))];
    nd_maximum highest = ND_NO_MAXIMUM;
    for (int i = 0; i < count; i += 4) {
        planes[i / 4] = nd_plane4_load(hull->planes + nd_pack_start(i, count));
        bounds[i / 4] = nd_plane4_distance(planes[i / 4], probe);
        nd_maximum_add(&highest, bounds[i / 4], nd_pack_start(i, count));
    }
    nd_axis best = {.gap = -FLT_MAX, .kind = ND_AXIS_FACE_A};
    for (float bound; (bound = nd_float4_largest(highest.values)[0]) > nd_max(best.gap, min_gap);) {
        int face = nd_maximum_index(highest);
        nd_plane plane = hull->planes[face];
        probe = other->vertices[nd_support_index(other, nd_negate(plane.normal))];
        float gap = nd_plane_distance(plane, probe);
        add_probe(probes, probe, gap > best.gap);
        if (gap > best.gap) {
            best = (nd_axis){plane.normal, gap, ND_AXIS_FACE_A, .face = face};
        }
        if (!(gap < bound) || gap > max_gap) {
            break;
        }
        highest = ND_NO_MAXIMUM;
        for (int i = 0; i < count; i += 4) {
            bounds[i / 4] = nd_float4_min(bounds[i / 4], nd_plane4_distance(planes[i / 4], probe));
            nd_maximum_add(&highest, bounds[i / 4], nd_pack_start(i, count));
        }
    }
    if (probes->count == 0) {
        add_probe(probes, probe, true);
    }
    return best;
}

nd_axis nd_probe_faces(const nd_convex *owner, const nd_convex *other, float min_gap, float max_gap,
                       nd_probes *probes) {
    probes->count = 0;
    if (other->is_box) {
        return best_face_of_hull(owner, other);
    }
    if (!owner->is_box) {
        return search_faces(owner, other, min_gap, max_gap, probes);
    }
    nd_axis face = best_face_of_box(owner, other);
    add_probe(probes, other->vertices[nd_support_index(other, nd_negate(face.normal))], true);
    return face;
}
