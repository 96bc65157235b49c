# The parts of vehicles: thrusters, hover rigs, flight controllers, wings and the PID controller.

add_layer(vehicle
    SOURCES air_response.c airfoil.c control_allocation.c flight_controller.c ground_plane.c
            hover_controller.c pid.c ray_bundle.c thrust_allocation.c thruster_step.c
            thruster_store.c thruster_subsystem.c wing_panel.c wing_step.c wing_subsystem.c
    USES nadir_dynamics)
