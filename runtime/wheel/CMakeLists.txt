# Wheels, tyres and drivetrains.

add_layer(wheel
    SOURCES wheel_subsystem.c
    USES nadir_dynamics)
