// A wheel is cast once in a tick, from where it is predicted to be when the tick ends. The last
// tick left it touching the ground too, so the ground in between is taken as a curve through those
// two points. A kerb then lifts the wheel by its own height at any speed and any tick rate, and a
// loop is as smooth at 30 Hz as at 240.
#include "wheel_ground.h"

#include "contact_graph.h"
#include "morph.h"
#include "surface.h"
#include "wheel_cast.h"

// Over a path shorter than this many radii, the normals at its two ends describe the ground better
// than the difference in height does.
#define SHORT_PATH 0.15f
// Dynamic ground feels the weight of at most this many times its own mass on each wheel. A truck
// would otherwise squeeze a light board through the floor, and lose that wheel's support as it did.
#define MAX_MASS_RATIO 50.0f
// Ground that turns more than this in a tick, in radians, is taken for a roller, which fills the
// same space as it spins.
#define MAX_GROUND_TURN 0.3f

// Where the hull will be at the end of the tick, if the ground is taken to keep still.
typedef struct predicted_pose {
    nd_vec3 travel; // From the hull's centre now.
    nd_mat3 axes;
} predicted_pose;

// The nearest hit of one wheel so far.
typedef struct wheel_probe {
    uint32_t link; // The hull's link to the ground, or ND_NONE.
    float compression;
    nd_vec3 mount_travel; // How far the bottom of the strut moves over the ground in the tick.
    nd_vec3 strut;        // At the end of the tick.
} wheel_probe;

// Whether a body's surface moves with its rotation through the tick.
static bool turns(const nd_scene *scene, const nd_rigid_body *ground) {
    float turn = nd_length_squared(ground->velocity.angular) * scene->dt * scene->dt;
    return turn > 0 && turn < MAX_GROUND_TURN * MAX_GROUND_TURN;
}

// Whether a body is loose, smaller than a wheel, and too light to bear it. The wheel passes through
// such a body, as if it had crushed it.
static bool is_litter(const nd_rigid_body *body, const nd_rigid_body *hull,
                      const nd_wheel_contact *contact) {
    return nd_is_dynamic(body) && MAX_MASS_RATIO * body->mass < contact->share * hull->mass &&
           body->settings.shape->outer_radius < contact->wheel->settings.radius &&
           body->first_joint == ND_NONE;
}

static predicted_pose predict(const nd_scene *scene, const nd_rigid_body *hull,
                              const nd_rigid_body *ground) {
    nd_quat rotation =
        nd_quat_add_rotation(hull->pose.rotation, nd_scale(hull->velocity.angular, scene->dt));
    nd_vec3 travel = nd_scale(nd_sub(hull->velocity.linear, ground->velocity.linear), scene->dt);
    if (turns(scene, ground)) {
        nd_quat back =
            nd_quat_add_rotation(ND_IDENTITY, nd_scale(ground->velocity.angular, -scene->dt));
        nd_vec3 from_ground = nd_displacement(ground->pose.position, hull->pose.position);
        // This is the second half of nd_rotate, which is precise even far from the ground's centre.
        nd_vec3 axis = {back.x, back.y, back.z},
                swing = nd_scale(nd_cross(axis, nd_add(from_ground, travel)), 2);
        travel = nd_add(nd_add_scaled(travel, swing, back.w), nd_cross(axis, swing));
        rotation = nd_quat_multiply(back, rotation);
    }
    return (predicted_pose){travel, nd_matrix(rotation)};
}

// Casts each of the hull's wheels at the body at the far end of a link.
static void probe_body(const nd_scene *scene, const nd_hull *hull, const nd_mat3 *axes,
                       uint32_t link, wheel_probe *probes) {
    const nd_rigid_body *body = &scene->bodies.items[hull->body],
                        *ground = &scene->bodies.items[nd_link_other(scene, link)];
    predicted_pose end = predict(scene, body, ground);
    nd_pose pose = nd_origin_pose(ground, ground->pose);
    for (uint32_t i = 0; i < hull->count; i++) {
        nd_wheel_contact *contact = &hull->contacts[i];
        const nd_wheel_record *wheel = contact->wheel;
        const nd_wheel_settings *settings = &wheel->settings;
        if (!(settings->ground_layers >> ground->settings.layer & 1) ||
            is_litter(ground, body, contact)) {
            continue;
        }
        nd_wheel_shape shape = {nd_apply(&end.axes, wheel->strut), nd_apply(&end.axes, wheel->axle),
                                settings->radius, wheel->half_width};
        nd_vec3 local = nd_sub(settings->at, body->local_center),
                mount = nd_add(end.travel, nd_apply(&end.axes, local)),
                travel = nd_sub(mount, nd_apply(axes, local));
        // A falling wheel starts as high as it is now, so that it cannot pass the ground.
        float top = settings->travel + nd_max(-nd_dot(travel, shape.strut), 0);
        nd_wheel_hit hit = {.distance = top - probes[i].compression};
        if (nd_cast_wheel(ground->settings.shape, &pose,
                          nd_offset(body->pose.position, nd_add_scaled(mount, shape.strut, top)),
                          &shape, &hit)) {
            probes[i] = (wheel_probe){link, top - hit.distance, travel, shape.strut};
            contact->end_normal = hit.normal;
            contact->subshape = hit.subshape;
        }
    }
}

// The minmod limiter: returns the smaller of two vectors that agree, and zero if they are opposed.
static nd_vec3 common_part(nd_vec3 a, nd_vec3 b) {
    float aa = nd_length_squared(a), bb = nd_length_squared(b), ab = nd_dot(a, b);
    return ab <= 0 ? ND_ZERO : aa < bb ? nd_scale(b, ab / bb) : nd_scale(a, ab / aa);
}

// Fits the ground to the path of the hub. Halfway, the normal is perpendicular to that path. It
// turns through the tick only as far as the normals at both ends agree that the ground curves, so
// a sharp edge makes no ripple.
static void fit_ground(nd_wheel_contact *contact, nd_vec3 start_normal, nd_vec3 path, nd_vec3 strut,
                       float morph_rise, float dt) {
    nd_vec3 end_normal = contact->end_normal,
            mean = nd_normalize_or(nd_add(start_normal, end_normal), end_normal),
            along = nd_project_on_plane(path, mean);
    float climb = nd_dot(path, mean) - morph_rise,
          shortest = SHORT_PATH * contact->wheel->settings.radius;
    nd_vec3 tilt = nd_scale(along, -climb / (nd_length_squared(along) + shortest * shortest)),
            normal = nd_normalize_or(nd_add(mean, nd_limit_length(tilt, 1)), mean);
    if (nd_dot(normal, strut) < ND_MIN_STRUT_COSINE) {
        normal = end_normal;
    }
    contact->middle_normal = normal;
    contact->normal_change =
        nd_scale(common_part(nd_sub(normal, start_normal), nd_sub(end_normal, normal)), 2);
    contact->rise = nd_dot(normal, path) / dt;
}

// Sets what the solver needs to know of the body that a wheel is on.
static void describe_ground(const nd_scene *scene, const nd_rigid_body *hull,
                            nd_wheel_contact *contact) {
    const nd_rigid_body *ground = &scene->bodies.items[contact->ground];
    const nd_wheel_settings *settings = &contact->wheel->settings;
    nd_surface_settings surface = nd_surface_at(scene, ground, contact->subshape);
    contact->friction = settings->grip * (surface.friction / ND_DEFAULT_FRICTION);
    contact->rolling_resistance = nd_max(settings->rolling_resistance, surface.rolling_resistance);
    contact->belt_velocity = surface.velocity;
    contact->ground_moves = ground->settings.type != ND_BODY_STATIC;
    contact->ground_turns = turns(scene, ground);
    contact->from_ground = nd_displacement(ground->pose.position, hull->pose.position);
    contact->reaction = nd_min(hull->mass, MAX_MASS_RATIO * ground->mass / contact->share);
}

// Turns a wheel's nearest hit into its contact.
static void use_probe(const nd_scene *scene, const nd_rigid_body *hull, const nd_mat3 *axes,
                      const wheel_probe *probe, nd_wheel_contact *contact) {
    const nd_wheel_record *wheel = contact->wheel;
    const nd_wheel_settings *settings = &wheel->settings;
    nd_vec3 normal = contact->end_normal, strut = nd_apply(axes, wheel->strut),
            to_end = nd_add_scaled(probe->mount_travel, probe->strut, probe->compression);
    bool continues = wheel->is_placed && wheel->found_ground;
    // With no earlier hit, the ground is a plane. A wheel that was in the air is not yet in it.
    float start = nd_dot(normal, to_end) / nd_max(nd_dot(normal, strut), ND_MIN_STRUT_COSINE);
    start = continues ? wheel->compression : wheel->is_placed ? nd_min(start, 0) : start;
    contact->start_compression = start;
    if (nd_max(start, probe->compression) < -ND_NEAR_GROUND * settings->radius) {
        return;
    }
    contact->ground = nd_link_other(scene, probe->link);
    const nd_rigid_body *ground = &scene->bodies.items[contact->ground];
    float morph_rise = 0;
    if (ground->morphing) {
        nd_vec3 mount = nd_apply(axes, nd_sub(settings->at, hull->local_center));
        morph_rise =
            nd_dot(nd_morph_velocity(scene, ground, nd_offset(hull->pose.position, mount)), normal);
    }
    fit_ground(contact, continues ? wheel->normal : normal, nd_add_scaled(to_end, strut, -start),
               strut, morph_rise * scene->dt, scene->dt);
    describe_ground(scene, hull, contact);
}

// Whether a hull's wheels can stand on a body. A wheel does not run over a character.
static bool is_ground(const nd_scene *scene, uint32_t hull, uint32_t other) {
    const nd_rigid_body *body = &scene->bodies.items[other];
    return nd_should_collide(scene, hull, other) && !body->settings.sensor &&
           body->character == ND_NONE;
}

void nd_find_wheel_ground(nd_scene *scene, nd_hull *hull) {
    const nd_rigid_body *body = &scene->bodies.items[hull->body];
    nd_mat3 axes = nd_matrix(body->pose.rotation);
    wheel_probe probes[ND_MAX_BODY_WHEELS];
    for (uint32_t i = 0; i < hull->count; i++) {
        probes[i].link = ND_NONE;
        probes[i].compression = -hull->contacts[i].wheel->settings.radius;
    }
    for (uint32_t link = body->first_link; link != ND_NONE; link = scene->links.items[link].next) {
        scene->touches.items[link / 2].wheel_contact[link % 2] = false;
        if (is_ground(scene, hull->body, nd_link_other(scene, link))) {
            probe_body(scene, hull, &axes, link, probes);
        }
    }
    hull->on_dynamic_ground = false;
    for (uint32_t i = 0; i < hull->count; i++) {
        nd_wheel_contact *contact = &hull->contacts[i];
        uint32_t link = probes[i].link;
        contact->ground = ND_NONE;
        contact->found_ground = link != ND_NONE;
        contact->start_compression = contact->end_compression = probes[i].compression;
        if (contact->found_ground) {
            use_probe(scene, body, &axes, &probes[i], contact);
        }
        if (contact->ground != ND_NONE) {
            scene->touches.items[link / 2].wheel_contact[link % 2] = true;
            hull->on_dynamic_ground |= contact->reaction > 0;
        }
    }
}
