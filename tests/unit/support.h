// What the unit tests share: cmocka, checks that NaN fails, seeded random values and scenery.
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include "maths.h"
#include "nadir/nadir.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define assert_near(actual, expected, tolerance)                                                   \
    check_near((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line);

// One sequence for each test program, the same in every run.
float random_between(float low, float high);
uint32_t random_below(uint32_t limit);
nd_vec3 random_vector(float reach);
nd_quat random_rotation(void);

// About a metre across.
nd_shape *random_convex(nd_shape_kind kind);

nd_shape *random_compound(void);

// About four metres across, and rough.
nd_shape *random_heightfield(void);

// Rolling ground of `cells` by `cells` one-metre cells, centred on the origin.
nd_shape *make_hills(uint32_t cells);

// Takes over the reference to `shape`.
nd_body add_body(nd_world *world, nd_body_type type, nd_shape *shape, nd_point position);

// Hills, a raft with more contacts than there are colours, a kinematic paddle and `count` tumbling
// bodies of every kind, some of them bouncy, locked or joined. It is the same each time.
nd_world *make_mixed_world(int threads, int lanes, int count);

void step_world(nd_world *world, int ticks);

#endif
