// A stand-in for PortAudio. Its one device plays in real time into the file $MOCK_SOUND, as pairs
// of floats at 44.1 kHz. If that variable is not set, there is no device.
#include <portaudio.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define RATE 44100
#define BLOCK_FRAMES 441

static struct {
    PaStreamCallback *fill;
    void *context;
    FILE *file;
    pthread_t thread;
    atomic_bool is_closing;
} output;

static void *play(void *unused) {
    while (!output.is_closing) {
        float block[2 * BLOCK_FRAMES];
        output.fill(NULL, block, BLOCK_FRAMES, NULL, 0, output.context);
        fwrite(block, sizeof block, 1, output.file);
        fflush(output.file);
        nanosleep(&(struct timespec){.tv_nsec = 1000000000L * BLOCK_FRAMES / RATE}, NULL);
    }
    return unused;
}

PaError Pa_Initialize(void) {
    return paNoError;
}

PaError Pa_Terminate(void) {
    return paNoError;
}

const char *Pa_GetErrorText(PaError errorCode) {
    return errorCode == paDeviceUnavailable ? "Device unavailable" : "Unexpected error";
}

PaDeviceIndex Pa_GetDefaultOutputDevice(void) {
    return getenv("MOCK_SOUND") ? 0 : paNoDevice;
}

const PaDeviceInfo *Pa_GetDeviceInfo(PaDeviceIndex device) {
    static const PaDeviceInfo info = {.maxOutputChannels = 2, .defaultSampleRate = RATE};
    return device == 0 ? &info : NULL;
}

PaError Pa_OpenStream(PaStream **stream, const PaStreamParameters *inputParameters,
                      const PaStreamParameters *outputParameters, double sampleRate,
                      unsigned long framesPerBuffer, PaStreamFlags streamFlags,
                      PaStreamCallback *streamCallback, void *userData) {
    (void)framesPerBuffer, (void)streamFlags;
    const char *path = getenv("MOCK_SOUND");
    if (!path || inputParameters || outputParameters->channelCount != 2 ||
        outputParameters->sampleFormat != paFloat32 || sampleRate != RATE) {
        return paInternalError;
    }
    output.fill = streamCallback;
    output.context = userData;
    output.file = fopen(path, "wb");
    *stream = &output;
    return output.file ? paNoError : paDeviceUnavailable;
}

PaError Pa_StartStream(PaStream *stream) {
    return pthread_create(&output.thread, NULL, play, stream) == 0 ? paNoError : paInternalError;
}

PaError Pa_CloseStream(PaStream *stream) {
    (void)stream;
    output.is_closing = true;
    pthread_join(output.thread, NULL);
    return fclose(output.file) == 0 ? paNoError : paInternalError;
}
