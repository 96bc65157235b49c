// What the tests of libnadir-play share.
#include "support.h"

nd_play *create_play(nd_play_def def) {
    nd_error error;
    def.size = sizeof def;
    nd_play *play = nd_play_create(&def, &error);
    if (!play) {
        fail_msg("%s", error.message);
    }
    return play;
}

nd_play *open_play(nd_play_def def, const char *level) {
    nd_play *play = create_play(def);
    OK(nd_play_open(play, level));
    return play;
}

double query_number(nd_play *play, const char *code) {
    nd_value value = {0};
    OK(nd_play_query(play, code, NULL, 0, &value));
    assert_true(value.type == ND_VALUE_NUMBER || value.type == ND_VALUE_INTEGER);
    return value.number;
}

const void *load_from_project(void *context, const char *path, size_t *size) {
    static char text[4096];
    const loader_state *state = context;
    if (state && state->scoring && strcmp(path, "parts/scoring.lua") == 0) {
        *size = strlen(state->scoring);
        return state->scoring;
    }
    snprintf(text, sizeof text, PROJECT "/%s", path);
    FILE *file = strchr(path, '.') ? fopen(text, "rb") : NULL;
    if (!file) {
        return NULL;
    }
    *size = fread(text, 1, sizeof text, file);
    fclose(file);
    return text;
}

nd_play *open_race(nd_play_def def) {
    nd_play *play = create_play(def);
    OK(nd_play_set_tunable(play, "players", &(nd_value){ND_VALUE_INTEGER, .integer = 2}));
    OK(nd_play_open(play, "race"));
    return play;
}

bool set_race_input(nd_play *play, int player, uint64_t tick) {
    uint64_t random =
        (tick / RACE_INPUT_TICKS(player) * 2 + (uint64_t)player) * 0x9e3779b97f4a7c15u;
    random = (random ^ random >> 31) * 0xbf58476d1ce4e5b9u >> 32;
    return nd_play_set_action(play, player, "throttle", random % 8 != 0) &&
           nd_play_set_action(play, player, "steer", (double)(random / 8 % 9) / 8 - 0.5) &&
           nd_play_set_action(play, player, "boost", random / 72 % 4 == 0) &&
           nd_play_set_action(play, player, "reset", random / 288 % 40 == 0);
}

void *allocate_and_count(void *context, void *block, size_t old_size, size_t size) {
    // Each block starts with its size, in as much room as keeps the rest aligned.
    typedef union header {
        size_t size;
        max_align_t alignment;
    } header;
    counting_heap *heap = context;
    header *start = block ? (header *)block - 1 : NULL;
    if ((start ? start->size : 0) != old_size || (!block && size == 0)) {
        abort();
    }
    if (size > old_size && heap->countdown > 0 &&
        (heap->countdown == 1 || --heap->countdown == 1)) {
        return NULL;
    }
    heap->bytes += (long)size - (long)old_size;
    heap->blocks += (size > 0) - (block != NULL);
    heap->peak_bytes = heap->bytes > heap->peak_bytes ? heap->bytes : heap->peak_bytes;
    if (size == 0) {
        free(start);
        return NULL;
    }
    header *resized = realloc(start, sizeof *start + size);
    if (!resized) {
        abort();
    }
    resized->size = size;
    return resized + 1;
}
