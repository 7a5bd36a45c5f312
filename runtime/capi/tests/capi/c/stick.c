/* The stick has a root, and a body 1 m above it that sways 1 m along X in each second as the stick travels 2 m. */
#include "expect.h"

static void describes_itself(const LimberGraph *graph) {
    static const char *names[] = {"armed", "jump", "combo", "effort", "mood", "风", "look"};
    const char *name;
    size_t number;
    int32_t parent;
    LimberParameterKind kind;

    OK(limber_graph_dataset(graph, &name));
    EXPECT(strcmp(name, "default") == 0);
    OK(limber_graph_joint_count(graph, &number));
    EXPECT(number == 2);
    OK(limber_graph_joint_name(graph, 1, &name));
    EXPECT(strcmp(name, "body") == 0);
    OK(limber_graph_find_joint(graph, "body", &number));
    EXPECT(number == 1);
    for (size_t joint = 0; joint < 2; joint++) {
        OK(limber_graph_joint_parent(graph, joint, &parent));
        EXPECT(parent == (int32_t)joint - 1);
    }
    OK(limber_graph_parameter_count(graph, &number));
    EXPECT(number == 7);
    /* The file lists one of each kind, in the order of the constants. */
    for (size_t index = 0; index < number; index++) {
        OK(limber_graph_parameter_name(graph, index, &name));
        OK(limber_graph_parameter_kind(graph, index, &kind));
        EXPECT(strcmp(name, names[index]) == 0 && kind == index);
    }
}

static void keeps_parameters(const LimberGraph *graph, LimberInstance *stick) {
    LimberBoolParameter armed;
    LimberTriggerParameter jump;
    LimberIntParameter combo;
    LimberFloatParameter effort;
    LimberIdParameter mood;
    LimberVectorParameter wind;
    LimberTargetParameter look;
    bool flag;
    int32_t whole;
    float number;
    LimberId id;
    LimberVec3 vector;
    LimberTarget target;

    OK(limber_graph_bool_parameter(graph, "armed", &armed));
    OK(limber_set_bool(stick, armed, true));
    OK(limber_get_bool(stick, armed, &flag));
    EXPECT(flag);

    OK(limber_graph_trigger_parameter(graph, "jump", &jump));
    OK(limber_fire(stick, jump));
    OK(limber_get_trigger(stick, jump, &flag));
    EXPECT(flag);
    OK(limber_instance_update(stick, 0));
    OK(limber_get_trigger(stick, jump, &flag));
    EXPECT(!flag);

    OK(limber_graph_int_parameter(graph, "combo", &combo));
    OK(limber_get_int(stick, combo, &whole));
    EXPECT(whole == 2);
    OK(limber_set_int(stick, combo, -5));
    OK(limber_get_int(stick, combo, &whole));
    EXPECT(whole == -5);

    OK(limber_graph_float_parameter(graph, "effort", &effort));
    EXPECT(effort.id == limber_id("effort"));
    OK(limber_set_float(stick, effort, 0.75f));
    OK(limber_get_float(stick, effort, &number));
    EXPECT(number == 0.75f);

    OK(limber_graph_id_parameter(graph, "mood", &mood));
    OK(limber_get_id(stick, mood, &id));
    EXPECT(id == limber_id("calm"));
    OK(limber_set_id(stick, mood, 42));
    OK(limber_get_id(stick, mood, &id));
    EXPECT(id == 42);

    OK(limber_graph_vector_parameter(graph, "风", &wind));
    OK(limber_set_vector(stick, wind, ((LimberVec3){1, 2, 3})));
    OK(limber_get_vector(stick, wind, &vector));
    EXPECT(vector.x == 1 && vector.y == 2 && vector.z == 3);

    OK(limber_graph_target_parameter(graph, "look", &look));
    for (LimberSpace space = LIMBER_SPACE_WORLD; space <= LIMBER_SPACE_JOINT; space++) {
        LimberTarget given = {space, space == LIMBER_SPACE_JOINT, {4, 5, 6}, {0.6f, 0, 0, 0.8f}};
        OK(limber_set_target(stick, look, &given));
        OK(limber_get_target(stick, look, &target));
        EXPECT(memcmp(&target, &given, sizeof given) == 0);
    }
    memset(&target, 0, sizeof target);
    OK(limber_set_target(stick, look, &target));
    OK(limber_get_target(stick, look, &target));
    EXPECT(target.space == LIMBER_SPACE_NONE);
}

static void reports_half_a_second(LimberInstance *stick) {
    LimberRootMotion motion;
    LimberEvent event;
    LimberId id;
    size_t count;
    double time;
    float number;
    char name[6];
    /* A quarter turn to the left and twice the size, so 1 m forwards is 2 m along +X. */
    LimberMatrix world = {{0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 10, 0, 0, 1}};

    OK(limber_instance_update(stick, 0.5f));
    OK(limber_instance_time(stick, &time));
    EXPECT(time == 0.5);
    OK(limber_instance_mobility(stick, &number));
    EXPECT(number == 0);
    OK(limber_instance_root_motion(stick, &motion));
    NEAR(motion.translation.z, 1);
    OK(limber_apply_root_motion(motion, &world));
    NEAR(world.m[12], 12);
    NEAR(world.m[14], 0);

    OK(limber_instance_event_count(stick, &count));
    EXPECT(count == 2);
    OK(limber_instance_event(stick, 0, &event));
    EXPECT(event.id == limber_id("step") && event.kind == LIMBER_EVENT_INSTANT);
    EXPECT(event.weight == 1 && event.count == 1);
    EXPECT(event.value_kind == LIMBER_EVENT_VALUE_NUMBER && event.value_number == 7.5f && event.value_id == 0);
    OK(limber_instance_event(stick, 1, &event));
    EXPECT(event.kind == LIMBER_EVENT_RANGED && event.began && !event.ended && !event.outgoing);
    NEAR(event.fraction, 0.5);
    EXPECT(event.value_kind == LIMBER_EVENT_VALUE_ID && event.value_id == limber_id("stone"));
    OK(limber_instance_name_of(stick, event.id, name, sizeof name));
    EXPECT(strcmp(name, "swing") == 0);

    OK(limber_instance_curve_count(stick, &count));
    OK(limber_instance_curve_id(stick, 0, &id));
    EXPECT(count == 1 && id == limber_id("blink"));
    OK(limber_instance_curve(stick, id, &number));
    NEAR(number, 0.5);
}

/* At the usual 15 poses a second, a second of 64 frames has 15. */
static void far_poses(const LimberInstance *stick) {
    LimberInstance *distant;
    bool gives;
    int frame, count = 0;
    OK(limber_instance_clone(stick, &distant));
    for (frame = 0; frame < 64; frame++) {
        OK(limber_instance_update(distant, 1.0f / 64));
        OK(limber_instance_gives_pose(distant, LIMBER_DETAIL_FAR, &gives));
        count += gives;
        OK(limber_instance_gives_pose(distant, LIMBER_DETAIL_FEWER_JOINTS, &gives));
        EXPECT(gives);
    }
    EXPECT(count == 15);
    OK(limber_instance_free(distant));
}

static void poses(LimberInstance *stick, LimberScratch *scratch, LimberPose *pose) {
    LimberTransform locals[2];
    size_t count;
    /* Off by one float, so that the matrices are not aligned for SIMD. */
    float *floats = malloc(sizeof(float) + 2 * sizeof(LimberMatrix));
    LimberMatrix *matrices = (LimberMatrix *)(floats + 1);

    OK(limber_instance_task_count(stick, &count));
    EXPECT(count == 1);
    OK(limber_instance_buffer_count(stick, &count));
    EXPECT(count == 1);
    OK(limber_pose_joint_count(pose, &count));
    EXPECT(count == 2);

    far_poses(stick);
    OK(limber_instance_run_tasks(stick, scratch, LIMBER_DETAIL_NO_POSE, pose));
    OK(limber_pose_local_transforms(pose, locals, 2));
    NEAR(locals[1].translation.x, 0);
    OK(limber_instance_run_tasks(stick, scratch, LIMBER_DETAIL_NO_PHYSICS, pose));
    OK(limber_pose_local_transforms(pose, locals, 2));
    NEAR(locals[1].translation.x, 0.5);
    NEAR(locals[1].translation.y, 1);
    NEAR(locals[1].rotation.w, 1);
    NEAR(locals[1].scale.z, 1);

    /* Half a turn about Z takes the body to the other side. */
    locals[0].rotation = (LimberQuat){0, 0, 1, 0};
    OK(limber_pose_set_local_transforms(pose, 0, locals, 1));
    OK(limber_pose_model_matrices(pose, matrices, 2));
    NEAR(matrices[1].m[12], -0.5);
    NEAR(matrices[1].m[13], -1);
    free(floats);
}

int main(int count, char **arguments) {
    static unsigned char bytes[1 << 16];
    LimberGraph *graph;
    LimberInstance *stick, *copy;
    LimberScratch *scratch;
    LimberPose *pose;
    FILE *file;

    EXPECT(limber_api_version() == LIMBER_API_VERSION && strchr(limber_version(), '.'));
    /* The published test vector of FNV-1a. */
    EXPECT(limber_id("foobar") == UINT64_C(0x85944171f73967e8) && limber_id("") == 0 && limber_id(NULL) == 0);

    EXPECT(count == 2 && (file = fopen(arguments[1], "rb")));
    OK(limber_graph_load(bytes, fread(bytes, 1, sizeof bytes, file), &graph));
    fclose(file);
    memset(bytes, 0, sizeof bytes);
    OK(limber_instance_new(graph, 0, &stick));
    OK(limber_scratch_new(graph, &scratch));
    OK(limber_pose_new(graph, &pose));

    describes_itself(graph);
    keeps_parameters(graph, stick);
    reports_half_a_second(stick);

    /* A copy that has been reloaded is still half a second in, and needs neither the graph nor the original. */
    OK(limber_instance_clone(stick, &copy));
    OK(limber_instance_reload(copy, graph));
    OK(limber_graph_free(graph));
    OK(limber_instance_free(stick));
    poses(copy, scratch, pose);

    OK(limber_instance_free(copy));
    OK(limber_scratch_free(scratch));
    OK(limber_pose_free(pose));
    EXPECT(*limber_last_error() == 0);
    return 0;
}
