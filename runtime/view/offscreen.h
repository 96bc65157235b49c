// An OpenGL 3.3 context that needs no display, through EGL.
#ifndef ND_OFFSCREEN_H
#define ND_OFFSCREEN_H

#include "nadir/error.h"

typedef struct nd_offscreen nd_offscreen;

// Creates a context, makes it current, and loads OpenGL's functions. Returns NULL on failure.
nd_offscreen *nd_offscreen_open(nd_error *error);
void nd_offscreen_close(nd_offscreen *offscreen);

#endif
