/* The manual's recipe for skinning, on the figure that skinning.rs builds. The second export is of another model. */
#include "expect.h"

int main(int count, char **arguments) {
    const char *names[] = {"head", "hips"}, *wrong[] = {"head", "tail"};
    const LimberMatrix inverse_binds[] = {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -160, 1}},
                                          {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -100, 1}}};
    const float crown[] = {0, 0, 180}, navel[] = {10, 0, 100};
    LimberGraph *graph, *other;
    LimberInstance *hero;
    LimberScratch *scratch;
    LimberPose *pose, *other_pose;
    LimberSkin *skin, *refused;
    LimberMatrix palette[2];
    float scale;

    EXPECT(count == 3);
    OK(limber_graph_open(arguments[1], &graph));
    OK(limber_instance_new(graph, 0, &hero));
    OK(limber_scratch_new(graph, &scratch));
    OK(limber_pose_new(graph, &pose));
    OK(limber_skin_new(graph, names, inverse_binds, 2, &skin));
    OK(limber_graph_import_scale(graph, &scale));
    EXPECT(scale == 0.01f);

    OK(limber_instance_update(hero, 0.25f));
    OK(limber_instance_run_tasks(hero, scratch, LIMBER_DETAIL_FULL, pose));
    OK(limber_pose_skinning_matrices(pose, skin, palette, 2));
    for (int joint = 0; joint < 2; joint++) {
        const float *m = palette[joint].m, *at = joint == 0 ? crown : navel;
        for (int axis = 0; axis < 3; axis++) {
            printf("%f\n", m[axis] * at[0] + m[4 + axis] * at[1] + m[8 + axis] * at[2] + m[12 + axis]);
        }
    }

    FAILS(limber_pose_skinning_matrices(pose, skin, palette, 1), SHORT_BUFFER, "room for 2");
    FAILS(limber_pose_skinning_matrices(pose, NULL, palette, 2), NULL, "skin");
    FAILS(limber_skin_new(graph, wrong, inverse_binds, 2, &refused), NOT_FOUND, "tail");
    EXPECT(refused == NULL);
    OK(limber_graph_open(arguments[2], &other));
    OK(limber_pose_new(other, &other_pose));
    FAILS(limber_pose_skinning_matrices(other_pose, skin, palette, 2), MISMATCH, "another skeleton");

    OK(limber_skin_free(skin));
    OK(limber_pose_free(pose));
    OK(limber_pose_free(other_pose));
    OK(limber_scratch_free(scratch));
    OK(limber_instance_free(hero));
    OK(limber_graph_free(graph));
    OK(limber_graph_free(other));
    return 0;
}
