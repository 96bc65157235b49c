// Cuts each convex part of a body by the planes of the basins round it.
//
// A curved or wavy surface is only flat over a short way, so a part is first halved into cells that
// are small enough. Within a cell, each basin takes what those that outrank it have left.
#include "submersion.h"

// A part is halved at most this many times over, which makes 64 cells.
#define MAX_SPLITS 6
// A cell that has more basins or planes than these is halved. If it cannot be, the rest are left
// out.
#define MAX_BASINS 12
#define MAX_PLANES 64

// The longest that a cell should be, as a fraction of the main wave's length, or of the radius of a
// round basin. The surface then strays from its plane by 8% of the wave's amplitude at the cell's
// ends, or by 0.05% of the radius.
#define WAVE_FRACTION (1.0f / 8)
#define RADIUS_FRACTION (1.0f / 16)

// Where two basins share a plane, rounding leaves the second a sliver of less than this fraction of
// the part's volume.
#define SLIVER_FRACTION 1e-5f

typedef struct cut {
    nd_plane plane;
    nd_facet_kind kind;
} cut;

// A basin as it is within one cell.
typedef struct local_basin {
    nd_basin basin;
    int first_cut, end_cut; // The planes that cross the cell, in the cell's `cuts`.
    float top;              // The height of the surface at rest over the cell's centre.
    float wave_height;      // How far the waves have raised the surface there.
} local_basin;

typedef struct cell {
    nd_oriented_box box;
    float width;     // The length of the box's longest edge.
    bool too_coarse; // Whether the cell should be halved.
    int basin_count, cut_count;
    local_basin basins[MAX_BASINS]; // From the highest rank down.
    cut cuts[MAX_PLANES];
} cell;

typedef struct submersion {
    const nd_water_probe *probe;
    nd_wet_piece_visitor *visit;
    void *context;
    bool in_waves;
    uint32_t part;
    float part_volume;
    cell cell;
    // The planes that bound the region being visited: the cell's, and then those of the basins.
    cut stack[MAX_SPLITS + MAX_PLANES];
    nd_polytope whole, clipped[2];
} submersion;

// Returns how far a box reaches from its centre along a unit vector.
static float reach_along(const nd_oriented_box *box, nd_vec3 direction) {
    return fabsf(nd_dot(box->half_edges[0], direction)) +
           fabsf(nd_dot(box->half_edges[1], direction)) +
           fabsf(nd_dot(box->half_edges[2], direction));
}

// A basin's shape as seen from the centre of a cell, in the shape's own space.
typedef struct basin_view {
    const nd_shape *shape;
    nd_point center;
    int plane_count;
} basin_view;

// A round shape's planes are its tangent plane nearest to the centre, and the six of its box. The
// box's close a cylinder's ends, and bound a basin that is much smaller than the cell.
#define ROUND_PLANES 7

// Returns one of a basin's planes, with its offset measured from the cell's centre.
static nd_plane plane_of(const basin_view *view, int index) {
    const nd_convex *convex = &view->shape->convex;
    nd_point p = view->center;
    nd_plane plane;
    if (convex->face_count > 0) {
        plane = convex->planes[index];
    } else if (index > 0) {
        int axis = (index - 1) / 2;
        plane =
            (nd_plane){nd_zero_locked_axes(nd_splat(index % 2 ? 1 : -1), (uint8_t)(7 ^ 1 << axis)),
                       nd_component(view->shape->bounds.high, axis)};
    } else {
        double half_length = convex->cylinder_radius > 0 ? HUGE_VAL : -convex->vertices[0].y;
        p.y -= fmin(fmax(p.y, -half_length), half_length);
        return (nd_plane){nd_normalize_or(nd_to_vec3(p), (nd_vec3){1, 0, 0}),
                          (float)(convex->radius + convex->cylinder_radius -
                                  sqrt(p.x * p.x + p.y * p.y + p.z * p.z))};
    }
    nd_vec3 n = plane.normal;
    return (nd_plane){n, (float)(plane.offset - (n.x * p.x + n.y * p.y + n.z * p.z))};
}

// Returns the height of a basin's surface at rest over the cell's centre.
static float top_of(const basin_view *view, nd_vec3 up) {
    float top = FLT_MAX;
    for (int i = 0; i < view->plane_count; i++) {
        nd_plane plane = plane_of(view, i);
        float rise = nd_dot(plane.normal, up);
        top = rise > ND_MIN_SURFACE_COSINE ? nd_min(top, plane.offset / rise) : top;
    }
    // A needle that points up may have no face that counts as its surface.
    return nd_min(top, 2 * view->shape->outer_radius);
}

// Raises and tilts a plane of the surface to fit the waves. `rise` is its normal's part along up.
static nd_plane add_waves(nd_plane plane, float rise, const nd_wave_sample *waves) {
    nd_vec3 normal = nd_add_scaled(plane.normal, waves->slope, -rise);
    float scale = 1 / nd_max(nd_length(normal), FLT_EPSILON);
    return (nd_plane){nd_scale(normal, scale), (plane.offset + rise * waves->height) * scale};
}

// Adds the planes of a basin that cross the cell. Returns false if the cell is outside the basin.
static bool add_cuts(submersion *job, local_basin *local) {
    cell *c = &job->cell;
    const nd_water_probe *probe = job->probe;
    const nd_basin *basin = &local->basin;
    const nd_water_settings *settings = &basin->water->settings;
    const nd_convex *convex = &basin->shape->convex;
    basin_view view = {basin->shape,
                       nd_to_local(&basin->pose, nd_offset(probe->origin, c->box.center)),
                       convex->face_count > 0 ? convex->face_count : ROUND_PLANES};
    nd_wave_sample waves = {0};
    if (nd_has_waves(basin->water)) {
        local->top = top_of(&view, nd_unrotate(basin->pose.rotation, probe->up));
        waves = nd_basin_waves(probe, basin, nd_add_scaled(c->box.center, probe->up, local->top), 0,
                               c->width);
        local->wave_height = waves.height;
    }
    bool in_waves = false, outside = false, too_coarse = false;
    for (int i = 0; i < view.plane_count; i++) {
        nd_plane plane = plane_of(&view, i);
        plane.normal = nd_rotate(basin->pose.rotation, plane.normal);
        float rise = nd_dot(plane.normal, probe->up), reach = reach_along(&c->box, plane.normal);
        bool is_surface = rise > ND_MIN_SURFACE_COSINE;
        float amplitude = is_surface ? rise * settings->wave_height / 2 : 0;
        if (plane.offset <= -reach - amplitude) {
            return false;
        }
        if (plane.offset >= reach + amplitude) {
            continue;
        }
        too_coarse |= convex->face_count == 0 && i == 0 &&
                      c->width > RADIUS_FRACTION * (convex->radius + convex->cylinder_radius);
        if (amplitude > 0) {
            in_waves = true;
            too_coarse |= c->width > WAVE_FRACTION * settings->wave_length;
            plane = add_waves(plane, rise, &waves);
            outside |= plane.offset <= -reach_along(&c->box, plane.normal);
        }
        plane.offset += nd_dot(plane.normal, c->box.center);
        if (c->cut_count < MAX_PLANES) {
            c->cuts[c->cut_count++] = (cut){plane, is_surface ? ND_FACET_WATERPLANE : ND_FACET_CUT};
        } else {
            too_coarse = true;
        }
    }
    job->in_waves |= in_waves;
    c->too_coarse |= too_coarse;
    return !outside;
}

static void insert_basin(cell *c, const local_basin *local) {
    if (c->basin_count == MAX_BASINS) {
        c->too_coarse = true;
        if (!nd_basin_outranks(&local->basin, &c->basins[MAX_BASINS - 1].basin)) {
            c->cut_count = local->first_cut;
            return;
        }
        c->basin_count--;
    }
    int at = c->basin_count++;
    for (; at > 0 && nd_basin_outranks(&local->basin, &c->basins[at - 1].basin); at--) {
        c->basins[at] = c->basins[at - 1];
    }
    c->basins[at] = *local;
}

// Fills in the cell for a box, with the basins that reach into it.
static void gather_basins(submersion *job, const nd_oriented_box *box, float width) {
    cell *c = &job->cell;
    c->box = *box;
    c->width = width;
    c->too_coarse = false;
    c->basin_count = c->cut_count = 0;
    nd_vec3 reach = nd_add(nd_add(nd_abs(box->half_edges[0]), nd_abs(box->half_edges[1])),
                           nd_abs(box->half_edges[2]));
    nd_basin_search search;
    nd_begin_basin_search(&search, job->probe,
                          (nd_bounds){nd_sub(box->center, reach), nd_add(box->center, reach)});
    for (local_basin local = {0}; nd_next_basin(&search, &local.basin);) {
        local.first_cut = c->cut_count;
        if (add_cuts(job, &local)) {
            local.end_cut = c->cut_count;
            insert_basin(c, &local);
        } else {
            c->cut_count = local.first_cut;
        }
    }
}

// Returns what the first `count` planes of the stack leave of the part, or NULL.
static const nd_polytope *clip_part(submersion *job, int count) {
    const nd_polytope *piece = &job->whole;
    for (int i = 0; piece && i < count; i++) {
        piece = nd_clip_polytope(piece, job->stack[i].plane, job->stack[i].kind,
                                 &job->clipped[piece == job->clipped]);
    }
    return piece;
}

// Visits a piece, unless it is too small to count. Returns whether it did.
static bool visit_piece(submersion *job, const nd_polytope *polytope, const local_basin *local) {
    const nd_water_probe *probe = job->probe;
    const cell *c = &job->cell;
    nd_wet_piece piece = {polytope, .part = job->part, .water = local->basin.water,
                          .meets_other_water = c->basin_count > 1};
    piece.volume = nd_polytope_volume(polytope, &piece.centroid);
    if (!(piece.volume > (local == c->basins ? 0 : SLIVER_FRACTION * job->part_volume))) {
        return false;
    }
    piece.velocity = nd_basin_current(probe, &local->basin, piece.centroid);
    if (nd_has_waves(piece.water)) {
        float depth = local->top - nd_dot(nd_sub(piece.centroid, c->box.center), probe->up);
        nd_wave_sample waves =
            nd_basin_waves(probe, &local->basin, nd_add_scaled(piece.centroid, probe->up, depth),
                           depth + local->wave_height, c->width);
        piece.velocity = (nd_velocity){nd_add(piece.velocity.linear, waves.velocity),
                                       nd_add(piece.velocity.angular, waves.spin)};
        piece.acceleration = waves.acceleration;
    }
    job->visit(job->context, &piece);
    return true;
}

static cut reversed(nd_plane plane) {
    return (cut){{nd_negate(plane.normal), -plane.offset}, ND_FACET_CUT};
}

// Shares a region among the cell's basins from `first` on. The region is bounded by the first
// `depth` planes of the stack. What one basin leaves is a convex region beyond each of its planes.
// NOLINTNEXTLINE(misc-no-recursion): each call takes a later basin, of at most MAX_BASINS.
static void share_region(submersion *job, int first, int depth) {
    const cell *c = &job->cell;
    for (int i = first; i < c->basin_count; i++) {
        const local_basin *local = &c->basins[i];
        int count = local->end_cut - local->first_cut;
        memcpy(&job->stack[depth], &c->cuts[local->first_cut], (size_t)count * sizeof(cut));
        const nd_polytope *piece = clip_part(job, depth + count);
        if (!piece || !visit_piece(job, piece, local)) {
            continue;
        }
        // Going backward leaves the basin's earlier planes in place on the stack.
        for (int k = count - 1; k >= 0 && i + 1 < c->basin_count; k--) {
            job->stack[depth + k] = reversed(c->cuts[local->first_cut + k].plane);
            share_region(job, i + 1, depth + k + 1);
        }
        return;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is at most MAX_SPLITS.
static void visit_cell(submersion *job, nd_oriented_box box, int splits) {
    nd_vec3 *longest = box.half_edges;
    for (nd_vec3 *edge = box.half_edges + 1; edge < box.half_edges + 3; edge++) {
        // The margin keeps rounding from choosing differently between equal edges in each tick.
        longest = nd_length_squared(*edge) > 1.001f * nd_length_squared(*longest) ? edge : longest;
    }
    gather_basins(job, &box, 2 * nd_length(*longest));
    if (!job->cell.too_coarse || splits == MAX_SPLITS) {
        share_region(job, 0, splits);
        return;
    }
    nd_vec3 middle = box.center, normal = nd_normalize_or(*longest, ND_UP);
    nd_plane plane = {normal, nd_dot(normal, middle)};
    *longest = nd_scale(*longest, 0.5f);
    for (int side = 0; side < 2; side++) {
        job->stack[splits] = side ? reversed(plane) : (cut){plane, ND_FACET_CUT};
        box.center = nd_add_scaled(middle, *longest, side ? 1 : -1);
        visit_cell(job, box, splits + 1);
    }
}

// Whether any basin's box overlaps that of a shape.
static bool is_near_water(const nd_water_probe *probe, const nd_shape *shape, nd_vec3 position,
                          nd_quat rotation) {
    nd_basin_search search;
    nd_basin basin;
    nd_begin_basin_search(&search, probe,
                          nd_bounds_shift(nd_shape_bounds(shape, rotation), position));
    return nd_next_basin(&search, &basin);
}

bool nd_visit_wet_pieces(const nd_water_probe *probe, const nd_shape *shape, nd_vec3 position,
                         nd_quat rotation, nd_wet_piece_visitor *visit, void *context) {
    if (!is_near_water(probe, shape, position, rotation)) {
        return false;
    }
    submersion job; // It is too large to zero.
    job.probe = probe;
    job.visit = visit;
    job.context = context;
    job.in_waves = false;
    uint32_t count = nd_is_convex(shape) ? 1 : shape->compound.count;
    for (job.part = 0; job.part < count; job.part++) {
        const nd_shape *convex = shape;
        nd_vec3 at = position;
        nd_quat turn = rotation;
        if (!nd_is_convex(shape)) {
            const nd_part *part = &shape->compound.parts[job.part];
            convex = part->shape;
            at = nd_add(position, nd_rotate(rotation, part->position));
            turn = nd_quat_multiply(rotation, part->rotation);
        }
        job.part_volume = convex->volume;
        visit_cell(&job, nd_make_polytope(&job.whole, convex, at, turn, probe->up), 0);
    }
    return job.in_waves;
}

static void add_volume(void *sum, const nd_wet_piece *piece) {
    *(double *)sum += piece->volume;
}

float nd_submerged_fraction(const nd_water_store *store, const nd_scene *scene, uint32_t body,
                            nd_vec3 up) {
    const nd_rigid_body *record = &scene->bodies.items[body];
    const nd_shape *shape = record->settings.shape;
    if (nd_is_triangle_shape(shape)) {
        return 0;
    }
    nd_pose pose = nd_origin_pose(record, record->pose);
    double volume = 0;
    nd_visit_wet_pieces(&(nd_water_probe){store, scene, pose.position, up, 0, body}, shape, ND_ZERO,
                        pose.rotation, add_volume, &volume);
    // A body that is all under water gives exactly 1, despite the rounding of its pieces.
    float fraction = (float)(volume / shape->volume);
    return fraction > 1 - SLIVER_FRACTION ? 1 : fraction;
}
