/* Records 90 frames of a hero who sets off in the 30th, and opens and closes links. */
#include "expect.h"

int main(int count, char **arguments) {
    LimberGraph *graph;
    LimberInstance *hero;
    LimberRecorder *recorder;
    LimberLink *link, *second;
    LimberFloatParameter speed = {limber_id("speed")};
    uint16_t port;
    char address[32];

    EXPECT(count == 3);
    OK(limber_graph_open(arguments[1], &graph));
    OK(limber_instance_new(graph, 0, &hero));

    FAILS(limber_recorder_open(arguments[1], &recorder), IO, "is not a recording");
    FAILS(limber_link_open_at("localhost", NULL, &link), INVALID_ARGUMENT, "such as 127.0.0.1:7746");
    FAILS(limber_link_open_at("0.0.0.0:0", NULL, &link), INVALID_ARGUMENT, "needs a token");
    OK(limber_recorder_open(arguments[2], &recorder));
    OK(limber_link_open_at("127.0.0.1:0", "sesame", &link));
    OK(limber_link_port(link, &port));
    sprintf(address, "127.0.0.1:%d", port);
    FAILS(limber_link_open_at(address, NULL, &second), IO, address);

    for (int frame = 0; frame < 90; frame++) {
        OK(limber_set_float(hero, speed, frame < 30 ? 0 : 2));
        OK(limber_link_serve(link, "hero", hero, 0.02f));
        OK(limber_recorder_record(recorder, hero, 0.02f));
        OK(limber_instance_update(hero, 0.02f));
    }
    OK(limber_recorder_flush(recorder));
    OK(limber_recorder_free(recorder));

    /* The port is free at once. */
    OK(limber_link_free(link));
    OK(limber_link_open_at(address, NULL, &second));
    OK(limber_link_free(second));

    OK(limber_instance_free(hero));
    OK(limber_graph_free(graph));
    return 0;
}
