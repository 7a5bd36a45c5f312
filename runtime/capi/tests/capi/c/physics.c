/* The ragdoll sample, in an engine that puts every body a set way below its target. */
#include "expect.h"

enum { BODIES = 16, JOINTS = 64, HANDLE = 41 };

typedef struct Engine {
    int alive, hits;
    float drop;
    size_t hips;
    LimberPlacement targets[BODIES];
} Engine;

/* The numbers are those of the sample's "whole body". */
static uint64_t add_ragdoll(void *user, const LimberNewRagdoll *ragdoll) {
    Engine *engine = (Engine *)user;
    const LimberBody *hips = &ragdoll->bodies[0], *spine = &ragdoll->bodies[1];
    EXPECT(ragdoll->count == BODIES && hips->parent == -1 && spine->parent == 0 && !hips->kinematic);
    EXPECT(hips->joint == engine->hips);
    NEAR(hips->mass, 10.4);
    NEAR(spine->radius, 0.094);
    NEAR(spine->ends[1].x, 0.033);
    NEAR(spine->upper_limits.x, -spine->lower_limits.x);
    EXPECT(spine->upper_limits.x > 0);
    NEAR(ragdoll->scale, 1);
    /* The character stands at x = 5. */
    EXPECT(fabs(ragdoll->placements[0].position.x - 5) < 0.1);
    engine->alive++;
    return HANDLE;
}

static void remove_ragdoll(void *user, uint64_t ragdoll) {
    EXPECT(ragdoll == HANDLE);
    ((Engine *)user)->alive--;
}

static void drive(void *user, uint64_t ragdoll, const LimberDrive *motors) {
    Engine *engine = (Engine *)user;
    EXPECT(ragdoll == HANDLE && motors->count == BODIES && motors->dt == 0.05f && motors->support == 0);
    memcpy(engine->targets, motors->targets, sizeof engine->targets);
    if (motors->impulse_body >= 0) {
        EXPECT(motors->impulse_body == 2);
        NEAR(motors->impulse.z, -60);
        engine->hits++;
    }
}

static void read_bodies(void *user, uint64_t ragdoll, LimberPlacement *bodies, size_t count) {
    Engine *engine = (Engine *)user;
    EXPECT(ragdoll == HANDLE && count == BODIES);
    for (size_t body = 0; body < count; body++) {
        bodies[body] = engine->targets[body];
        bodies[body].position.y -= engine->drop;
    }
}

static float height_of_hips(LimberInstance *hero, LimberScratch *scratch, LimberPose *pose, LimberPhysics *physics) {
    LimberMatrix matrices[JOINTS];
    OK(limber_instance_update(hero, 0.05f));
    OK(limber_instance_before_physics(hero, scratch, physics, LIMBER_DETAIL_FULL));
    OK(limber_instance_after_physics(hero, physics));
    OK(limber_instance_run_tasks(hero, scratch, LIMBER_DETAIL_FULL, pose));
    OK(limber_pose_model_matrices(pose, matrices, JOINTS));
    return matrices[((Engine *)physics->user)->hips].m[13];
}

int main(int count, char **arguments) {
    LimberGraph *graph;
    LimberInstance *hero;
    LimberScratch *scratch;
    LimberPose *pose;
    Engine engine = {0, 0, 0.5f, 0, {{{0, 0, 0}, {0, 0, 0, 1}}}};
    LimberPhysics physics = {&engine, add_ragdoll, remove_ragdoll, drive, read_bodies}, partial = physics;
    LimberMatrix world = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1}};
    LimberTriggerParameter die = {limber_id("die")};
    bool has_ragdolls;
    float height = 0;

    EXPECT(count == 2);
    OK(limber_graph_open(arguments[1], &graph));
    OK(limber_graph_find_joint(graph, "hips", &engine.hips));
    OK(limber_instance_new(graph, 0, &hero));
    OK(limber_scratch_new(graph, &scratch));
    OK(limber_pose_new(graph, &pose));
    OK(limber_instance_set_world_transform(hero, &world));

    partial.drive = NULL;
    FAILS(limber_instance_before_physics(hero, scratch, &partial, LIMBER_DETAIL_FULL), NULL, "callbacks");
    height_of_hips(hero, scratch, pose, &physics);
    EXPECT(engine.alive == 0);

    OK(limber_fire(hero, die));
    for (int frame = 0; frame < 10; frame++) {
        height = height_of_hips(hero, scratch, pose, &physics);
    }
    OK(limber_instance_has_ragdolls(hero, &has_ragdolls));
    EXPECT(has_ragdolls && engine.alive == 1 && engine.hits == 1);
    NEAR(height, engine.targets[0].position.y - 0.5);

    /* When the simulation has blown up, the animation shows. */
    engine.drop = NAN;
    NEAR(height_of_hips(hero, scratch, pose, &physics), engine.targets[0].position.y);

    OK(limber_instance_remove_ragdolls(hero, &physics));
    OK(limber_instance_has_ragdolls(hero, &has_ragdolls));
    EXPECT(!has_ragdolls && engine.alive == 0);

    OK(limber_pose_free(pose));
    OK(limber_scratch_free(scratch));
    OK(limber_instance_free(hero));
    OK(limber_graph_free(graph));
    return 0;
}
