/* A game without graphics, to attach the editor to: three `hero`s patrol and jump, but the guard never sets off.
 * Open the `hero` sample, choose Debug > Attach to a game, and ask why.
 *
 *     patrol EXPORT [ADDRESS [RECORDING]]
 *
 * The recording is the guard's. Ctrl+C ends the game.
 */
#define _POSIX_C_SOURCE 199309L
#include <stdio.h>
#include <stdlib.h>

#include "limber.h"

#ifdef _WIN32
#include <windows.h>
static void wait_for_next_frame(void) {
    Sleep(16);
}
#else
#include <time.h>
static void wait_for_next_frame(void) {
    struct timespec frame = {0, 16666667};
    nanosleep(&frame, NULL);
}
#endif

enum { GUARD, RUNNER, SCOUT, CAST };
static const char *const NAMES[CAST] = {"guard", "runner", "scout"};
static const float SPEEDS[CAST] = {0.05f, 6.0f, 3.0f};
static const float STEP = 1.0f / 60;

static void check(LimberStatus status) {
    if (status != LIMBER_OK) {
        fprintf(stderr, "error: %s\n", limber_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(int count, char **arguments) {
    LimberGraph *graph;
    LimberScratch *scratch;
    LimberLink *link;
    LimberRecorder *recorder = NULL;
    LimberFloatParameter speed;
    LimberTriggerParameter jump;
    LimberCrowdMember cast[CAST];
    LimberMatrix places[CAST];
    size_t joints;
    uint16_t port;

    if (count < 2) {
        fprintf(stderr, "usage: patrol EXPORT [ADDRESS [RECORDING]], where EXPORT is the hero sample's\n");
        return EXIT_FAILURE;
    }
    check(limber_graph_open(arguments[1], &graph));
    check(limber_graph_float_parameter(graph, "speed", &speed));
    check(limber_graph_trigger_parameter(graph, "jump", &jump));
    check(limber_graph_joint_count(graph, &joints));
    check(limber_scratch_new(graph, &scratch));
    for (int who = 0; who < CAST; who++) {
        LimberMatrix origin = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
        LimberMatrix *matrices = (LimberMatrix *)malloc(joints * sizeof(LimberMatrix));
        LimberCrowdMember member = {NULL, STEP, LIMBER_DETAIL_FULL, &places[who], matrices, joints, NULL, NULL, 0, NULL};
        check(limber_instance_new(graph, (uint64_t)who, &member.instance));
        places[who] = origin;
        cast[who] = member;
    }

    check(count > 2 ? limber_link_open_at(arguments[2], NULL, &link) : limber_link_open(&link));
    if (count > 3) {
        check(limber_recorder_open(arguments[3], &recorder));
    }
    check(limber_link_port(link, &port));
    printf("Listening for the editor at port %d\n", port);
    fflush(stdout);

    for (unsigned frame = 0;; frame++) {
        for (int who = 0; who < CAST; who++) {
            check(limber_set_float(cast[who].instance, speed, SPEEDS[who]));
            if (who != GUARD && frame % 180 == 60) {
                check(limber_fire(cast[who].instance, jump));
            }
            check(limber_link_serve(link, NAMES[who], cast[who].instance, STEP));
        }
        if (recorder) {
            check(limber_recorder_record(recorder, cast[GUARD].instance, STEP));
        }
        check(limber_crowd_update(cast, CAST, scratch));
        wait_for_next_frame();
    }
}
