// The public API of drivetrain.
#include "checks.h"
