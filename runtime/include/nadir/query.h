// Scene queries: raycasts, shape casts, overlaps and contacts. Queries change nothing, so several
// threads may make them at once.
//
// A `filter` may be NULL, which admits every body except sensors. Finding nothing is not a failure.
// A call that returns a list sets `*count` to the number found, and writes as many as `capacity`
// allows, in no particular order.
#ifndef NADIR_QUERY_H
#define NADIR_QUERY_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

// A raycast, or a cast of a solid shape along a ray.
//
// A ray does not hit a convex shape that it starts inside. A shape that starts more than 1 mm
// inside something hits it at distance 0, with the normal along the shortest way out. A shape that
// starts just touching something hits it only if it moves inward. Neither a ray nor a shape hits
// the back of a triangle.
typedef struct nd_cast {
    nd_point origin;
    nd_vec3 direction;     // Need not be normalised, but must not be zero.
    double distance;       // How far to cast, in metres.
    const nd_shape *shape; // NULL for a ray.
    nd_quat rotation;      // The rotation of the shape.
} nd_cast;

// Selects the bodies that a query can find.
typedef struct nd_filter {
    uint32_t layers;       // Bit n admits layer n.
    const nd_body *ignore; // An array of `ignore_count` bodies to skip, with all who sit on them.
    uint32_t ignore_count;
    bool sensors; // Whether sensors can be found.
    // If not NULL, this is asked about each body near the query that the fields above admit, and
    // returns false to skip it. It may be asked more than once, and must not change the world.
    bool (*accepts)(nd_body body, void *context);
    void *context;
} nd_filter;

typedef struct nd_hit {
    nd_body body; // All zeros when nothing was hit.
    nd_point point;
    nd_vec3 normal;
    double distance;
    uint32_t subshape; // Which piece of the body was hit: see nd_body_describe_subshape.
} nd_hit;

// Finds the nearest hit of a ray or a shape.
bool nd_world_cast(const nd_world *world, nd_cast cast, const nd_filter *filter, nd_hit *hit,
                   nd_error *error);

// Lists the nearest hit on each body that a ray or a shape passes through.
bool nd_world_cast_all(const nd_world *world, nd_cast cast, const nd_filter *filter, nd_hit *hits,
                       uint32_t capacity, uint32_t *count, nd_error *error);

// Lists the bodies that overlap a solid shape. Each hit has the deepest point on the body, the
// normal out of the body there, and the depth as its distance. A mesh or a heightfield has no
// inside, so only its triangles can overlap.
bool nd_world_overlap(const nd_world *world, const nd_shape *shape, nd_pose pose,
                      const nd_filter *filter, nd_hit *hits, uint32_t capacity, uint32_t *count,
                      nd_error *error);

// Lists the same bodies as nd_world_overlap, more quickly, since it does not measure the overlaps.
bool nd_world_overlap_bodies(const nd_world *world, const nd_shape *shape, nd_pose pose,
                             const nd_filter *filter, nd_body *bodies, uint32_t capacity,
                             uint32_t *count, nd_error *error);

typedef struct nd_body_contact {
    nd_body other;
    nd_point point;
    nd_vec3 normal; // Points out of the other body.
    float force; // Newtons along the normal, at the end of the last tick that the two were awake.
    // The pieces that touch, of the other body and of this one: see nd_body_describe_subshape.
    uint32_t subshape, own_subshape;
} nd_body_contact;

// Lists the contact points at which other bodies press on a body.
bool nd_body_contacts(const nd_world *world, nd_body body, nd_body_contact *contacts,
                      uint32_t capacity, uint32_t *count, nd_error *error);

// What one piece of a body is. Indices count from 0, in the order in which the triangles or parts
// were given. A heightfield's cell c has the triangles 2c and 2c + 1.
typedef struct nd_subshape_info {
    nd_surface *surface; // The piece's surface, or else the body's, or NULL. Not a new reference.
    int32_t triangle;    // -1 unless the shape is a mesh or a heightfield.
    int32_t part;        // -1 unless the shape is a compound. A nested compound is one part.
} nd_subshape_info;

// Describes the `subshape` of a hit, a contact or an event. The answer is about the shape that the
// body has now.
bool nd_body_describe_subshape(const nd_world *world, nd_body body, uint32_t subshape,
                               nd_subshape_info *info, nd_error *error);

typedef struct nd_explosion {
    nd_point position;
    float radius;
    float impulse; // N s at the centre. It falls linearly to zero at the radius.
} nd_explosion;

// Pushes each dynamic body in range away from the centre, at the body's nearest point. Unlike the
// queries above, this changes the world.
bool nd_world_explode(nd_world *world, nd_explosion explosion, const nd_filter *filter,
                      nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
