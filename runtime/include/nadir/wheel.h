// The API of wheel.
#ifndef NADIR_WHEEL_H
#define NADIR_WHEEL_H

#include "nadir/body.h"

#endif
