// Helpers that the unit tests share: cmocka, an approximate comparison, seeded random values, and
// ready-made shapes and worlds.
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include "maths.h"
#include "nadir/nadir.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

// Fails unless `actual` is within `tolerance` of `expected`. NaN always fails.
#define assert_near(actual, expected, tolerance)                                                   \
    check_near((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line);

// The random functions share one sequence in each test program, which is the same in every run.
float random_between(float low, float high);
uint32_t random_below(uint32_t limit);
nd_vec3 random_vector(float limit); // Each component is in [-limit, limit].
nd_quat random_rotation(void);

// A random convex shape of the given kind, about a metre across.
nd_shape *random_convex(nd_shape_kind kind);

// A compound of three random convex shapes.
nd_shape *random_compound(void);

// A rough heightfield, about four metres across.
nd_shape *random_heightfield(void);

// A mesh of rolling ground, of `cells` by `cells` one-metre cells, centred on the origin.
nd_shape *make_hills(uint32_t cells);

// Creates a body with default settings, and releases the caller's reference to `shape`.
nd_body add_body(nd_world *world, nd_body_type type, nd_shape *shape, nd_point position);

// Creates a world that exercises most features: hills, a dynamic slab with more contacts than the
// solver has graph colours, a kinematic paddle, gravity fields, characters, and `count` tumbling
// bodies of every kind. Some bodies bounce, hover, or have locked axes or joints. Restarts the
// random sequence, so the world is the same each time.
nd_world *make_mixed_world(int threads, int lanes, int count);

void step_world(nd_world *world, int ticks);

#endif
