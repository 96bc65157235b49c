// The API of wing.
#ifndef NADIR_WING_H
#define NADIR_WING_H

#include "nadir/body.h"

#endif
