// The API of surface.
#ifndef NADIR_SURFACE_H
#define NADIR_SURFACE_H

#include "nadir/body.h"

#endif
