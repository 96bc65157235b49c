// The Lua type of a sound file, which `nadir.load_sound` returns.
#ifndef SCRIPT_SOUND_H
#define SCRIPT_SOUND_H

#include "context.h"
#include "sound_file.h"

// Returns the samples of the sound at stack position `index`, which it decodes on first use. The
// sound keeps them. Raises if the value is not a sound, or if memory runs out.
nd_samples *script_check_samples(lua_State *L, int index);

#endif
