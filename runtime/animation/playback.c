// Plays, loops and cross-fades clips, and blends them by ground speed.
#include "playback.h"

#include "maths.h"

#include <string.h>

// A blend follows a new ground speed with a first-order lag. It has this many time constants in
// its `fade`, and so gets 95% of the way in that time.
#define LAGS_PER_FADE 3

static bool is_blend(const nd_motion *motion) {
    return motion->point_count > 1;
}

// Whether a point's clip follows the shared phase, and not its own time.
static bool uses_phase(const nd_motion *motion, uint32_t point) {
    return is_blend(motion) && motion->points[point].ground_speed > 0;
}

static double duration_of(const nd_motion *motion, const nd_model *model, uint32_t point) {
    return model->clips[motion->points[point].clip].duration;
}

// Returns the first of the two points of a blend that a ground speed lies between, and sets
// `*fraction` to the weight of the second.
static uint32_t find_points(const nd_motion *motion, float ground_speed, float *fraction) {
    const nd_blend_point *points = motion->points;
    uint32_t i = 0;
    while (i + 2 < motion->point_count && ground_speed >= points[i + 1].ground_speed) {
        i++;
    }
    float range = points[i + 1].ground_speed - points[i].ground_speed;
    *fraction = nd_clamp((ground_speed - points[i].ground_speed) / range, 0, 1);
    return i;
}

// Returns the cycles per second at which a blend's feet do not slide. A clip covers a stride of its
// ground speed times its duration, and a blend of two clips has the same blend of their strides.
static double cycle_rate(const nd_motion *motion, const nd_model *model) {
    if (!is_blend(motion)) {
        return 0;
    }
    float fraction;
    uint32_t i = find_points(motion, motion->ground_speed, &fraction);
    double slow = motion->points[i].ground_speed * duration_of(motion, model, i),
           fast = motion->points[i + 1].ground_speed * duration_of(motion, model, i + 1);
    double stride = slow * (1 - fraction) + fast * fraction;
    return stride > 0 ? motion->speed * (motion->ground_speed / stride) : 0;
}

// Brings a time into the range from 0 to `length`, by wrapping or by clamping.
static double wrap_time(double time, double length, bool loop) {
    if (loop && length > 0) {
        time -= floor(time / length) * length;
    }
    return time < 0 ? 0 : time > length ? length : time;
}

// Returns a motion as it is at a time. A script that runs after the physics changes a motion at the
// end of the tick, so a frame's time can be up to a tick before `change_time`.
static nd_playing advance(const nd_playing *playing, const nd_model *model, double time) {
    nd_playing result = *playing;
    const nd_motion *motion = &playing->motion;
    double elapsed =
        (time > playing->fade_start ? time : playing->fade_start) - playing->change_time;
    if (motion->point_count > 0) {
        result.clip_time = wrap_time(playing->clip_time + motion->speed * elapsed,
                                     duration_of(motion, model, 0), motion->loop);
        result.phase =
            wrap_time(playing->phase + cycle_rate(motion, model) * elapsed, 1, motion->loop);
    }
    double lag = playing->blend_speed - motion->ground_speed;
    if (lag != 0) {
        lag *= motion->fade > 0 ? nd_exp(-LAGS_PER_FADE * fmax(elapsed, 0) / motion->fade) : 0;
        result.blend_speed = motion->ground_speed + (float)lag;
    }
    result.change_time = time;
    return result;
}

static float fade_weight(const nd_playing *playing, double time) {
    return playing->fade > 0 ? nd_clamp((float)((time - playing->fade_start) / playing->fade), 0, 1)
                             : 1;
}

// Returns the index of the newest motion that has wholly faded in, or -1 if none has.
static int find_base(const nd_playback *playback, double time) {
    int base = (int)playback->count - 1;
    while (base >= 0 && fade_weight(&playback->stack[base], time) < 1) {
        base--;
    }
    return base;
}

static bool has_same_clips(const nd_motion *a, const nd_motion *b) {
    bool same = a->point_count == b->point_count;
    for (uint32_t i = 0; same && i < a->point_count; i++) {
        same = a->points[i].clip == b->points[i].clip;
    }
    return same;
}

bool nd_is_playing(const nd_playback *playback, const nd_motion *motion) {
    if (playback->count == 0) {
        return motion->point_count == 0;
    }
    const nd_motion *newest = &playback->stack[playback->count - 1].motion;
    bool same = has_same_clips(newest, motion) && newest->speed == motion->speed &&
                newest->ground_speed == motion->ground_speed && newest->loop == motion->loop &&
                newest->is_fallback == motion->is_fallback;
    for (uint32_t i = 0; same && i < motion->point_count; i++) {
        same = newest->points[i].ground_speed == motion->points[i].ground_speed;
    }
    return same;
}

static void remove_motions(nd_playback *playback, uint32_t first, uint32_t count) {
    playback->count -= count;
    memmove(playback->stack + first, playback->stack + first + count,
            (playback->count - first) * sizeof *playback->stack);
}

// Forgets the motions that no longer show. If that leaves no room for another, the one that shows
// least goes too.
static void make_room(nd_playback *playback, double now) {
    int base = find_base(playback, now);
    remove_motions(playback, 0, base > 0 ? (uint32_t)base : 0);
    if (playback->count < ND_MAX_FADES) {
        return;
    }
    uint32_t faintest = 0;
    float uncovered = 1, least = 1;
    for (uint32_t i = ND_MAX_FADES; i-- > 0;) {
        float weight = fade_weight(&playback->stack[i], now);
        faintest = weight * uncovered < least ? i : faintest;
        least = nd_min(least, weight * uncovered);
        uncovered *= 1 - weight;
    }
    remove_motions(playback, faintest, 1);
    // The oldest motion must still cover the rest pose, if one did before.
    playback->stack[0].fade = base >= 0 ? 0 : playback->stack[0].fade;
}

void nd_play_motion(nd_playback *playback, const nd_model *model, const nd_motion *motion,
                    double now) {
    nd_playing *newest = playback->count > 0 ? &playback->stack[playback->count - 1] : NULL;
    if (newest && has_same_clips(&newest->motion, motion)) {
        *newest = advance(newest, model, now);
        newest->motion = *motion;
        return;
    }
    make_room(playback, now);
    // A model starts in its first fallback, and not in a fade from the rest pose.
    float fade = motion->is_fallback && !newest ? 0 : motion->fade;
    bool from_end = motion->speed < 0 && !motion->loop && motion->point_count > 0;
    playback->stack[playback->count++] = (nd_playing){
        .motion = *motion,
        .fade_start = now,
        .fade = fade,
        .change_time = now,
        .clip_time = from_end ? duration_of(motion, model, 0) : 0,
        .phase = from_end,
        .blend_speed = motion->ground_speed,
    };
}

// Returns the point whose clip is nearest to the motion's ground speed.
static uint32_t nearest_point(const nd_motion *motion) {
    float fraction = 0;
    uint32_t point = is_blend(motion) ? find_points(motion, motion->ground_speed, &fraction) : 0;
    return point + (fraction > 0.5f);
}

void nd_seek_motion(nd_playback *playback, const nd_model *model, double clip_time, double now) {
    nd_playing *newest = playback->count > 0 ? &playback->stack[playback->count - 1] : NULL;
    if (newest && newest->motion.point_count > 0) {
        double duration = duration_of(&newest->motion, model, nearest_point(&newest->motion));
        *newest = advance(newest, model, now);
        newest->clip_time = clip_time;
        newest->phase = duration > 0 ? clip_time / duration : 0;
    }
}

// Returns the time within one of the clips of a motion that `advance` has returned.
static double time_in_clip(const nd_playing *playing, const nd_model *model, uint32_t point) {
    return uses_phase(&playing->motion, point)
               ? playing->phase * duration_of(&playing->motion, model, point)
               : playing->clip_time;
}

nd_playback_status nd_describe_playback(const nd_playback *playback, const nd_model *model,
                                        double now) {
    if (playback->count == 0 || playback->stack[playback->count - 1].motion.point_count == 0) {
        return (nd_playback_status){.clip = ND_MODEL_NONE};
    }
    nd_playing playing = advance(&playback->stack[playback->count - 1], model, now);
    const nd_motion *motion = &playing.motion;
    uint32_t point = nearest_point(motion);
    double time = time_in_clip(&playing, model, point);
    // A clip's times are floats, so its end is reached once the time rounds to it.
    bool at_end = motion->speed < 0 ? time <= 0 : (float)time >= duration_of(motion, model, point);
    return (nd_playback_status){motion->points[point].clip, time, at_end && !motion->loop};
}

bool nd_fallback_must_wait(const nd_playback *playback, const nd_model *model, double now) {
    if (playback->count == 0 || playback->stack[playback->count - 1].motion.is_fallback) {
        return false;
    }
    nd_playback_status status = nd_describe_playback(playback, model, now);
    return status.clip != ND_MODEL_NONE && !status.finished;
}

static void sample_point(const nd_playing *playing, const nd_model *model, uint32_t point,
                         nd_local_pose pose) {
    nd_sample_clip(model, playing->motion.points[point].clip,
                   (float)time_in_clip(playing, model, point), pose);
}

static void sample_motion(const nd_playing *started, const nd_model *model, double time,
                          nd_local_pose pose, nd_local_pose scratch) {
    if (started->motion.point_count == 0) {
        nd_sample_clip(model, ND_MODEL_NONE, 0, pose);
        return;
    }
    nd_playing playing = advance(started, model, time);
    float fraction = 0;
    uint32_t point = is_blend(&playing.motion)
                         ? find_points(&playing.motion, playing.blend_speed, &fraction)
                         : 0;
    sample_point(&playing, model, fraction == 1 ? point + 1 : point, pose);
    if (fraction > 0 && fraction < 1) {
        sample_point(&playing, model, point + 1, scratch);
        nd_blend_poses(model, pose, scratch, fraction);
    }
}

nd_local_pose nd_sample_playback(const nd_playback *playback, const nd_model *model, double time,
                                 void *memory) {
    nd_local_pose pose = nd_local_pose_in(model, memory, 0),
                  fading = nd_local_pose_in(model, memory, 1),
                  scratch = nd_local_pose_in(model, memory, 2);
    int base = find_base(playback, time);
    if (base < 0) {
        nd_sample_clip(model, ND_MODEL_NONE, 0, pose);
    } else {
        sample_motion(&playback->stack[base], model, time, pose, scratch);
    }
    for (int i = base + 1; i < (int)playback->count; i++) {
        sample_motion(&playback->stack[i], model, time, fading, scratch);
        nd_blend_poses(model, pose, fading, fade_weight(&playback->stack[i], time));
    }
    return pose;
}
