// The image type, which nadir.load_image returns and draw:image draws.
#ifndef SCRIPT_HUD_IMAGE_H
#define SCRIPT_HUD_IMAGE_H

#include "context.h"
#include "nadir/hud.h"

// Returns the image at stack position `index`. `name` is what an error message calls the value.
nd_hud_image *script_check_image(lua_State *L, int index, const char *name);

// Defines the type, and sets its constructor in the table on top of the stack.
void script_open_image(lua_State *L);

#endif
