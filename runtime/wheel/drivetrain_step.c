// The engine turns with the mean of its wheels, and has no inertia of its own.
#include "drivetrain_step.h"

#define RPM_PER_RADIAN (60 / (2 * (float)ND_PI))

// The peak torque of an engine that is given none, in N m for each kilogram of the hull and each
// metre of wheel radius. With the default gears, that is 0.75 g in first.
#define DEFAULT_TORQUE 0.57f

// An automatic gearbox changes up above the first of these fractions of `max_rpm`. It changes down
// when the lower gear would be below the second.
#define SHIFT_UP 0.92f
#define SHIFT_DOWN 0.75f

// Sums over the wheels that one drivetrain turns.
typedef struct driven_wheels {
    float count, inertia, radius, spin;
    float grounded;  // The number that bear a load.
    float road_spin; // The spin at which those would roll without slip.
} driven_wheels;

static driven_wheels sum_wheels(const nd_hull *hull, uint32_t drivetrain) {
    driven_wheels sum = {0};
    for (uint32_t i = 0; i < hull->count; i++) {
        const nd_wheel_record *wheel = hull->contacts[i].wheel;
        if (wheel->drivetrain == drivetrain) {
            sum.count++;
            sum.inertia += hull->contacts[i].inertia;
            sum.radius += wheel->settings.radius;
            sum.spin += wheel->tyre.spin;
            if (wheel->last_load > 0) {
                sum.grounded++;
                sum.road_spin += wheel->tyre.speed[0] / wheel->settings.radius;
            }
        }
    }
    return sum;
}

// Returns the engine's turns for each turn of the wheels. It is negative in reverse.
static float ratio_of(const nd_drivetrain_settings *settings, int gear) {
    return settings->final_drive * (gear > 0   ? settings->gears.values[gear - 1]
                                    : gear < 0 ? -settings->reverse_gear
                                               : 0);
}

// Goes by the speed of the road and not of the wheels, so that wheelspin or a jump changes nothing.
static void choose_gear(nd_drivetrain_record *drivetrain, const driven_wheels *wheels) {
    nd_drivetrain_settings *settings = &drivetrain->settings;
    if (settings->throttle < 0 || (settings->throttle > 0 && settings->gear < 1)) {
        settings->gear = settings->throttle < 0 ? -1 : 1;
        drivetrain->shift_left = 0;
    }
    int gear = settings->gear;
    if (gear < 1 || wheels->grounded == 0) {
        return;
    }
    float speed = wheels->road_spin * RPM_PER_RADIAN / (wheels->grounded * settings->max_rpm);
    // Wheels that slip at the limiter are a little faster than the road, which they cannot outrun.
    float up =
        drivetrain->rpm >= 0.99f * settings->max_rpm ? (SHIFT_UP + SHIFT_DOWN) / 2 : SHIFT_UP;
    if (gear < (int)settings->gears.count && speed * ratio_of(settings, gear) > up) {
        settings->gear++;
    } else if (gear > 1 && speed * ratio_of(settings, gear - 1) < SHIFT_DOWN) {
        settings->gear--;
    }
    drivetrain->shift_left = settings->gear != gear ? settings->shift_time : drivetrain->shift_left;
}

// Returns the fraction of the peak torque that the engine has at a fraction of `max_rpm`.
static float read_curve(const nd_drivetrain_list *curve, float speed) {
    float position = nd_min(speed, 1) * (float)(curve->count - 1);
    uint32_t below = (uint32_t)position, above = below + (below + 1 < curve->count);
    return curve->values[below] +
           (curve->values[above] - curve->values[below]) * (position - (float)below);
}

// Sets the drivetrain's `torque`, `rpm` and `max_transfer`.
static void run_engine(nd_drivetrain_record *drivetrain, const driven_wheels *wheels,
                       float inverse_mass, float substep) {
    const nd_drivetrain_settings *settings = &drivetrain->settings;
    float ratio = ratio_of(settings, settings->gear), throttle = fabsf(settings->throttle),
          spin = wheels->spin / wheels->count, gain = spin - drivetrain->spin;
    float idle = nd_min(settings->idle_rpm, settings->max_rpm), rpm = spin * ratio * RPM_PER_RADIAN;
    drivetrain->rpm = ratio != 0 ? nd_max(rpm, idle) : idle + throttle * (settings->max_rpm - idle);
    drivetrain->spin = spin;
    if (ratio == 0 || drivetrain->shift_left > 0) {
        drivetrain->shift_left = nd_max(drivetrain->shift_left - substep, 0);
        drivetrain->torque = drivetrain->max_transfer = 0;
        return;
    }
    // From here on, torques and spins are positive in the direction that the gear drives.
    float sign = ratio > 0 ? 1 : -1, per_spin = wheels->inertia / substep,
          peak = nd_min(settings->max_torque > 0 ? settings->max_torque * inverse_mass
                                                 : DEFAULT_TORQUE * wheels->radius / wheels->count,
                        ND_MAX_SPECIFIC_TORQUE) *
                 fabsf(ratio),
          speed = drivetrain->rpm / settings->max_rpm,
          drive = peak * throttle * read_curve(&settings->curve, speed),
          drag = peak * (1 - throttle) * settings->engine_braking *
                 nd_min((drivetrain->rpm - idle) / nd_max(settings->max_rpm - idle, 1), 1);
    // The limiter allows the torque that the road took in the last substep, and as much more as
    // brings the wheels to the top speed.
    float top_spin = settings->max_rpm / (RPM_PER_RADIAN * fabsf(ratio)),
          allowed = sign * drivetrain->torque + per_spin * (top_spin - sign * (spin + gain));
    drivetrain->torque =
        sign * (nd_clamp(allowed, 0, drive) - nd_min(drag, per_spin * fabsf(spin) / 2));
    drivetrain->max_transfer = settings->locking * drive / wheels->count;
}

void nd_run_engines(const nd_wheel_store *store, const nd_hull *hull, float inverse_mass,
                    float substep) {
    for (uint32_t index = nd_first_component(&store->drivetrains, hull->body); index != ND_NONE;
         index = nd_drivetrain_at(store, index)->header.next) {
        nd_drivetrain_record *drivetrain = nd_drivetrain_at(store, index);
        driven_wheels wheels = sum_wheels(hull, index);
        if (wheels.count == 0) {
            drivetrain->torque = 0;
            continue;
        }
        if (drivetrain->settings.automatic) {
            choose_gear(drivetrain, &wheels);
        }
        run_engine(drivetrain, &wheels, inverse_mass, substep);
        float each = drivetrain->torque / wheels.count;
        for (uint32_t i = 0; i < hull->count; i++) {
            hull->contacts[i].torque += hull->contacts[i].wheel->drivetrain == index ? each : 0;
        }
    }
}

// `max_transfer` is the most torque that can move to a wheel or from it.
static void solve_differential(const nd_hull *hull, uint32_t drivetrain, float max_transfer,
                               float substep) {
    float inertia = 0, momentum = 0, largest = 0, wanted[ND_MAX_BODY_WHEELS];
    // The last transfers are taken back, so that rounding cannot make their sum drift from zero.
    for (uint32_t i = 0; i < hull->count; i++) {
        const nd_wheel_contact *contact = &hull->contacts[i];
        if (contact->wheel->drivetrain == drivetrain) {
            inertia += contact->inertia;
            momentum +=
                contact->inertia * contact->wheel->tyre.spin - contact->wheel->transfer * substep;
        }
    }
    for (uint32_t i = 0; i < hull->count; i++) {
        const nd_wheel_contact *contact = &hull->contacts[i];
        const nd_wheel_record *wheel = contact->wheel;
        wanted[i] = wheel->drivetrain != drivetrain
                        ? 0
                        : wheel->transfer +
                              contact->inertia * (momentum / inertia - wheel->tyre.spin) / substep;
        largest = nd_max(largest, fabsf(wanted[i]));
    }
    float scale = largest > max_transfer ? max_transfer / largest : 1;
    for (uint32_t i = 0; i < hull->count; i++) {
        const nd_wheel_contact *contact = &hull->contacts[i];
        nd_wheel_record *wheel = contact->wheel;
        if (wheel->drivetrain == drivetrain) {
            wheel->tyre.spin += (wanted[i] * scale - wheel->transfer) * substep / contact->inertia;
            wheel->transfer = wanted[i] * scale;
        }
    }
}

void nd_solve_differentials(const nd_wheel_store *store, const nd_hull *hull, float substep) {
    for (uint32_t index = nd_first_component(&store->drivetrains, hull->body); index != ND_NONE;
         index = nd_drivetrain_at(store, index)->header.next) {
        const nd_drivetrain_record *drivetrain = nd_drivetrain_at(store, index);
        nd_differential kind = drivetrain->settings.differential;
        if (kind != ND_DIFFERENTIAL_OPEN) {
            solve_differential(hull, index,
                               kind == ND_DIFFERENTIAL_LOCKED ? FLT_MAX : drivetrain->max_transfer,
                               substep);
        }
    }
}
