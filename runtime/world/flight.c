// The public API of flight.
#include "checks.h"
