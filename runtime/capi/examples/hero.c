/* Plays the `hero` sample as a game would, with a rollback now and then, and prints a line for each frame: where
 * the hero stands, the events that began, and a hash of everything that the frame gave.
 *
 *     hero EXPORT [OTHER_DATASET]
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "limber.h"

enum { FRAMES = 1200 };

typedef struct Game {
    LimberInstance *hero;
    LimberScratch *scratch;
    LimberPose *pose;
    LimberMatrix *matrices;
    size_t joints;

    LimberFloatParameter speed;
    LimberBoolParameter crouch, slide;
    LimberTriggerParameter jump;
    LimberIdParameter attack, action;
    LimberTargetParameter look;
} Game;

static void check(LimberStatus status) {
    if (status != LIMBER_OK) {
        fprintf(stderr, "error %" PRId32 ": %s\n", status, limber_last_error());
        exit(EXIT_FAILURE);
    }
}

static void start(Game *game, const char *path) {
    LimberGraph *graph;
    check(limber_graph_open(path, &graph));
    check(limber_graph_float_parameter(graph, "speed", &game->speed));
    check(limber_graph_bool_parameter(graph, "crouch", &game->crouch));
    check(limber_graph_bool_parameter(graph, "slide", &game->slide));
    check(limber_graph_trigger_parameter(graph, "jump", &game->jump));
    check(limber_graph_id_parameter(graph, "attack", &game->attack));
    check(limber_graph_id_parameter(graph, "action", &game->action));
    check(limber_graph_target_parameter(graph, "look", &game->look));

    check(limber_instance_new(graph, 7, &game->hero)); /* One for each character. */
    check(limber_scratch_new(graph, &game->scratch));  /* One for each thread. */
    check(limber_pose_new(graph, &game->pose));
    check(limber_graph_joint_count(graph, &game->joints));
    game->matrices = (LimberMatrix *)malloc(game->joints * sizeof(LimberMatrix));
    check(limber_graph_free(graph)); /* The instance keeps it alive. */
}

static bool during(int frame, int first, int last) {
    return first <= frame && frame <= last;
}

/* Stands in for the player. */
static void steer(Game *game, int frame) {
    LimberTarget look = {LIMBER_SPACE_WORLD, 0, {(float)(frame % 40 - 20), 2, 100}, {0, 0, 0, 1}};
    check(limber_set_target(game->hero, game->look, &look));
    check(limber_set_float(game->hero, game->speed, frame < 700 ? (float)(frame % 350) / 64 : 0));
    check(limber_set_bool(game->hero, game->slide, during(frame, 560, 660)));
    check(limber_set_bool(game->hero, game->crouch, during(frame, 780, 840)));
    check(limber_set_id(game->hero, game->action, limber_id(during(frame, 60, 140) ? "wave" : "none")));
    check(limber_set_id(game->hero, game->attack, limber_id(during(frame, 900, 1000) ? "C" : "none")));
    if (frame == 200) {
        check(limber_fire(game->hero, game->jump));
    }
}

static void play(Game *game, int frame) {
    LimberRootMotion motion;
    LimberMatrix world;
    LimberDetail detail = frame % 7 == 6 ? LIMBER_DETAIL_NO_IK : LIMBER_DETAIL_FULL;

    steer(game, frame);
    check(limber_instance_update(game->hero, (float)(14 + frame % 5) / 1024));

    check(limber_instance_root_motion(game->hero, &motion));
    check(limber_instance_world_transform(game->hero, &world));
    check(limber_apply_root_motion(motion, &world));
    check(limber_instance_set_world_transform(game->hero, &world));

    check(limber_instance_run_tasks(game->hero, game->scratch, detail, game->pose));
    check(limber_pose_model_matrices(game->pose, game->matrices, game->joints));
}

/* Plays on with wrong inputs, as a network game may, and then takes that back. */
static void mispredict(Game *game, int frame) {
    size_t capacity, length;
    check(limber_instance_snapshot_size(game->hero, &capacity));
    void *snapshot = malloc(capacity);
    check(limber_instance_save(game->hero, snapshot, capacity, &length));
    for (int ahead = 0; ahead < 10; ahead++) {
        play(game, (frame + 150 + ahead) % FRAMES);
    }
    check(limber_instance_restore(game->hero, snapshot, length));
    free(snapshot);
}

static void change_dataset(Game *game, const char *path) {
    LimberGraph *other;
    check(limber_graph_open(path, &other));
    check(limber_instance_set_dataset(game->hero, other));
    check(limber_graph_free(other));
}

static void hash(uint64_t *sum, const void *bytes, size_t length) {
    for (size_t at = 0; at < length; at++) {
        *sum = (*sum ^ ((const unsigned char *)bytes)[at]) * UINT64_C(0x100000001b3);
    }
}

static void print(const Game *game, int frame) {
    LimberMatrix world;
    size_t events, tasks;
    uint64_t sum = UINT64_C(0xcbf29ce484222325);

    check(limber_instance_world_transform(game->hero, &world));
    check(limber_instance_task_count(game->hero, &tasks));
    hash(&sum, &world, sizeof world);
    hash(&sum, game->matrices, game->joints * sizeof(LimberMatrix));
    printf("%4d  z %7.3f  tasks %2zu ", frame, world.m[14], tasks);

    check(limber_instance_event_count(game->hero, &events));
    for (size_t index = 0; index < events; index++) {
        LimberEvent event;
        check(limber_instance_event(game->hero, index, &event));
        bool flags[] = {event.outgoing, event.began, event.ended};
        hash(&sum, &event.id, sizeof event.id);
        hash(&sum, &event.weight, sizeof event.weight);
        hash(&sum, &event.fraction, sizeof event.fraction);
        hash(&sum, &event.count, sizeof event.count);
        hash(&sum, flags, sizeof flags);
        if (event.kind == LIMBER_EVENT_INSTANT || event.began) {
            char name[64];
            check(limber_instance_name_of(game->hero, event.id, name, sizeof name));
            printf(" %s", name);
        }
    }
    printf("  %016" PRIx64 "\n", sum);
}

int main(int count, char **arguments) {
    Game game;
    if (count < 2) {
        fprintf(stderr, "usage: hero EXPORT [OTHER_DATASET]\n");
        return EXIT_FAILURE;
    }
    start(&game, arguments[1]);
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame % 50 == 45) {
            mispredict(&game, frame);
        }
        if (frame == 480 && count > 2) {
            change_dataset(&game, arguments[2]);
        }
        play(&game, frame);
        print(&game, frame);
    }
    free(game.matrices);
    check(limber_pose_free(game.pose));
    check(limber_scratch_free(game.scratch));
    check(limber_instance_free(game.hero));
    return EXIT_SUCCESS;
}
