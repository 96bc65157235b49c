# Sound: decoding files, mixing, and the output device. None of it knows the simulation. libsndfile
# and PortAudio are loaded on first use, so the build needs only their headers.

pkg_check_modules(SNDFILE REQUIRED sndfile)
add_library(nadir_audio STATIC mixer.c sound_file.c)
target_include_directories(nadir_audio PUBLIC . PRIVATE ../base)
target_include_directories(nadir_audio SYSTEM PRIVATE ${SNDFILE_INCLUDE_DIRS})
target_compile_definitions(nadir_audio PRIVATE ND_SNDFILE_LIBRARY="libsndfile.so.1")
target_link_libraries(nadir_audio PUBLIC libnadir PRIVATE nadir_shared_library m)

if(NADIR_PROGRAM)
    pkg_check_modules(PORTAUDIO REQUIRED portaudio-2.0)
    add_library(nadir_audio_device STATIC audio_device.c)
    target_include_directories(nadir_audio_device PRIVATE ../base)
    target_include_directories(nadir_audio_device SYSTEM PRIVATE ${PORTAUDIO_INCLUDE_DIRS})
    target_compile_definitions(nadir_audio_device PRIVATE ND_PORTAUDIO_LIBRARY="libportaudio.so.2")
    target_link_libraries(nadir_audio_device PUBLIC nadir_audio PRIVATE nadir_shared_library)
endif()
