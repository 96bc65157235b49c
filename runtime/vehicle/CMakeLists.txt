# The parts of vehicles: thrusters, hover rigs and the PID controller.

add_layer(vehicle
    SOURCES control_allocation.c ground_plane.c hover_controller.c pid.c thruster_step.c
            thruster_store.c thruster_subsystem.c wing_subsystem.c
    USES nadir_dynamics)
