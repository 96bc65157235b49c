// Resamples each voice, adds them up, and limits the sum.
#include "mixer.h"

#include "array.h"
#include "thread.h"

#include <math.h>

// A voice that is fading out keeps its slot, so there are more slots than voices.
#define SLOT_COUNT (2 * ND_MAX_VOICES)

// The fade at the first and the last sample of a sound. It is short, to keep an impact sharp.
#define EDGE_FADE_SECONDS 0.002
// The fade of a voice that starts or stops in the middle of its sound.
#define CUT_FADE_SECONDS 0.015
// The time constant with which gains and speeds follow a change. It is most of a 60 Hz tick, so a
// value that changes in every tick is heard as a glide and not as steps.
#define GLIDE_SECONDS 0.01
// The time constant with which the limiter lets the level rise again. It is longer than the period
// of the lowest tone, so that the limiter does not distort one.
#define LIMITER_RELEASE_SECONDS 0.2
// A gain this near its target takes that value, which keeps it from becoming a slow subnormal.
#define GAIN_TOLERANCE 1e-9f

typedef struct voice_slot {
    nd_voice wanted; // The slot is free if this has no samples.
    bool is_listed;  // If not, the voice is fading out.
    bool is_over;    // Whether the voice has faded out, or played to its end.
    double position; // In frames of the sound.
    float gains[2], speed;
    float fade; // From 0 for silence to 1.
    double fade_in_seconds;
} voice_slot;

struct nd_mixer {
    nd_mutex mutex; // Guards the rest.
    float peak;     // The limiter's recent peak, or 1 if that is more. The sum is divided by it.
    voice_slot slots[SLOT_COUNT];
};

nd_mixer *nd_mixer_create(void) {
    nd_mixer *mixer = nd_allocate(sizeof *mixer);
    if (mixer) {
        *mixer = (nd_mixer){.peak = 1};
        nd_mutex_init(&mixer->mutex);
    }
    return mixer;
}

void nd_mixer_destroy(nd_mixer *mixer) {
    if (mixer) {
        for (int i = 0; i < SLOT_COUNT; i++) {
            nd_samples_release(mixer->slots[i].wanted.samples);
        }
        nd_mutex_destroy(&mixer->mutex);
        nd_deallocate(mixer);
    }
}

// Gives a voice a free slot. If there is none, the next list has the voice again.
static void start_voice(nd_mixer *mixer, const nd_voice *voice) {
    nd_sound_format format = voice->samples->format;
    double position = voice->offset * format.rate;
    for (int i = 0; i < SLOT_COUNT; i++) {
        if (!mixer->slots[i].wanted.samples) {
            voice->samples->references++;
            mixer->slots[i] = (voice_slot){
                .wanted = *voice,
                .is_listed = true,
                .position = voice->loop ? fmod(position, format.frames) : position,
                .gains = {voice->gains[0], voice->gains[1]},
                .speed = voice->speed,
                .fade_in_seconds = position > 0 ? CUT_FADE_SECONDS : EDGE_FADE_SECONDS,
            };
            return;
        }
    }
}

// Gives a slot the new settings of its voice, and returns that voice's index, or else `count`.
static uint32_t update_slot(voice_slot *slot, const nd_voice *voices, uint32_t count) {
    uint32_t index = 0;
    while (index < count && voices[index].id != slot->wanted.id) {
        index++;
    }
    slot->is_listed = index < count;
    if (slot->is_listed) {
        slot->wanted.as_mono = voices[index].as_mono;
        slot->wanted.speed = voices[index].speed;
        memcpy(slot->wanted.gains, voices[index].gains, sizeof slot->wanted.gains);
    }
    return index;
}

void nd_mixer_set_voices(nd_mixer *mixer, const nd_voice *voices, uint32_t count) {
    bool has_slot[ND_MAX_VOICES + 1] = {0};
    nd_mutex_lock(&mixer->mutex);
    for (voice_slot *slot = mixer->slots; slot < mixer->slots + (size_t)SLOT_COUNT; slot++) {
        if (slot->wanted.samples) {
            has_slot[update_slot(slot, voices, count)] = true;
        }
        if (!slot->is_listed && (slot->is_over || slot->fade == 0)) {
            nd_samples_release(slot->wanted.samples);
            slot->wanted.samples = NULL;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!has_slot[i]) {
            start_voice(mixer, &voices[i]);
        }
    }
    nd_mutex_unlock(&mixer->mutex);
}

// Returns one sample. Beyond its ends, a loop repeats and any other sound is silent.
static float sample_at(const nd_voice *voice, int64_t frame, uint32_t channel) {
    nd_sound_format format = voice->samples->format;
    if (frame < 0 || frame >= format.frames) {
        if (!voice->loop) {
            return 0;
        }
        frame = (frame + format.frames) % format.frames;
    }
    return (float)voice->samples->values[frame * format.channels + channel] / -INT16_MIN;
}

// Returns one channel between two frames, by a Catmull-Rom spline through the nearest four.
static float interpolate(const nd_voice *voice, double position, uint32_t channel) {
    int64_t frame = (int64_t)position;
    float t = (float)(position - (double)frame);
    float a = sample_at(voice, frame - 1, channel), b = sample_at(voice, frame, channel),
          c = sample_at(voice, frame + 1, channel), d = sample_at(voice, frame + 2, channel);
    return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

static float glide(float value, float target, float fraction) {
    return fabsf(target - value) < GAIN_TOLERANCE ? target : value + (target - value) * fraction;
}

static void add_voice(voice_slot *slot, double rate, float *output, size_t frames) {
    const nd_voice *voice = &slot->wanted;
    nd_sound_format format = voice->samples->format;
    float glide_fraction = (float)(1 / (GLIDE_SECONDS * rate));
    float fade_step =
        (float)((slot->is_listed ? 1 / slot->fade_in_seconds : -1 / CUT_FADE_SECONDS) / rate);
    for (size_t i = 0; i < frames; i++) {
        slot->fade = fminf(slot->fade + fade_step, 1);
        if (slot->fade <= 0 || slot->position >= format.frames) {
            slot->is_over = true;
            return;
        }
        float left = interpolate(voice, slot->position, 0);
        float right = format.channels == 2 ? interpolate(voice, slot->position, 1) : left;
        if (voice->as_mono) {
            left = right = (left + right) / 2;
        }

        slot->speed = glide(slot->speed, voice->speed, glide_fraction);
        slot->gains[0] = glide(slot->gains[0], voice->gains[0], glide_fraction);
        slot->gains[1] = glide(slot->gains[1], voice->gains[1], glide_fraction);
        double frames_per_second = (double)slot->speed * format.rate;
        double frames_left = format.frames - slot->position;
        double edge_frames = EDGE_FADE_SECONDS * frames_per_second;
        bool is_ending = !voice->loop && frames_left < edge_frames;
        float fade = is_ending ? slot->fade * (float)(frames_left / edge_frames) : slot->fade;
        output[2 * i] += left * slot->gains[0] * fade;
        output[2 * i + 1] += right * slot->gains[1] * fade;

        slot->position += frames_per_second / rate;
        if (voice->loop && slot->position >= format.frames) {
            slot->position = fmod(slot->position, format.frames);
        }
    }
}

// Turns the whole mix down while it would pass full scale, since clipping it would crackle.
static void limit(nd_mixer *mixer, double rate, float *output, size_t frames) {
    float decay = (float)(1 - 1 / (LIMITER_RELEASE_SECONDS * rate));
    for (float *frame = output; frame < output + 2 * frames; frame += 2) {
        float loudest = fmaxf(fabsf(frame[0]), fabsf(frame[1]));
        mixer->peak = fmaxf(fmaxf(mixer->peak * decay, loudest), 1);
        frame[0] /= mixer->peak;
        frame[1] /= mixer->peak;
    }
}

void nd_mixer_render(nd_mixer *mixer, double rate, float *output, size_t frames) {
    memset(output, 0, 2 * frames * sizeof *output);
    nd_mutex_lock(&mixer->mutex);
    for (int i = 0; i < SLOT_COUNT; i++) {
        if (mixer->slots[i].wanted.samples && !mixer->slots[i].is_over) {
            add_voice(&mixer->slots[i], rate, output, frames);
        }
    }
    limit(mixer, rate, output, frames);
    nd_mutex_unlock(&mixer->mutex);
}
