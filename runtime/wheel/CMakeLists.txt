# Wheels, tyres and drivetrains.

add_layer(wheel
    SOURCES drivetrain_step.c wheel_cast.c wheel_ground.c wheel_settings.c wheel_solver.c
            wheel_step.c wheel_store.c wheel_subsystem.c
    USES nadir_dynamics)
