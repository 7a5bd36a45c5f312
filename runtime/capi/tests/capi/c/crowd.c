/* A crowd of heroes in one call, against the same heroes played a step at a time. */
#include "expect.h"

enum { COUNT = 4, JOINTS = 64 };
static const LimberMatrix ORIGIN = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};

/* The skeleton's top joint, under an armature that lies a metre up. */
static LimberRig *raised_rig(const LimberGraph *graph) {
    LimberSceneNode nodes[2] = {{NULL, 1, true, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
                                {"Armature", -1, false, {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}}};
    LimberRig *rig;
    size_t count;
    uint32_t driven;
    int32_t node;

    FAILS(limber_rig_new(graph, nodes, 2, &rig), NULL, "name");
    OK(limber_graph_joint_name(graph, 0, &nodes[0].name));
    FAILS(limber_rig_new(graph, nodes, 1, &rig), INVALID_ARGUMENT, "no node 1");
    OK(limber_rig_new(graph, nodes, 2, &rig));
    OK(limber_rig_node_count(rig, &count));
    OK(limber_rig_nodes(rig, &driven, 1));
    EXPECT(count == 1 && driven == 0);
    OK(limber_rig_joint_node(rig, 1, &node));
    EXPECT(node == -1);
    return rig;
}

static void expect_states(const LimberInstance *hero) {
    char path[16];
    size_t count;
    bool is_in;

    OK(limber_instance_state_count(hero, &count));
    OK(limber_instance_state(hero, count - 1, path, sizeof path));
    EXPECT(count == 3 && strcmp(path, "Ground/Move") == 0);
    FAILS(limber_instance_state(hero, 2, path, 11), SHORT_BUFFER, "needs room for 12");
    FAILS(limber_instance_state(hero, 3, path, sizeof path), INVALID_ARGUMENT, "no current state 3");
    OK(limber_instance_is_in_state(hero, "Ground/Move", &is_in));
    EXPECT(is_in);
    OK(limber_instance_is_in_state(hero, "Ground/Idle", &is_in));
    EXPECT(!is_in);
}

int main(int count, char **arguments) {
    const char *head = "head";
    LimberGraph *graph;
    LimberScratch *scratch;
    LimberPose *pose;
    LimberSkin *skin;
    LimberRig *rig;
    LimberInstance *twins[COUNT];
    LimberCrowdMember crowd[COUNT];
    LimberMatrix places[COUNT], twin_places[COUNT], expected[JOINTS];
    LimberTransform locals[COUNT][JOINTS], expected_locals[JOINTS];
    LimberFloatParameter speed = {limber_id("speed")};
    float *memory = (float *)malloc((COUNT * JOINTS + 1) * sizeof(LimberMatrix));
    size_t joints;
    double time;

    EXPECT(count == 2);
    OK(limber_graph_open(arguments[1], &graph));
    OK(limber_graph_joint_count(graph, &joints));
    OK(limber_scratch_new(graph, &scratch));
    OK(limber_pose_new(graph, &pose));
    OK(limber_skin_new(graph, &head, &ORIGIN, 1, &skin));
    rig = raised_rig(graph);

    memset(crowd, 0, sizeof crowd);
    for (int who = 0; who < COUNT; who++) {
        OK(limber_instance_new(graph, 0, &crowd[who].instance));
        OK(limber_set_float(crowd[who].instance, speed, 1.0f + who));
        OK(limber_instance_clone(crowd[who].instance, &twins[who]));
        places[who] = twin_places[who] = ORIGIN;
        crowd[who].dt = 0.01f * (who + 1);
        crowd[who].world = &places[who];
        /* Only the first buffer is aligned to 16 bytes. */
        crowd[who].matrices = (LimberMatrix *)(memory + who * JOINTS * 16 + who);
        crowd[who].transforms = locals[who];
        crowd[who].matrix_capacity = crowd[who].transform_capacity = JOINTS;
    }
    crowd[2].skin = skin;
    crowd[3].rig = rig;

    crowd[3].matrix_capacity = 1;
    FAILS(limber_crowd_update(crowd, COUNT, scratch), SHORT_BUFFER, "member 3");
    crowd[3].matrix_capacity = JOINTS;
    crowd[1].dt = -0.02f;
    FAILS(limber_crowd_update(crowd, COUNT, scratch), INVALID_ARGUMENT, "member 1");
    crowd[1].dt = 0.02f;
    OK(limber_instance_time(crowd[0].instance, &time));
    EXPECT(time == 0);
    OK(limber_crowd_update(NULL, 0, scratch));

    for (int frame = 0; frame < 100; frame++) {
        OK(limber_crowd_update(crowd, COUNT, scratch));
        for (int who = 0; who < COUNT; who++) {
            LimberRootMotion motion;
            OK(limber_instance_update(twins[who], crowd[who].dt));
            OK(limber_instance_root_motion(twins[who], &motion));
            OK(limber_apply_root_motion(motion, &twin_places[who]));
            OK(limber_instance_set_world_transform(twins[who], &twin_places[who]));
            OK(limber_instance_run_tasks(twins[who], scratch, LIMBER_DETAIL_FULL, pose));
            EXPECT(memcmp(&places[who], &twin_places[who], sizeof ORIGIN) == 0);

            OK(who == 2 ? limber_pose_skinning_matrices(pose, skin, expected, JOINTS)
                        : limber_pose_model_matrices(pose, expected, JOINTS));
            EXPECT(memcmp(crowd[who].matrices, expected, (who == 2 ? 1 : joints) * sizeof ORIGIN) == 0);
            OK(limber_pose_local_transforms(pose, expected_locals, JOINTS));
            if (who == 3) {
                NEAR(locals[who][0].translation.y, expected_locals[0].translation.y - 1);
                OK(limber_pose_rig_transforms(pose, rig, expected_locals, 1));
            }
            EXPECT(memcmp(locals[who], expected_locals, (who == 3 ? 1 : joints) * sizeof locals[0][0]) == 0);
        }
    }
    /* Four seconds at 4 m/s. */
    EXPECT(fabs(places[3].m[14] - 16) < 0.2);
    expect_states(crowd[3].instance);

    for (int who = 0; who < COUNT; who++) {
        OK(limber_instance_free(crowd[who].instance));
        OK(limber_instance_free(twins[who]));
    }
    free(memory);
    OK(limber_rig_free(rig));
    OK(limber_skin_free(skin));
    OK(limber_pose_free(pose));
    OK(limber_scratch_free(scratch));
    OK(limber_graph_free(graph));
    return 0;
}
