// Checks what nadir/nadir.h declared in 0.1.0, itself and through the headers that it included.
#ifndef RELEASED_NADIR_H
#define RELEASED_NADIR_H

#include "body.h"
#include "character.h"
#include "error.h"
#include "event.h"
#include "field.h"
#include "joint.h"
#include "pid.h"
#include "query.h"
#include "shape.h"
#include "thruster.h"
#include "values.h"
#include "world.h"

#endif
