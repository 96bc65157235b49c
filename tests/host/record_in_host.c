// A host for tests/cli/hosting.sh. It plays, and prints its last hash.
//
//   record_in_host LEVEL TICKS       plays a level with no input
//   record_in_host disk|loader FILE  records a play of the test project that uses all that a host
//   can do
#include "support.h"

#include <nadir/vector.h>

// Its results do not follow from the play, so a replay can only get them from the recording.
static bool roll(void *context, const nd_value *arguments, uint32_t count, nd_value *result) {
    static unsigned calls;
    (void)context, (void)count;
    *result = *NUMBER(arguments[0].number * (++calls * 7919 % 13) / 3);
    return true;
}

static void add_things(nd_play *play, nd_body *lift, nd_body *car) {
    static const nd_vec3 corners[] = {{-9, 0.1f, -9}, {-9, 0, 9}, {9, 0.3f, 9}, {9, 0, -9}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    nd_value fields[] = {*STRING("friction"), *NUMBER(0.1)};
    nd_play_body_def ramp = {sizeof ramp,
                             .shape = ND_SHAPE_MESH,
                             .vertices = corners,
                             .vertex_count = 4,
                             .indices = indices,
                             .triangle_count = 2,
                             .name = "a \"ramp\"\t]] 100%\n",
                             .fields = &(nd_value){ND_VALUE_TABLE, 1, .items = fields}};
    ramp.pose.rotation = nd_quat_axis_angle((nd_vec3){1, 2, 3}, 0.1f);
    nd_play_body_def box = {sizeof box, ND_BODY_KINEMATIC, ND_SHAPE_BOX, .box_size = {1, 1, 1}};
    OK(nd_play_add_body(play, &ramp, NULL) && nd_play_add_body(play, &box, lift));
    OK(nd_play_call(
        play, "world:body { shape = nadir.load_hull 'parts/wedge.obj', position = { -5, 2, 0 } }",
        NULL, 0, NULL));
    OK(nd_play_spawn(play, "vehicles.racer", &(nd_pose){.position = {5, 3, 5}}, 1, NULL, car));
}

static void play_ticks(nd_play *play, nd_body lift, nd_body car, int ticks, double steer) {
    const char *push =
        "local car, turn = ...; car.body:add_force(turn * { nadir.host.roll(90), 0, 0 })";
    nd_value arguments[] = {
        {ND_VALUE_INSTANCE, .body = car},
        {ND_VALUE_ROTATION, .rotation = nd_quat_axis_angle((nd_vec3){0, 1, 0}, (float)steer)}};
    for (int i = 0; i < ticks; i++) {
        double time = (double)nd_play_describe(play)->tick / 60;
        OK(nd_play_set_action(play, 1, "throttle", 0.3) &&
           nd_play_set_action(play, 1, "steer", steer));
        OK(nd_play_set_action(play, 2, "jump", i % 2) &&
           nd_play_move_body(play, lift, &(nd_pose){.position.y = time}));
        OK(i % 5 != 0 || nd_play_call(play, push, arguments, 2, NULL));
        OK(nd_play_step(play, 1) && nd_play_read_frame(play, 1.0 / 60, 1));
    }
}

static nd_play *record_project(bool has_loader, const char *path) {
    static loader_state files;
    nd_play *play = create_play((nd_play_def){.project = has_loader ? NULL : PROJECT,
                                              .context = &files,
                                              .load = has_loader ? load_from_project : NULL,
                                              .undo_errors = has_loader,
                                              .report_events = true,
                                              .seed = 7,
                                              .rate = 50});
    nd_body lift = {0}, car = {0};
    OK(nd_play_define(play, "roll", roll, NULL) && nd_play_set_tunable(play, "height", NUMBER(4)));
    OK(nd_play_record(play, path) && nd_play_open(play, "main"));
    add_things(play, &lift, &car);
    uint64_t start = nd_play_checkpoint(play);
    play_ticks(play, lift, car, 300, 0.3);
    uint64_t first_branch = nd_play_checkpoint(play);
    OK(nd_play_restore(play, start));
    play_ticks(play, lift, car, 40, -0.7);
    OK(nd_play_restore(play, first_branch));

    FAILS(nd_play_call(play, "state.ball.velocity = { 0, 3, 0 }; error 'half done'", NULL, 0, NULL),
          "half done");
    if (has_loader) {
        files.scoring = "return { points = function() return 2 end }";
        OK(nd_play_reload_if_saved(play, NULL) &&
           nd_play_set_state(play, "fault", STRING("error")));
        FAILS(nd_play_step(play, 1), "broken");
        OK(nd_play_set_state(play, "fault", NULL));
    }
    OK(nd_play_set_tunable(play, "bonus", NUMBER(3)));
    play_ticks(play, lift, car, 30, 0.1);
    OK(nd_play_call(play, "state.ball.velocity = { 0, state.score / 100, 0 }", NULL, 0, NULL));
    OK(nd_play_remove_body(play, lift) && nd_play_step(play, 30));
    uint64_t end = nd_play_checkpoint(play);
    OK(nd_play_step(play, 10) && nd_play_restore(play, end) && nd_play_record(play, NULL));
    return play;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        return 2;
    }
    nd_play *play;
    if (strcmp(argv[1], "disk") == 0 || strcmp(argv[1], "loader") == 0) {
        play = record_project(strcmp(argv[1], "loader") == 0, argv[2]);
    } else {
        play = open_play((nd_play_def){.report_events = true}, argv[1]);
        OK(nd_play_step(play, (uint32_t)strtoul(argv[2], NULL, 10)));
    }
    printf("%016llx\n", (unsigned long long)nd_play_hash(play));
    nd_play_destroy(play);
    return 0;
}
