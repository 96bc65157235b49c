// A whole program on libnadir: it drops a ball from 10 m for one second.
#include <nadir/nadir.h>

#include <stdio.h>

int main(void) {
    nd_error error;
    nd_world_def settings = nd_world_defaults();
    nd_world *world = nd_world_create(&settings, &error);

    nd_body_def ball = nd_body_defaults(ND_BODY_DYNAMIC);
    ball.settings.shape = nd_sphere_create(0.5f, &error);
    ball.pose.position.y = 10;
    nd_body body;
    bool ok = world && ball.settings.shape && nd_body_create(world, &ball, &body, &error);
    nd_shape_release(ball.settings.shape); // The body has a reference of its own.

    for (int tick = 0; ok && tick < 60; tick++) {
        ok = nd_world_step(world, &error);
    }
    nd_body_state state;
    ok = ok && nd_body_get_state(world, body, &state, &error);
    if (ok) {
        printf("%.1f m\n", state.pose.position.y);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    nd_world_destroy(world);
    return ok ? 0 : 1;
}
