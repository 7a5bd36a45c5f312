/* Reads the sockets of the two datasets that sockets.rs exports, and prints where the hat's origin and its +Y are. */
#include "expect.h"

static void print_hat(LimberInstance *hero, LimberScratch *scratch, LimberPose *pose) {
    LimberMatrix hat;
    OK(limber_instance_update(hero, 0.25f));
    OK(limber_instance_run_tasks(hero, scratch, LIMBER_DETAIL_FULL, pose));
    OK(limber_pose_socket_matrix(pose, "hat", &hat));
    printf("%f\n%f\n%f\n%f\n%f\n%f\n", hat.m[12], hat.m[13], hat.m[14], hat.m[4], hat.m[5], hat.m[6]);
}

int main(int count, char **arguments) {
    LimberGraph *graph, *giant;
    LimberInstance *hero;
    LimberScratch *scratch;
    LimberPose *pose;
    LimberTransform offset;
    LimberMatrix matrix;
    const char *name;
    size_t sockets, joint;

    EXPECT(count == 3);
    OK(limber_graph_open(arguments[1], &graph));
    OK(limber_graph_open(arguments[2], &giant));
    OK(limber_instance_new(graph, 0, &hero));
    OK(limber_scratch_new(graph, &scratch));
    OK(limber_pose_new(graph, &pose));

    OK(limber_graph_socket_count(graph, &sockets));
    OK(limber_graph_socket_name(graph, 1, &name));
    EXPECT(sockets == 2 && strcmp(name, "belt") == 0);
    OK(limber_graph_socket_joint(graph, "hat", &joint));
    OK(limber_graph_socket_offset(graph, "hat", &offset));
    EXPECT(joint == 1 && offset.translation.y == 0.25f && offset.scale.x == 1.0f);

    print_hat(hero, scratch, pose);
    OK(limber_instance_set_dataset(hero, giant));
    print_hat(hero, scratch, pose);

    FAILS(limber_pose_socket_matrix(pose, "cape", &matrix), NOT_FOUND, "hat, belt");
    FAILS(limber_pose_socket_matrix(pose, NULL, &matrix), NULL, "name");
    EXPECT(limber_graph_socket_name(graph, 2, &name) != LIMBER_OK);

    OK(limber_pose_free(pose));
    OK(limber_scratch_free(scratch));
    OK(limber_instance_free(hero));
    OK(limber_graph_free(graph));
    OK(limber_graph_free(giant));
    return 0;
}
