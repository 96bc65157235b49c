// What a host relies on over a long time: rollback stays exact, and plays leak nothing.
#include "support.h"

#include <dirent.h>
#include <malloc.h>

#define RACE_TICKS (5 * 60 * 60)
#define DELAY 8    // Ticks by which the other player's input is late.
#define INTERVAL 8 // Ticks from one checkpoint to the next.
#define KEPT 3     // Checkpoints that are kept: enough to reach back by DELAY from any tick.

// One end of a networked game.
typedef struct peer {
    nd_play *play;
    int own, other; // The players' numbers.
    // Two rings: the checkpoints from before some of the last ticks, and the hashes after them all.
    uint64_t checkpoints[KEPT], hashes[KEPT * INTERVAL];
    int corrections; // Confirmed ticks whose hash was not the predicted one.
} peer;

// Takes a tick. The other player's input is known for the first `known` ticks, and after those is
// predicted to stay the same.
static void take_tick(peer *self, uint64_t tick, uint64_t known) {
    nd_play *play = self->play;
    OK(set_race_input(play, self->own, tick));
    OK(known == 0 || set_race_input(play, self->other, tick < known ? tick : known - 1));
    OK(nd_play_step(play, 1));
    self->hashes[tick % ((uint64_t)KEPT * INTERVAL)] = nd_play_hash(play);
    if ((tick + 1) % INTERVAL == 0) {
        uint64_t *checkpoint = &self->checkpoints[(tick + 1) / INTERVAL % KEPT];
        OK(*checkpoint == 0 || nd_play_drop_checkpoint(play, *checkpoint));
        *checkpoint = nd_play_checkpoint(play);
    }
}

// Receives the other player's input for a tick, and returns the hash after that tick. If the input
// has changed, the prediction was wrong, so the ticks up to `now` are taken again.
static uint64_t confirm(peer *self, uint64_t tick, uint64_t now) {
    nd_play *play = self->play;
    const uint64_t *hash = &self->hashes[tick % ((uint64_t)KEPT * INTERVAL)], predicted = *hash;
    if (tick % RACE_INPUT_TICKS(self->other) == 0) {
        OK(nd_play_restore(play, self->checkpoints[tick / INTERVAL % KEPT]));
        for (uint64_t again = nd_play_describe(play)->tick; again < now; again++) {
            take_tick(self, again, tick + 1);
        }
    }
    self->corrections += *hash != predicted;
    return *hash;
}

static void two_plays_that_roll_back_agree_for_five_minutes_of_race(void **state) {
    (void)state;
    peer peers[2];
    for (int i = 0; i < 2; i++) {
        nd_play *play = open_race((nd_play_def){0});
        peers[i] = (peer){play, 1 + i, 2 - i, .checkpoints = {nd_play_checkpoint(play)}};
    }
    for (uint64_t now = 0; now < RACE_TICKS + DELAY; now++) {
        uint64_t known = now < DELAY ? 0 : now - DELAY + 1;
        if (known > 0 && confirm(&peers[0], known - 1, now) != confirm(&peers[1], known - 1, now)) {
            fail_msg("the two plays differ in tick %d", (int)known - 1);
        }
        take_tick(&peers[0], now, known);
        take_tick(&peers[1], now, known);
    }
    for (int i = 0; i < 2; i++) {
        assert_true(peers[i].corrections > 300); // Of 400 or more changes of input.
        nd_play_destroy(peers[i].play);
    }
}

static int count_entries(const char *path) {
    int count = 0;
    DIR *folder = opendir(path);
    for (; folder && readdir(folder); count++) {
    }
    assert_true(folder && closedir(folder) == 0);
    return count;
}

static void a_thousand_opens_and_closes_leak_nothing(void **state) {
    (void)state;
    counting_heap heap = {0};
    size_t malloc_bytes = 0;
    int files = 0;
    for (int i = 0; i < 1000; i++) {
        if (i == 100) { // By now, the C library's own caches are full.
            malloc_bytes = mallinfo2().uordblks, files = count_entries("/proc/self/fd");
        }
        nd_play *play = create_play(
            (nd_play_def){.allocate = allocate_and_count, .context = &heap, .report_events = true});
        OK(nd_play_record(play, "/dev/null") && nd_play_open(play, i % 50 == 0 ? "race" : PROJECT));
        OK(nd_play_step(play, 2) && nd_play_checkpoint(play) && nd_play_read_frame(play, 0.1, 1));
        nd_play_destroy(play);
        assert_true(heap.bytes == 0 && heap.blocks == 0);
    }
    // malloc's smallest block is 32 bytes, so any leak in each play would come to 28,800.
    assert_true(mallinfo2().uordblks < malloc_bytes + 16384);
    assert_int_equal(count_entries("/proc/self/fd"), files);
    assert_true(count_entries("/proc/self/task") < 10);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_plays_that_roll_back_agree_for_five_minutes_of_race),
        cmocka_unit_test(a_thousand_opens_and_closes_leak_nothing),
    };
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
