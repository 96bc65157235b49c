// The Lua type for a mixer, which plays on the sound device or renders to a string. See
// scripts/types/internal/mixer.lua.
#include "arguments.h"
#include "audio_device.h"
#include "host.h"
#include "object.h"
#include "sound/sound.h"

#include <math.h>

#define MIXER_TYPE (SCRIPT_FIRST_HOST_TYPE + 1) // The first is the view's.

#define BLOCK_FRAMES 256 // How many frames `render` mixes at a time.
// The most that a voice's number can be. Below it, none of the mixer's floats can overflow.
#define MAX_AMOUNT 1e15

typedef struct host_mixer {
    nd_mixer *mixer;         // NULL once it has been closed.
    nd_audio_device *device; // NULL unless it plays on one.
} host_mixer;

static host_mixer *check_open_mixer(lua_State *L) {
    host_mixer *self = script_check_self(L, MIXER_TYPE);
    if (!self->mixer) {
        script_fail(L, "the mixer has been closed");
    }
    return self;
}

static int new_mixer(lua_State *L) {
    host_mixer *self = script_new_object(L, MIXER_TYPE, sizeof *self, 0);
    *self = (host_mixer){nd_mixer_create(), NULL};
    if (!self->mixer) {
        script_fail(L, "not enough memory");
    }
    return 1;
}

static int mixer_close(lua_State *L) {
    host_mixer *self = script_check_self(L, MIXER_TYPE);
    nd_audio_device_close(self->device);
    nd_mixer_destroy(self->mixer);
    *self = (host_mixer){0};
    return 0;
}

static int mixer_open_device(lua_State *L) {
    host_mixer *self = check_open_mixer(L);
    nd_error error;
    self->device = self->device ? self->device : nd_audio_device_open(self->mixer, &error);
    lua_pushstring(L, self->device ? NULL : error.message);
    return 1;
}

static int mixer_prepare(lua_State *L) {
    check_open_mixer(L);
    script_check_samples(L, 2);
    return 0;
}

// Reads a field of the voice at stack position `voice`, and leaves it on the stack.
static double get_amount(lua_State *L, int voice, const char *name) {
    lua_getfield(L, voice, name);
    return fmin(fmax(script_check_number(L, -1, name), 0), MAX_AMOUNT);
}

static bool get_flag(lua_State *L, int voice, const char *name) {
    lua_getfield(L, voice, name);
    return lua_toboolean(L, -1);
}

static int mixer_set_voices(lua_State *L) {
    host_mixer *self = check_open_mixer(L);
    nd_voice voices[ND_MAX_VOICES];
    script_limit_list(L, 2, "the voices", ND_MAX_VOICES);
    uint32_t count = (uint32_t)script_check_list(L, 2, "the voices");
    for (uint32_t i = 0; i < count; i++) {
        const int voice = 3; // Its position on the stack.
        lua_settop(L, voice - 1);
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        lua_getfield(L, voice, "sound");
        voices[i].samples = script_check_samples(L, voice + 1);
        voices[i].id = (int64_t)get_amount(L, voice, "id");
        voices[i].offset = get_amount(L, voice, "offset");
        voices[i].loop = get_flag(L, voice, "loop");
        voices[i].as_mono = get_flag(L, voice, "is_placed");
        voices[i].gains[0] = (float)get_amount(L, voice, "left");
        voices[i].gains[1] = (float)get_amount(L, voice, "right");
        voices[i].speed = (float)get_amount(L, voice, "speed");
    }
    nd_mixer_set_voices(self->mixer, voices, count);
    return 0;
}

static int mixer_render(lua_State *L) {
    host_mixer *self = check_open_mixer(L);
    size_t frames = (size_t)script_check_integer(L, 2, "frames", 0, INT32_MAX);
    lua_Integer rate = script_check_integer(L, 3, "rate", ND_MIN_SOUND_RATE, ND_MAX_SOUND_RATE);
    luaL_Buffer bytes;
    luaL_buffinit(L, &bytes);
    for (size_t done = 0; done < frames; done += BLOCK_FRAMES) {
        size_t count = frames - done < BLOCK_FRAMES ? frames - done : BLOCK_FRAMES;
        float block[2 * BLOCK_FRAMES];
        nd_mixer_render(self->mixer, (double)rate, block, count);
        for (size_t i = 0; i < 2 * count; i++) {
            uint16_t sample = (uint16_t)lrintf(block[i] * INT16_MAX);
            luaL_addlstring(&bytes, (char[]){(char)(sample & 0xff), (char)(sample >> 8)}, 2);
        }
    }
    luaL_pushresult(&bytes);
    return 1;
}

void host_open_mixer(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"open_device", mixer_open_device},
        {"prepare", mixer_prepare},
        {"set_voices", mixer_set_voices},
        {"render", mixer_render},
        {0},
    };
    static const luaL_Reg metamethods[] = {{"__gc", mixer_close}, {"__close", mixer_close}, {0}};
    script_define_class(L, MIXER_TYPE,
                        &(script_class){"mixer", methods, metamethods, .properties = NULL});
    script_set_functions(L, (luaL_Reg[]){{"new_mixer", new_mixer}, {0}});
    lua_pushinteger(L, ND_MAX_VOICES);
    lua_setfield(L, -2, "max_voices");
}
