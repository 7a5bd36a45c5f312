/* Mistakes that a C programmer can make, on the stick and on a graph with another skeleton. */
#include "expect.h"

static LimberGraph *graph, *other;
static LimberInstance *stick, *stranger;
static LimberScratch *scratch;
static LimberPose *pose;

static void bad_files(const char *path) {
    static unsigned char bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    size_t length = fread(bytes, 1, sizeof bytes, file);
    LimberGraph *none = graph;
    fclose(file);

    FAILS(limber_graph_open("missing.limber", &none), IO, "missing.limber");
    EXPECT(none == NULL);
    FAILS(limber_graph_open("\xff.limber", &none), INVALID_ARGUMENT, "UTF-8");
    FAILS(limber_graph_load("text", 4, &none), BAD_DATA, "not a Limber export");
    FAILS(limber_graph_load(bytes, (size_t)-1, &none), INVALID_ARGUMENT, "length");
    for (size_t cut = 0; cut < length; cut++) {
        FAILS(limber_graph_load(bytes, cut, &none), BAD_DATA, "export");
    }
    for (size_t at = 16; at < length; at++) {
        bytes[at] ^= 0x80;
        FAILS(limber_graph_load(bytes, length, &none), BAD_DATA, "checksum");
        bytes[at] ^= 0x80;
    }
    bytes[8] = 200;
    FAILS(limber_graph_load(bytes, length, &none), NEWER_FORMAT, "200");
}

static void null_pointers(void) {
    LimberGraph *no_graph;
    LimberInstance *no_instance;
    LimberFloatParameter effort;
    LimberTargetParameter look = {limber_id("look")};
    size_t number;
    char bytes[4096];

    FAILS(limber_graph_open(NULL, &no_graph), NULL, "`path`");
    FAILS(limber_graph_open("any", NULL), NULL, "`out`");
    FAILS(limber_graph_load(NULL, 0, &no_graph), NULL, "`bytes`");
    FAILS(limber_graph_joint_count(NULL, &number), NULL, "`graph`");
    FAILS(limber_graph_joint_count(graph, NULL), NULL, "`out`");
    FAILS(limber_graph_float_parameter(graph, NULL, &effort), NULL, "`name`");
    FAILS(limber_instance_new(NULL, 0, &no_instance), NULL, "`graph`");
    FAILS(limber_instance_update(NULL, 0), NULL, "`instance`");
    FAILS(limber_instance_set_world_transform(stick, NULL), NULL, "`world`");
    FAILS(limber_set_target(stick, look, NULL), NULL, "`value`");
    FAILS(limber_instance_run_tasks(stick, NULL, LIMBER_DETAIL_FULL, pose), NULL, "`scratch`");
    FAILS(limber_instance_run_tasks(stick, scratch, LIMBER_DETAIL_FULL, NULL), NULL, "`pose`");
    FAILS(limber_pose_model_matrices(pose, NULL, 2), NULL, "`out`");
    FAILS(limber_instance_save(stick, bytes, sizeof bytes, NULL), NULL, "`length`");
    FAILS(limber_instance_restore(stick, NULL, 10), NULL, "`bytes`");
    OK(limber_graph_free(NULL));
    OK(limber_instance_free(NULL));
    OK(limber_scratch_free(NULL));
    OK(limber_pose_free(NULL));
}

static void wrong_handles(void) {
    LimberMatrix plain = {{1}};
    void *handles[] = {graph, stick, scratch, pose, &plain};
    size_t number;
    for (int index = 0; index < 5; index++) {
        void *handle = handles[index];
        if (handle != graph) {
            FAILS(limber_graph_joint_count(handle, &number), WRONG_HANDLE, "graph");
            FAILS(limber_instance_reload(stick, handle), WRONG_HANDLE, "graph");
            FAILS(limber_graph_free(handle), WRONG_HANDLE, "graph");
        }
        if (handle != stick) {
            FAILS(limber_instance_update(handle, 1), WRONG_HANDLE, "instance");
            FAILS(limber_instance_free(handle), WRONG_HANDLE, "instance");
        }
        if (handle != scratch) {
            FAILS(limber_instance_run_tasks(stick, handle, LIMBER_DETAIL_FULL, pose), WRONG_HANDLE, "scratch");
            FAILS(limber_scratch_free(handle), WRONG_HANDLE, "scratch");
        }
        if (handle != pose) {
            FAILS(limber_instance_run_tasks(stick, scratch, LIMBER_DETAIL_FULL, handle), WRONG_HANDLE, "pose");
            FAILS(limber_pose_free(handle), WRONG_HANDLE, "pose");
        }
    }
}

static void wrong_names(void) {
    LimberFloatParameter handle, missing = {limber_id("sped")}, not_a_float = {limber_id("combo")};
    LimberBoolParameter not_a_bool = {limber_id("jump")};
    size_t joint;
    float number;
    char name[16];

    FAILS(limber_graph_float_parameter(graph, "sped", &handle), NOT_FOUND, "effort");
    FAILS(limber_graph_float_parameter(graph, "combo", &handle), WRONG_TYPE, "int");
    FAILS(limber_set_float(stick, missing, 1), NOT_FOUND, "no parameter");
    FAILS(limber_set_float(stick, not_a_float, 1), WRONG_TYPE, "`combo`");
    FAILS(limber_set_bool(stick, not_a_bool, true), WRONG_TYPE, "trigger");
    FAILS(limber_get_float(stick, not_a_float, &number), WRONG_TYPE, "`combo`");
    FAILS(limber_graph_find_joint(graph, "tail", &joint), NOT_FOUND, "`tail`");
    FAILS(limber_instance_name_of(stick, 1, name, sizeof name), NOT_FOUND, "0x1");
    FAILS(limber_instance_plug(stick, "seat", stick), NOT_FOUND, "`seat`");
}

static void wrong_numbers(void) {
    LimberFloatParameter effort = {limber_id("effort")};
    LimberTargetParameter look = {limber_id("look")};
    LimberTarget zeroed = {LIMBER_SPACE_WORLD, 0, {0, 0, 0}, {0, 0, 0, 0}};
    LimberTarget nowhere = {9, 0, {0, 0, 0}, {0, 0, 0, 1}};
    LimberTarget far_joint = {LIMBER_SPACE_JOINT, 65536, {0, 0, 0}, {0, 0, 0, 1}};
    LimberMatrix transposed = {{1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    LimberTransform locals[2] = {{{9, 9, 9}, {0, 0, 0, 1}, {1, 1, 1}}, {{NAN, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    LimberEvent event;
    LimberId id;
    const char *name;
    int32_t parent;

    FAILS(limber_instance_update(stick, -1), INVALID_ARGUMENT, "time step");
    FAILS(limber_instance_update(stick, NAN), INVALID_ARGUMENT, "time step");
    FAILS(limber_set_float(stick, effort, INFINITY), INVALID_ARGUMENT, "finite");
    FAILS(limber_set_target(stick, look, &zeroed), INVALID_ARGUMENT, "unit length");
    FAILS(limber_set_target(stick, look, &nowhere), INVALID_ARGUMENT, "LIMBER_SPACE_");
    FAILS(limber_set_target(stick, look, &far_joint), MISMATCH, "skeleton");
    FAILS(limber_instance_set_world_transform(stick, &transposed), INVALID_ARGUMENT, "transpose");
    FAILS(limber_instance_run_tasks(stick, scratch, 6, pose), INVALID_ARGUMENT, "LIMBER_DETAIL_");
    FAILS(limber_graph_joint_name(graph, 2, &name), INVALID_ARGUMENT, "joint 2");
    FAILS(limber_graph_joint_parent(graph, 2, &parent), INVALID_ARGUMENT, "joint 2");
    FAILS(limber_graph_parameter_name(graph, 7, &name), INVALID_ARGUMENT, "parameter 7");
    FAILS(limber_instance_event(stick, 2, &event), INVALID_ARGUMENT, "event 2");
    FAILS(limber_instance_curve_id(stick, 1, &id), INVALID_ARGUMENT, "curve 1");
    FAILS(limber_pose_set_local_transforms(pose, 1, locals, 2), MISMATCH, "pose of 2");
    FAILS(limber_pose_set_local_transforms(pose, (size_t)-1, locals, 2), MISMATCH, "pose of 2");
    FAILS(limber_pose_set_local_transforms(pose, 0, locals, 2), INVALID_ARGUMENT, "finite");
    OK(limber_pose_local_transforms(pose, locals, 2));
    EXPECT(locals[0].translation.x == 0);
}

/* Each is on the heap and exactly as short as it claims, so valgrind sees a write past its end. */
static void short_buffers(size_t snapshot_length) {
    void *matrix = malloc(sizeof(LimberMatrix)), *local = malloc(sizeof(LimberTransform));
    void *name = malloc(4), *snapshot = malloc(snapshot_length - 1);
    size_t needed = 0;

    FAILS(limber_pose_model_matrices(pose, matrix, 1), SHORT_BUFFER, "room for 2");
    FAILS(limber_pose_local_transforms(pose, local, 1), SHORT_BUFFER, "room for 2");
    FAILS(limber_instance_name_of(stick, limber_id("step"), name, 4), SHORT_BUFFER, "room for 5");
    FAILS(limber_instance_save(stick, snapshot, snapshot_length - 1, &needed), SHORT_BUFFER, "bytes");
    EXPECT(needed == snapshot_length);

    /* The pose has taken on a larger skeleton, which the buffer was not made for. */
    OK(limber_instance_run_tasks(stranger, scratch, LIMBER_DETAIL_FULL, pose));
    FAILS(limber_pose_model_matrices(pose, matrix, 1), SHORT_BUFFER, "room for");
    OK(limber_pose_joint_count(pose, &needed));
    EXPECT(needed > 2 && (matrix = realloc(matrix, needed * sizeof(LimberMatrix))));
    OK(limber_pose_model_matrices(pose, matrix, needed));
    free(matrix), free(local), free(name), free(snapshot);
}

int main(int count, char **arguments) {
    static unsigned char before[4096], after[4096];
    size_t length, length_after;

    EXPECT(count == 3);
    OK(limber_graph_open(arguments[1], &graph));
    OK(limber_graph_open(arguments[2], &other));
    OK(limber_instance_new(graph, 0, &stick));
    OK(limber_instance_new(other, 0, &stranger));
    OK(limber_scratch_new(graph, &scratch));
    OK(limber_pose_new(graph, &pose));
    OK(limber_instance_update(stick, 0.5f));
    OK(limber_instance_save(stick, before, sizeof before, &length));

    bad_files(arguments[1]);
    null_pointers();
    wrong_handles();
    wrong_names();
    wrong_numbers();
    short_buffers(length);
    FAILS(limber_instance_set_dataset(stick, other), MISMATCH, "another graph");
    FAILS(limber_instance_restore(stranger, before, length), MISMATCH, "another export");
    FAILS(limber_instance_restore(stick, before, length - 1), BAD_DATA, "cut short");

    OK(limber_instance_save(stick, after, sizeof after, &length_after));
    EXPECT(length_after == length && memcmp(before, after, length) == 0);

    OK(limber_graph_free(graph));
    OK(limber_graph_free(other));
    OK(limber_instance_free(stick));
    OK(limber_instance_free(stranger));
    OK(limber_scratch_free(scratch));
    OK(limber_pose_free(pose));
    return 0;
}
