// Defines the type of a sound file, and `world:sound`. scripts/nadir/sound/ does the rest.
#include "sound/sound.h"

#include "arguments.h"
#include "callbacks.h"
#include "functions.h"
#include "lua_memory.h"
#include "registration.h"

// A sound's userdata. Its one user value is the file's contents, as a string.
typedef struct script_sound {
    nd_sound_format format; // The file's.
    nd_samples *samples;    // NULL until the sound is needed for mixing.
} script_sound;

// The tags of the properties.
enum {
    DURATION,
    CHANNELS,
    SAMPLE_RATE
};

nd_samples *script_check_samples(lua_State *L, int index) {
    script_sound *sound = script_check_object(L, index, SCRIPT_SOUND, "the sound");
    if (!sound->samples) {
        size_t size;
        nd_error error;
        lua_getiuservalue(L, index, 1);
        const char *file = lua_tolstring(L, -1, &size);
        sound->samples = nd_sound_decode(file, size, &error);
        lua_pop(L, 1);
        script_check_ok(L, sound->samples != NULL, &error);
        nd_sound_format format = sound->samples->format;
        script_report_memory(L, sizeof(int16_t) * format.frames * format.channels);
    }
    return sound->samples;
}

// Takes a file's contents, and returns a sound, or nil and the reason that there is none.
static int open_sound(lua_State *L) {
    size_t size;
    const char *file = luaL_checklstring(L, 1, &size);
    nd_sound_format format;
    nd_error error;
    if (!nd_sound_read_format(file, size, &format, &error)) {
        lua_pushnil(L);
        lua_pushstring(L, error.message);
        return 2;
    }
    script_sound *sound = script_new_object(L, SCRIPT_SOUND, sizeof *sound, 1);
    *sound = (script_sound){format, NULL};
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    return 1;
}

static int sound_gc(lua_State *L) {
    script_sound *sound = script_check_self(L, SCRIPT_SOUND);
    nd_samples_release(sound->samples);
    sound->samples = NULL;
    return 0;
}

static int sound_tostring(lua_State *L) {
    script_check_self(L, SCRIPT_SOUND);
    lua_pushliteral(L, "sound");
    return 1;
}

static void get_format(lua_State *L, int which) {
    nd_sound_format format = ((script_sound *)script_check_self(L, SCRIPT_SOUND))->format;
    if (which == DURATION) {
        lua_pushnumber(L, (double)format.frames / format.rate);
    } else {
        lua_pushinteger(L, which == CHANNELS ? format.channels : format.rate);
    }
}

// A sound source is a job, as a timer is, so the same callback makes it.
static int world_sound(lua_State *L) {
    script_check_world(L, 1);
    script_require_writable(L);
    script_limit_arguments(L, 3);
    lua_pushliteral(L, "sound");
    lua_insert(L, 1);
    return script_forward_to_callback(L, SCRIPT_CALLBACK_MAKE_JOB);
}

void script_open_sound(lua_State *L) {
    static const script_property properties[] = {
        {"duration", get_format, NULL, DURATION},
        {"channels", get_format, NULL, CHANNELS},
        {"sample_rate", get_format, NULL, SAMPLE_RATE},
        {0},
    };
    static const luaL_Reg metamethods[] = {{"__gc", sound_gc}, {"__tostring", sound_tostring}, {0}};
    script_define_class(L, SCRIPT_SOUND,
                        &(script_class){"sound", NULL, metamethods, .properties = properties});
    script_add_methods(L, SCRIPT_WORLD, (luaL_Reg[]){{"sound", world_sound}, {0}});
    script_set_functions(L, (luaL_Reg[]){{"open_sound", open_sound}, {0}});
}
