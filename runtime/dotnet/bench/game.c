/* Game.cs in C, as a library, so that one process can time the two in turn. */
#include <stdio.h>
#include <stdlib.h>

#include "limber.h"

typedef struct Game {
    LimberCrowdMember *members;
    size_t count, joints;
    LimberScratch *scratch;
    LimberPose *pose;
    LimberFloatParameter speed;
    LimberBoolParameter crouch;
    LimberId step;
    int steps;
} Game;

static void check(LimberStatus status) {
    if (status != LIMBER_OK) {
        fprintf(stderr, "error: %s\n", limber_last_error());
        exit(EXIT_FAILURE);
    }
}

/* It lasts as long as the process. */
Game *game_new(const char *path, int count) {
    Game *game = calloc(1, sizeof *game);
    LimberGraph *graph;
    check(limber_graph_open(path, &graph));
    check(limber_graph_float_parameter(graph, "speed", &game->speed));
    check(limber_graph_bool_parameter(graph, "crouch", &game->crouch));
    check(limber_graph_joint_count(graph, &game->joints));
    check(limber_scratch_new(graph, &game->scratch));
    check(limber_pose_new(graph, &game->pose));
    game->step = limber_id("step_left");
    game->count = (size_t)count;
    game->members = calloc(game->count, sizeof *game->members);
    LimberMatrix *worlds = malloc(game->count * sizeof *worlds);
    LimberMatrix *matrices = malloc(game->count * game->joints * sizeof *matrices);
    for (size_t who = 0; who < game->count; who++) {
        worlds[who] = (LimberMatrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
        game->members[who] = (LimberCrowdMember){
            .dt = 1.0f / 60, .world = &worlds[who], .matrices = &matrices[who * game->joints], .matrix_capacity = game->joints};
        check(limber_instance_new(graph, who, &game->members[who].instance));
    }
    check(limber_graph_free(graph));
    return game;
}

static void steer(Game *game, size_t who) {
    check(limber_set_float(game->members[who].instance, game->speed, 2.5f + (float)(who % 8) / 4));
    check(limber_set_bool(game->members[who].instance, game->crouch, false));
}

static void listen(Game *game, const LimberInstance *hero) {
    size_t count;
    check(limber_instance_event_count(hero, &count));
    for (size_t index = 0; index < count; index++) {
        LimberEvent event;
        check(limber_instance_event(hero, index, &event));
        game->steps += event.id == game->step;
    }
}

static void play_one(Game *game) {
    LimberCrowdMember *member = game->members;
    LimberRootMotion motion;
    steer(game, 0);
    check(limber_instance_update(member->instance, member->dt));
    check(limber_instance_root_motion(member->instance, &motion));
    check(limber_apply_root_motion(motion, member->world));
    check(limber_instance_set_world_transform(member->instance, member->world));
    check(limber_instance_run_tasks(member->instance, game->scratch, LIMBER_DETAIL_FULL, game->pose));
    check(limber_pose_model_matrices(game->pose, member->matrices, game->joints));
    listen(game, member->instance);
}

static void play_crowd(Game *game) {
    for (size_t who = 0; who < game->count; who++) {
        steer(game, who);
    }
    check(limber_crowd_update(game->members, game->count, game->scratch));
    for (size_t who = 0; who < game->count; who++) {
        listen(game, game->members[who].instance);
    }
}

/* Gives the steps so far. */
int game_play(Game *game, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        (game->count == 1 ? play_one : play_crowd)(game);
    }
    return game->steps;
}
