// The API of drivetrain.
#ifndef NADIR_DRIVETRAIN_H
#define NADIR_DRIVETRAIN_H

#include "nadir/body.h"

#endif
