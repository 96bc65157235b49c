// Buoyancy comes from the volume of each wet piece, and drag from its facets.
//
// A facet that meets the water at the speed v along its normal feels the pressure rho v^2 / 2. This
// is Newton's model, which gives a plate a drag coefficient of 1 and a sphere 0.5, and lets a
// pointed bow slip through. Quadratic drag never brings anything to rest, so there are linear terms
// too. They stand for the waves that a floating body makes, and for eddies.
#include "water_forces.h"

#include "containment.h"
#include "submersion.h"
#include "water_query.h"

// The coefficient of skin friction. A smooth hull's is about 0.003, and this is a rough one's.
#define SKIN_FRICTION 0.008f
// The speed below which drag is mostly linear, in m/s.
#define LINEAR_DRAG_SPEED 0.75f
// The damping ratio of a floating body as it bobs.
#define BOB_DAMPING 0.4f
// A ball that spins, or a plank that glides, pushes almost no water aside and would go on for
// minutes. So the displaced water also loses its motion at this rate, in 1/s for a body whose
// radius is 1 m. As with anything that floats, times grow with the square root of the size.
#define SETTLING_RATE 0.6f
// The settling force levels off above this speed, in m/s, so that it hardly slows a boat.
#define SETTLING_SPEED 0.2f

// A force of stiffness k and damping c, held for the time t, is stable on the mass m while
// (k t^2 + 2 c t) / m < 4. These factors keep that under 4 even if a push at one corner both moves
// and turns the body, which doubles its effect.
#define STIFFNESS_FACTOR 2.0f
#define DAMPING_FACTOR 1.5f

// A facet whose area is under this fraction of the body's outer radius squared is sampled only at
// its centre.
#define SMALL_FACET 0.25f
// A facet of a compound is hidden if another part is within this fraction of the outer radius.
#define HIDDEN_GAP 1e-3f
// Water that is slower than this, in m/s, counts as still.
#define STILL_WATER_SPEED 1e-3f

// A sum of weights w, each of which resists motion along a direction n at an arm r.
typedef struct resistance {
    nd_sym3 linear;  // The sum of w n n^T.
    nd_sym3 angular; // The sum of w (r x n) (r x n)^T.
} resistance;

// The area in which the surface cuts the body. Each weight is an area times the water's density.
typedef struct waterplane {
    float weight;
    resistance moments;
    nd_vec3 force, torque; // What a damper of one unit for each unit of weight would apply.
} waterplane;

typedef struct load_sum {
    const nd_water_probe *probe;
    const nd_rigid_body *body;
    nd_quat rotation;
    nd_vec3 gravity;
    float gravity_strength;
    float linear_speed;  // Takes the place of LINEAR_DRAG_SPEED.
    float dragged_mass;  // The displaced mass, with each piece scaled by its water's `drag`.
    nd_velocity dragged; // The sum of that times the body's velocity through the piece's water.
    resistance damping;
    waterplane waterplane;
    nd_water_load load;
} load_sum;

static nd_sym3 sym_add_scaled(nd_sym3 a, nd_sym3 b, float s) {
    return (nd_sym3){a.xx + b.xx * s, a.yy + b.yy * s, a.zz + b.zz * s,
                     a.xy + b.xy * s, a.xz + b.xz * s, a.yz + b.yz * s};
}

static nd_sym3 outer_square(nd_vec3 v) {
    return (nd_sym3){v.x * v.x, v.y * v.y, v.z * v.z, v.x * v.y, v.x * v.z, v.y * v.z};
}

static void add_resistance(resistance *sum, nd_vec3 arm, nd_vec3 direction, float weight) {
    sum->linear = sym_add_scaled(sum->linear, outer_square(direction), weight);
    sum->angular = sym_add_scaled(sum->angular, outer_square(nd_cross(arm, direction)), weight);
}

static void add_force(nd_water_load *load, nd_vec3 force, nd_vec3 arm) {
    load->force = nd_add(load->force, force);
    load->torque = nd_add(load->torque, nd_cross(arm, force));
}

// Returns the velocity of a point of the body through a piece's water.
static nd_vec3 relative_velocity(const load_sum *sum, const nd_wet_piece *piece, nd_vec3 at) {
    const nd_velocity *own = &sum->body->velocity, *water = &piece->velocity;
    return nd_sub(nd_add(nd_sub(own->linear, water->linear), nd_cross(own->angular, at)),
                  nd_cross(water->angular, nd_sub(at, piece->centroid)));
}

// Whether another part of a compound keeps the water off a point of this one.
static bool is_hidden(const load_sum *sum, const nd_wet_piece *piece, nd_vec3 at, nd_vec3 normal) {
    const nd_shape *shape = sum->body->settings.shape;
    if (nd_is_convex(shape)) {
        return false;
    }
    at = nd_add_scaled(at, normal, HIDDEN_GAP * shape->outer_radius);
    nd_vec3 point = nd_add(nd_unrotate(sum->rotation, at), sum->body->local_center);
    nd_box_search search;
    nd_box_search_begin(&search, &shape->compound.tree, (nd_bounds){point, point});
    for (uint32_t index; nd_box_search_next(&search, &index);) {
        const nd_part *part = &shape->compound.parts[index];
        if (index != piece->part &&
            nd_convex_contains(&part->shape->convex,
                               nd_unrotate(part->rotation, nd_sub(point, part->position)), 0)) {
            return true;
        }
    }
    return false;
}

// A patch of a facet, which is treated as if all of it were at one point.
typedef struct patch {
    nd_vec3 at, normal;
    float area;
} patch;

// `rise_speed` is about the speed at which buoyancy would drive the piece if it had no mass.
static void add_skin(load_sum *sum, const nd_wet_piece *piece, patch p, float rise_speed) {
    if (is_hidden(sum, piece, p.at, p.normal)) {
        return;
    }
    const nd_water_settings *water = &piece->water->settings;
    nd_vec3 velocity = relative_velocity(sum, piece, p.at);
    float approach = nd_dot(velocity, p.normal), half_density = water->density * p.area / 2;
    nd_vec3 slide = nd_add_scaled(velocity, p.normal, -approach);
    float slide_speed = nd_length(slide);
    // The linear part acts on the facets in front and on those behind, so each has half of it.
    float pressure = half_density * water->drag * (nd_max(approach, 0) + sum->linear_speed / 2),
          friction = half_density * water->drag * SKIN_FRICTION * (slide_speed + sum->linear_speed);
    add_force(&sum->load, nd_add_scaled(nd_scale(p.normal, -pressure * approach), slide, -friction),
              p.at);
    add_resistance(&sum->damping, p.at, p.normal, nd_max(pressure, half_density * rise_speed / 2));
    add_resistance(&sum->damping, p.at, nd_normalize_or(slide, ND_ZERO), friction);
}

static void add_waterplane(load_sum *sum, const nd_wet_piece *piece, patch p) {
    waterplane *plane = &sum->waterplane;
    nd_vec3 up = sum->probe->up;
    const nd_water_settings *water = &piece->water->settings;
    float weight = water->density * p.area * nd_max(nd_dot(p.normal, up), 0);
    nd_vec3 force = nd_scale(up, -weight * nd_dot(relative_velocity(sum, piece, p.at), up));
    plane->weight += weight;
    plane->force = nd_add(plane->force, force);
    plane->torque = nd_add(plane->torque, nd_cross(p.at, force));
    add_resistance(&plane->moments, p.at, up, weight);
}

// Whether the top of a piece's water only meets more of the same, and so is no surface.
static bool is_under_more_water(const load_sum *sum, const nd_wet_piece *piece, nd_vec3 at) {
    const nd_water_probe *probe = sum->probe;
    nd_water_sample above;
    at = nd_add_scaled(at, probe->up, HIDDEN_GAP * sum->body->settings.shape->outer_radius);
    return piece->meets_other_water && !nd_has_waves(piece->water) &&
           nd_water_at(probe->store, probe->scene, nd_offset(probe->origin, at), probe->up,
                       &above) &&
           above.density >= piece->water->settings.density;
}

// Returns a whole facet as one patch at its centroid.
static patch measure_facet(const nd_vec3 *corners, int count) {
    nd_vec3 normal = ND_ZERO, moment = ND_ZERO;
    float sum = 0;
    for (int i = 2; i < count; i++) {
        nd_vec3 b = nd_sub(corners[i - 1], corners[0]), c = nd_sub(corners[i], corners[0]),
                cross = nd_cross(b, c);
        float twice_area = nd_length(cross);
        normal = nd_add(normal, cross);
        moment = nd_add_scaled(moment, nd_add(b, c), twice_area);
        sum += twice_area;
    }
    return sum > FLT_MIN ? (patch){nd_add_scaled(corners[0], moment, 1 / (3 * sum)),
                                   nd_normalize_or(normal, ND_ZERO), sum / 2}
                         : (patch){.at = corners[0]};
}

// Returns the patch of a facet round one of its corners. It lies 1 / sqrt(3) of the way there from
// the centre, as the points of Gauss's rule do on a rectangle.
static patch corner_patch(patch whole, const nd_vec3 *corners, int count, int i) {
    nd_vec3 spoke = nd_sub(corners[i], whole.at),
            chord = nd_sub(corners[(i + 1) % count], corners[(i + count - 1) % count]);
    return (patch){nd_add_scaled(whole.at, spoke, 0.57735027f), whole.normal,
                   nd_max(nd_dot(nd_cross(spoke, chord), whole.normal) / 4, 0)};
}

static void add_facets(load_sum *sum, const nd_wet_piece *piece) {
    const nd_polytope *polytope = piece->polytope;
    patch facets[ND_MAX_POLYTOPE_FACES];
    float area = FLT_MIN, radius = sum->body->settings.shape->outer_radius;
    const nd_vec3 *corners = polytope->corners;
    for (int f = 0; f < polytope->facet_count; corners += polytope->facets[f++].count) {
        facets[f] = measure_facet(corners, polytope->facets[f].count);
        area += facets[f].area;
    }
    // A slab of thickness 2 V / A rises at the speed v for which v^2 / 2 is g times that thickness.
    float rise_speed = sqrtf(4 * sum->gravity_strength * piece->volume / area);
    corners = polytope->corners;
    for (int f = 0; f < polytope->facet_count; corners += polytope->facets[f++].count) {
        nd_facet facet = polytope->facets[f];
        if (facet.kind == ND_FACET_CUT ||
            (facet.kind == ND_FACET_WATERPLANE && is_under_more_water(sum, piece, facets[f].at))) {
            continue;
        }
        // The facets of a flat shape are few, and all get several patches, however small they are.
        bool whole = facet.kind == ND_FACET_SKIN && polytope->facet_count > 32 &&
                     facets[f].area < SMALL_FACET * radius * radius;
        for (int i = 0; i < (whole ? 1 : facet.count); i++) {
            patch p = whole ? facets[f] : corner_patch(facets[f], corners, facet.count, i);
            if (facet.kind == ND_FACET_SKIN) {
                add_skin(sum, piece, p, rise_speed);
            } else {
                add_waterplane(sum, piece, p);
            }
        }
    }
}

// The pressure round a piece is what would hold up, and carry along, the water that it displaces.
static void add_piece(void *context, const nd_wet_piece *piece) {
    load_sum *sum = context;
    const nd_water_settings *water = &piece->water->settings;
    float mass = water->density * piece->volume;
    // Real waves break before their water accelerates at half of gravity.
    nd_vec3 acceleration = nd_limit_length(piece->acceleration, sum->gravity_strength / 2);
    nd_vec3 buoyancy = nd_scale(nd_sub(acceleration, sum->gravity), mass);
    nd_water_load *load = &sum->load;
    add_force(load, buoyancy, piece->centroid);
    load->buoyancy = nd_add(load->buoyancy, buoyancy);
    load->displaced_mass += mass;
    load->center =
        nd_lerp(load->center, piece->centroid, mass / nd_max(load->displaced_mass, FLT_MIN));
    load->in_current |= !nd_is_within(piece->velocity.linear, STILL_WATER_SPEED);
    float dragged = mass * water->drag;
    nd_vec3 spin = nd_sub(sum->body->velocity.angular, piece->velocity.angular);
    sum->dragged_mass += dragged;
    sum->dragged = (nd_velocity){
        nd_add_scaled(sum->dragged.linear, relative_velocity(sum, piece, ND_ZERO), dragged),
        nd_add_scaled(sum->dragged.angular, spin, dragged)};
    add_facets(sum, piece);
}

// The mass that a light body is given for stability must settle too, or it would glide on.
static void add_settling(load_sum *sum) {
    const nd_shape *shape = sum->body->settings.shape;
    float added = nd_max(sum->load.stable_mass - sum->body->mass, 0), mass = sum->dragged_mass,
          rate =
              SETTLING_RATE * (1 / sqrtf(shape->outer_radius) + added / sum->load.displaced_mass);
    nd_sym3 damper = nd_sym_scale(nd_sym_rotate(&shape->inertia.tensor, sum->rotation), rate);
    sum->load.torque = nd_sub(sum->load.torque, nd_sym_apply(&damper, sum->dragged.angular));
    sum->damping.angular = sym_add_scaled(sum->damping.angular, damper, mass);

    float speed = nd_length(nd_scale(sum->dragged.linear, 1 / nd_max(mass, FLT_MIN)));
    rate /= 1 + speed / SETTLING_SPEED;
    sum->load.force = nd_add_scaled(sum->load.force, sum->dragged.linear, -rate);
    sum->damping.linear =
        sym_add_scaled(sum->damping.linear, (nd_sym3){.xx = 1, .yy = 1, .zz = 1}, rate * mass);
}

// Damps bobbing and rocking, with dampers spread over the waterplane.
static void damp_bobbing(load_sum *sum, float dt) {
    const waterplane *plane = &sum->waterplane;
    if (!(plane->weight > FLT_MIN)) {
        return;
    }
    float g = sum->gravity_strength, displaced = sum->load.displaced_mass,
          draft = nd_min(displaced / plane->weight, 2 * sum->body->settings.shape->outer_radius),
          rate = 2 * BOB_DAMPING * sqrtf(g * draft) * sum->dragged_mass / displaced;
    // A body that would bob faster than the ticks can follow is damped until it does not overshoot.
    // It would otherwise hop out of the water, and fall back for a whole tick.
    float followed = sum->body->mass / nd_max(2 * plane->weight * g * dt * dt, FLT_MIN);
    rate += 4 * g * dt * nd_max(1 - followed, 0);
    sum->load.force = nd_add_scaled(sum->load.force, plane->force, rate);
    sum->load.torque = nd_add_scaled(sum->load.torque, plane->torque, rate);
    sum->damping.linear = sym_add_scaled(sum->damping.linear, plane->moments.linear, rate);
    sum->damping.angular = sym_add_scaled(sum->damping.angular, plane->moments.angular, rate);
    sum->load.at_surface = true;
}

// The Frobenius norm, which is at least the largest eigenvalue.
static float norm(nd_sym3 m) {
    double xx = m.xx, yy = m.yy, zz = m.zz, xy = m.xy, xz = m.xz, yz = m.yz;
    return (float)sqrt(xx * xx + yy * yy + zz * zz + 2 * (xy * xy + xz * xz + yz * yz));
}

static void find_stable_mass(load_sum *sum, float dt) {
    const resistance *damping = &sum->damping, *stiffness = &sum->waterplane.moments;
    float c = DAMPING_FACTOR * dt, k = STIFFNESS_FACTOR * sum->gravity_strength * dt * dt;
    sum->load.stable_mass =
        norm(sym_add_scaled(nd_sym_scale(damping->linear, c), stiffness->linear, k));
    sum->load.stable_inertia =
        sym_add_scaled(nd_sym_scale(damping->angular, c), stiffness->angular, k);
}

// As gravity is, the water is sampled where the body will be half a tick on, less half a substep.
// Buoyancy then adds no energy, though it is fixed through the tick.
nd_water_load nd_find_water_load(const nd_water_store *store, const nd_scene *scene,
                                 uint32_t body) {
    const nd_rigid_body *record = &scene->bodies.items[body];
    float dt = scene->dt, lead = (dt - scene->substep) / 2;
    nd_pose pose = nd_extrapolate_pose(record, lead);
    nd_water_probe probe = {store,         scene,
                            pose.position, nd_normalize_or(nd_negate(record->gravity), ND_UP),
                            lead,          body};
    load_sum sum = {&probe, record, pose.rotation,
                    .gravity = nd_scale(record->gravity, record->settings.gravity_scale)};
    sum.gravity_strength = nd_length(sum.gravity);
    // Under strong gravity, a thin body must not rise through its own thickness in one tick.
    sum.linear_speed = nd_max(LINEAR_DRAG_SPEED, 2 * sum.gravity_strength * dt);
    bool in_waves = nd_visit_wet_pieces(&probe, record->settings.shape,
                                        nd_negate(nd_rotate(pose.rotation, record->local_center)),
                                        pose.rotation, add_piece, &sum);
    sum.load.in_waves = in_waves;
    if (sum.load.displaced_mass > 0) {
        damp_bobbing(&sum, dt);
        find_stable_mass(&sum, dt);
        add_settling(&sum);
        find_stable_mass(&sum, dt);
    }
    return sum.load;
}
