// The API of water.
#ifndef NADIR_WATER_H
#define NADIR_WATER_H

#include "nadir/body.h"

#endif
