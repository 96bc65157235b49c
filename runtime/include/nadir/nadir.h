// Includes the whole simulation API. The window and the renderer are separate, in nadir/view.h.
#ifndef NADIR_NADIR_H
#define NADIR_NADIR_H

#include "nadir/body.h"
#include "nadir/character.h"
#include "nadir/drivetrain.h"
#include "nadir/error.h"
#include "nadir/event.h"
#include "nadir/field.h"
#include "nadir/flight.h"
#include "nadir/joint.h"
#include "nadir/pid.h"
#include "nadir/query.h"
#include "nadir/shape.h"
#include "nadir/surface.h"
#include "nadir/thruster.h"
#include "nadir/user_data.h"
#include "nadir/values.h"
#include "nadir/water.h"
#include "nadir/wheel.h"
#include "nadir/wing.h"
#include "nadir/world.h"

#endif
