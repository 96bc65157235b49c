// The API of flight.
#ifndef NADIR_FLIGHT_H
#define NADIR_FLIGHT_H

#include "nadir/body.h"

#endif
