// The sound device, through PortAudio.
#include "audio_device.h"

#include "array.h"
#include "clock.h"
#include "errors.h"
#include "shared_library.h"

#include <math.h>
#include <portaudio.h>

// The least output latency to ask for, in seconds. With less, a busy machine drops samples.
#define MIN_LATENCY 0.025
// In seconds: time enough for the mixer's voices to fade out.
#define CLOSING_FADE_SECONDS 0.03

#define EACH_FUNCTION(apply)                                                                       \
    apply(Pa_Initialize) apply(Pa_Terminate) apply(Pa_GetDefaultOutputDevice)                      \
        apply(Pa_GetDeviceInfo) apply(Pa_OpenStream) apply(Pa_StartStream) apply(Pa_CloseStream)   \
            apply(Pa_GetErrorText)

ND_FUNCTION_TABLE(portaudio, EACH_FUNCTION)

struct nd_audio_device {
    nd_mixer *mixer;
    PaStream *stream;
    double rate;    // In frames per second.
    double latency; // In seconds.
};

static void ignore_alsa_error(const char *file, int line, const char *function, int code,
                              const char *format, ...) {
    (void)file, (void)line, (void)function, (void)code, (void)format;
}

static void ignore_jack_error(const char *message) {
    (void)message;
}

// PortAudio tries every ALSA device and JACK as it starts, and those libraries print dozens of
// lines about the ones that are missing. If PortAudio links them, this replaces their handlers.
static void silence_back_ends(nd_shared_library *library) {
    nd_load_error error;
    nd_any_function *set = nd_shared_library_find(library, "snd_lib_error_set_handler", &error);
    if (set) {
        ((int (*)(__typeof__(&ignore_alsa_error)))set)(ignore_alsa_error);
    }
    set = nd_shared_library_find(library, "jack_set_error_function", &error);
    if (set) {
        ((void (*)(__typeof__(&ignore_jack_error)))set)(ignore_jack_error);
    }
}

// PortAudio 19.6 fails an assertion, which ends the process, if ALSA's configuration defines no
// devices at all. An empty configuration is a common way to turn sound off.
static bool has_empty_alsa_configuration(nd_shared_library *library) {
    nd_load_error error;
    nd_any_function *load = nd_shared_library_find(library, "snd_config_update_ref", &error),
                    *search = nd_shared_library_find(library, "snd_config_search", &error),
                    *release = nd_shared_library_find(library, "snd_config_unref", &error);
    void *top, *devices;
    if (!load || !search || !release || ((int (*)(void **))load)(&top) < 0) {
        return false;
    }
    bool is_empty = ((int (*)(void *, const char *, void **))search)(top, "pcm", &devices) < 0;
    ((void (*)(void *))release)(top);
    return is_empty;
}

static int fill_buffer(const void *input, void *output, unsigned long frames,
                       const PaStreamCallbackTimeInfo *time, PaStreamCallbackFlags flags,
                       void *context) {
    (void)input, (void)time, (void)flags;
    const nd_audio_device *device = context;
    nd_mixer_render(device->mixer, device->rate, output, frames);
    return paContinue;
}

static bool check_result(PaError result, nd_error *error) {
    return result == paNoError ||
           nd_fail(error, ND_ERROR_PLATFORM, "the sound device cannot be opened: %s",
                   portaudio.Pa_GetErrorText(result));
}

static bool start_stream(nd_audio_device *device, nd_error *error) {
    PaDeviceIndex index = portaudio.Pa_GetDefaultOutputDevice();
    const PaDeviceInfo *info = index == paNoDevice ? NULL : portaudio.Pa_GetDeviceInfo(index);
    if (!info) {
        return nd_fail(error, ND_ERROR_PLATFORM, "there is no sound device");
    }
    device->rate = info->defaultSampleRate;
    device->latency = fmax(info->defaultLowOutputLatency, MIN_LATENCY);
    PaStreamParameters stereo = {index, 2, paFloat32, device->latency, NULL};
    PaError opened =
        portaudio.Pa_OpenStream(&device->stream, NULL, &stereo, device->rate,
                                paFramesPerBufferUnspecified, paNoFlag, fill_buffer, device);
    return check_result(opened, error) &&
           check_result(portaudio.Pa_StartStream(device->stream), error);
}

static bool start_library(nd_error *error) {
    nd_load_error load_error;
    nd_shared_library *library = nd_shared_library_open(ND_PORTAUDIO_LIBRARY, &load_error);
    if (!library || !load_portaudio(ND_PORTAUDIO_LIBRARY, &load_error)) {
        return nd_fail(error, ND_ERROR_PLATFORM, "the sound device needs the PortAudio library: %s",
                       load_error.message);
    }
    silence_back_ends(library);
    if (has_empty_alsa_configuration(library)) {
        return nd_fail(error, ND_ERROR_PLATFORM, "there is no sound device");
    }
    return check_result(portaudio.Pa_Initialize(), error);
}

nd_audio_device *nd_audio_device_open(nd_mixer *mixer, nd_error *error) {
    if (!start_library(error)) {
        return NULL;
    }
    nd_audio_device *device = nd_allocate(sizeof *device);
    if (device) {
        *device = (nd_audio_device){.mixer = mixer};
    }
    if (device ? start_stream(device, error) : nd_out_of_memory(error)) {
        return device;
    }
    portaudio.Pa_Terminate(); // This also closes a stream that was opened and did not start.
    nd_deallocate(device);
    return NULL;
}

void nd_audio_device_close(nd_audio_device *device) {
    if (device) {
        nd_mixer_set_voices(device->mixer, NULL, 0);
        nd_sleep(CLOSING_FADE_SECONDS + device->latency);
        portaudio.Pa_CloseStream(device->stream);
        portaudio.Pa_Terminate();
        nd_deallocate(device);
    }
}
