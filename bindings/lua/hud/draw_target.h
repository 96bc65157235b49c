// What a draw object draws on: an overlay, and the screen or the part of it that shows the overlay.
#ifndef SCRIPT_DRAW_TARGET_H
#define SCRIPT_DRAW_TARGET_H

#include "context.h"
#include "nadir/hud.h"

// The userdata of the draw type. Sizes and positions are in UI units.
typedef struct script_draw {
    nd_overlay *overlay;
    float width, height;
    float pointer_x, pointer_y;
    bool has_pointer;
    bool screen_was_read; // Whether a script has read the size or the pointer.
    int player;           // Whose viewport this is in a split screen, or else 0.
} script_draw;

// Returns the draw object that a method was called on. Raises unless a draw function is running.
script_draw *script_draw_self(lua_State *L);

// Takes the result of an overlay function, which can fail only by running out of memory.
void script_check_overlay_memory(lua_State *L, bool ok);

// Adds the screen's members to the draw type, and its functions to the table on top of the stack.
void script_open_draw_target(lua_State *L);

#endif
