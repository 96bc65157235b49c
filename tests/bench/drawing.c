// Draws the pile's 10,000 bodies as they fall, with all of them in view.
#include "drawing.h"

#include "engine.h"
#include "nadir/view.h"
#include "timing.h"

#include <stdio.h>

#define FRAMES 15
#define MAX_DRAW_CALLS 30
#define MAX_MILLISECONDS 2.0

bool bench_drawing(void) {
    static bench_scene scene;
    bench_build_pile(&scene);
    nd_error error;
    nd_view *view = nd_view_open(&(nd_view_def){1280, 720, .shader_folder = SHADER_FOLDER}, &error);
    nd_overlay *overlay = nd_overlay_create();
    void *simulation = bench_nadir.create(&scene, 1, 0);
    nd_frame frame = {
        bench_nadir_world(simulation), 0.5f, {{0, 14, 70}, {0, 0, 0, 1}}, 60, .overlay = overlay};
    double times[FRAMES];
    bool ok = view && overlay &&
              nd_overlay_print(overlay, "A line of text, as a level has", (nd_color){1, 1, 1});
    for (int i = 0; ok && i < FRAMES; i++) {
        bench_nadir.step(simulation);
        ok = nd_view_draw(view, &frame, &error) && nd_view_save(view, "/dev/null", &error);
        times[i] = 1e3 * nd_view_describe(view).own_seconds;
    }
    if (ok) {
        int calls = nd_view_describe(view).draw_calls;
        double time = bench_median(times, FRAMES);
        ok = calls < MAX_DRAW_CALLS && time < MAX_MILLISECONDS;
        printf("draw, %d bodies\n  %d draw calls, and %.2f ms of our own a frame; targets %d and "
               "%.0f ms: %s\n",
               scene.body_count, calls, time, MAX_DRAW_CALLS, MAX_MILLISECONDS,
               ok ? "met" : "MISSED");
    } else {
        printf("draw: %s\n", error.message);
    }
    bench_nadir.destroy(simulation);
    nd_overlay_destroy(overlay);
    nd_view_close(view);
    return ok;
}
