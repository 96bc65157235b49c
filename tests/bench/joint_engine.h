// The interface that the joint benchmarks need from a physics engine.
#ifndef BENCH_JOINT_ENGINE_H
#define BENCH_JOINT_ENGINE_H

#include <stdbool.h>
#include <stdint.h>

#define BENCH_MAX_PARTS 1600
#define BENCH_MAX_JOINTS 3200

// A capsule along its own Y, or a sphere if its height is twice its radius.
typedef struct bench_part {
    float position[3], radius, height;
    float mass;    // 0 for a static body.
    bool lying;    // Whether it is turned to lie along X.
    bool collides; // If false, it touches nothing.
} bench_part;

// A ball joint, or a hinge. The two parts do not collide with each other.
typedef struct bench_joint {
    int parts[2];
    float anchor[3], axis[3];
    bool is_hinge;
    float low, high; // A hinge's limits. For a ball joint, `high` is its cone, or 0 for none.
    float friction;  // A hinge's, in N m.
} bench_joint;

typedef struct bench_mesh {
    uint32_t vertex_count, triangle_count;
    float vertices[256][3];
    uint32_t triangles[512][3];
} bench_mesh;

// Parts are numbered from 0 in the order in which they are added.
typedef struct bench_joint_engine {
    const char *name;
    void *(*create)(int threads, int lanes);
    void (*add_mesh)(void *simulation, const bench_mesh *mesh, const float position[3]);
    void (*add_part)(void *simulation, const bench_part *part);
    void (*add_joint)(void *simulation, const bench_joint *joint);
    void (*step)(void *simulation);
    // Writes a part's position, and then its rotation as a quaternion: x, y, z, w.
    void (*read)(void *simulation, int part, double pose[7]);
    void (*destroy)(void *simulation);
} bench_joint_engine;

extern const bench_joint_engine bench_nadir_joints, bench_jolt_joints;

#endif
