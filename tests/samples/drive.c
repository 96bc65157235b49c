// Drives the project's ship for three seconds on the host's own ground, and records the run.
#include <nadir/play.h>

#include <stdio.h>

int main(void) {
    nd_error error;
    nd_play *play = nd_play_create(NULL, &error);
    if (!play) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    nd_play_body_def ground = {.size = sizeof ground, .shape = ND_SHAPE_BOX};
    ground.box_size = (nd_vec3){500, 1, 500};
    nd_pose start = {.position = {0, 2, 0}};
    bool ok = nd_play_open(play, NULL) && // An empty level.
              nd_play_record(play, "drive.rec") && nd_play_add_body(play, &ground, NULL) &&
              nd_play_spawn(play, "vehicles.ship", &start, 1, NULL, NULL);

    const double dt = 1.0 / 144; // A game would measure each frame's time.
    for (int frames = 0; ok && frames < 3 * 144; frames++) {
        float blend;
        const nd_play_frame *frame = NULL;
        if (!nd_play_reload_if_saved(play, NULL)) {
            fprintf(stderr, "%s\n", nd_play_error(play)); // The old code carries on.
        }
        ok = nd_play_set_action(play, 1, "throttle", 1) && nd_play_advance(play, dt, &blend) &&
             (frame = nd_play_read_frame(play, dt, blend));
        for (uint32_t i = 0; ok && frames % 144 == 143 && i < frame->body_count; i++) {
            printf("%.0f m\n", -frame->bodies[i].pose.position.z); // A game would draw it.
        }
    }
    if (!ok) {
        fprintf(stderr, "%s\n", nd_play_error(play));
    }
    nd_play_destroy(play);
    return ok ? 0 : 1;
}
