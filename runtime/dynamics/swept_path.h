// The path of a body through a tick, and where that path first hits another body, which may itself
// be moving and turning. Times are fractions of the tick.
#ifndef ND_SWEPT_PATH_H
#define ND_SWEPT_PATH_H

#include "scene.h"

// A body may penetrate by this fraction of its inner radius. Its centre is then still outside, so
// the contact pushes it back the way it came.
#define ND_PENETRATION_FRACTION 0.5f

// The steady motion of a body through the tick, as a frame of reference. All zeros is the world.
typedef struct nd_moving_frame {
    nd_point center; // The centre of mass at the end of the tick.
    nd_vec3 travel;
    nd_vec3 turn; // A rotation vector.
    // If set, the frame makes a screw motion, and its centre follows an arc and not a straight
    // line.
    bool is_screw;
} nd_moving_frame;

// A steady motion relative to a frame, from `start_time` to the end of the tick. The poses are of
// the centre of mass, with the frame placed where it is at the end of the tick.
typedef struct nd_swept_path {
    const nd_rigid_body *body;
    nd_moving_frame frame;
    float start_time;
    nd_pose start, end;
    nd_vec3 turn; // The rotation vector from `start` to `end`, which may exceed half a turn.
} nd_swept_path;

// A body that a path may hit.
typedef struct nd_obstacle {
    const nd_rigid_body *body;
    nd_moving_frame frame;
} nd_obstacle;

// Where a path hits an obstacle, with the obstacle placed where it is at the end of the tick.
typedef struct nd_path_impact {
    float time;
    nd_pose pose;   // The body's last pose that has not sunk in too far.
    nd_vec3 normal; // Points out of the obstacle.
    float recovery; // How far to move the body back out along the normal, in metres.
    nd_vec3 travel; // The rest of the body's motion, if the obstacle had not been in its way.
} nd_path_impact;

// Returns the same motion from start to end, made steadily in another frame.
nd_swept_path nd_path_in(const nd_swept_path *path, const nd_moving_frame *frame);

// Returns a box that holds the body all along its path.
nd_bounds nd_path_bounds(const nd_swept_path *path);

// Whether the path moves the body far enough, relative to a frame, to sink into a surface there.
bool nd_path_moves_in(const nd_swept_path *path, const nd_moving_frame *frame);

// If the path hits the obstacle before `impact->time`, sets `*impact` and returns true.
bool nd_path_hits(const nd_swept_path *path, const nd_obstacle *obstacle, nd_path_impact *impact);

#endif
