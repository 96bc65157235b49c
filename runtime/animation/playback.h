// Which clips a model is playing, and since when.
//
// A playback changes only when a script asks for something else. Its pose is a function of the
// time, so no tick has to advance it, and it can be drawn at any instant between two ticks. All
// times are in seconds of the world's simulated time.
#ifndef ND_PLAYBACK_H
#define ND_PLAYBACK_H

#include "local_pose.h"

#define ND_MAX_BLEND_CLIPS 8 // The most clips in a blend by speed.
#define ND_MAX_FADES 4       // The most clips or blends that show at once, as they cross-fade.

// A clip, with the ground speed in m/s at which its feet do not slide.
typedef struct nd_blend_point {
    uint32_t clip;
    float ground_speed;
} nd_blend_point;

// What a script asks to play.
typedef struct nd_motion {
    // No points give the rest pose, and one plays a clip at its own pace. More are a blend by
    // speed, and their ground speeds must increase.
    nd_blend_point points[ND_MAX_BLEND_CLIPS];
    uint32_t point_count;
    float speed;        // Multiplies the pace. A negative one plays backward.
    float ground_speed; // For a blend, in m/s.
    float fade;         // How long the motion takes to fade in, or to follow a new ground speed.
    bool loop;
    bool is_fallback; // Whether it waits for any other motion to finish, or to be stopped.
} nd_motion;

// A motion that has been started.
typedef struct nd_playing {
    nd_motion motion;
    double fade_start;
    float fade;
    // The next three are as they were at `change_time`, when the motion was last changed.
    double change_time;
    double clip_time;  // The time within a single clip, or within the standing clip of a blend.
    double phase;      // The cycles that a blend's moving clips have made. They share it.
    float blend_speed; // The ground speed that picks the clips. It lags behind the real one.
} nd_playing;

// All zeros is a playback that shows the rest pose.
typedef struct nd_playback {
    nd_playing stack[ND_MAX_FADES]; // Oldest first. Each fades in over all those before it.
    uint32_t count;
} nd_playback;

// Where the newest motion has got to.
typedef struct nd_playback_status {
    uint32_t clip; // For a blend, the clip that is nearest in speed. ND_MODEL_NONE at rest.
    double time;   // Within that clip.
    bool finished; // Whether the clip does not loop, and has reached its end.
} nd_playback_status;

// Starts a motion. If its clips are those of the newest one, that carries on with the new settings.
void nd_play_motion(nd_playback *playback, const nd_model *model, const nd_motion *motion,
                    double now);

// Moves the newest motion to a time within its clip.
void nd_seek_motion(nd_playback *playback, const nd_model *model, double clip_time, double now);

// Whether nd_play_motion would change nothing.
bool nd_is_playing(const nd_playback *playback, const nd_motion *motion);

// Whether a fallback must wait, since the newest motion is not one and has not finished.
bool nd_fallback_must_wait(const nd_playback *playback, const nd_model *model, double now);

nd_playback_status nd_describe_playback(const nd_playback *playback, const nd_model *model,
                                        double now);

// Evaluates the pose at a time. `memory` holds ND_PLAYBACK_POSES poses, and the result is in it.
#define ND_PLAYBACK_POSES 3
nd_local_pose nd_sample_playback(const nd_playback *playback, const nd_model *model, double time,
                                 void *memory);

#endif
