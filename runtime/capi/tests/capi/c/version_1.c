/* Version 1 of the API, which every later library must still serve. Add a file for the next; never edit this one. */
#include <stddef.h>

#include "expect.h"

/* The library has the function, and the header gives it this type. */
#define HAS(result, name, arguments)                \
    do {                                            \
        result(*volatile function) arguments = name; \
        EXPECT(function);                           \
    } while (0)

#define AT(type, field, offset) EXPECT(offsetof(type, field) == offset)

static void functions(void) {
    HAS(uint32_t, limber_api_version, (void));
    HAS(const char *, limber_version, (void));
    HAS(const char *, limber_last_error, (void));
    HAS(LimberStatus, limber_graph_open, (const char *, LimberGraph **));
    HAS(LimberStatus, limber_graph_load, (const void *, size_t, LimberGraph **));
    HAS(LimberStatus, limber_graph_free, (LimberGraph *));
    HAS(LimberStatus, limber_graph_dataset, (const LimberGraph *, const char **));
    HAS(LimberStatus, limber_graph_joint_count, (const LimberGraph *, size_t *));
    HAS(LimberStatus, limber_graph_joint_name, (const LimberGraph *, size_t, const char **));
    HAS(LimberStatus, limber_graph_joint_parent, (const LimberGraph *, size_t, int32_t *));
    HAS(LimberStatus, limber_graph_find_joint, (const LimberGraph *, const char *, size_t *));
    HAS(LimberStatus, limber_graph_parameter_count, (const LimberGraph *, size_t *));
    HAS(LimberStatus, limber_graph_parameter_name, (const LimberGraph *, size_t, const char **));
    HAS(LimberStatus, limber_graph_parameter_kind, (const LimberGraph *, size_t, LimberParameterKind *));
    HAS(LimberStatus, limber_instance_new, (const LimberGraph *, uint64_t, LimberInstance **));
    HAS(LimberStatus, limber_instance_clone, (const LimberInstance *, LimberInstance **));
    HAS(LimberStatus, limber_instance_free, (LimberInstance *));
    HAS(LimberStatus, limber_instance_update, (LimberInstance *, float));
    HAS(LimberStatus, limber_instance_set_world_transform, (LimberInstance *, const LimberMatrix *));
    HAS(LimberStatus, limber_instance_world_transform, (const LimberInstance *, LimberMatrix *));
    HAS(LimberStatus, limber_instance_set_dataset, (LimberInstance *, const LimberGraph *));
    HAS(LimberStatus, limber_instance_reload, (LimberInstance *, const LimberGraph *));
    HAS(LimberId, limber_id, (const char *));
    HAS(LimberStatus, limber_instance_name_of, (const LimberInstance *, LimberId, char *, size_t));
    HAS(LimberStatus, limber_graph_bool_parameter, (const LimberGraph *, const char *, LimberBoolParameter *));
    HAS(LimberStatus, limber_graph_trigger_parameter, (const LimberGraph *, const char *, LimberTriggerParameter *));
    HAS(LimberStatus, limber_graph_int_parameter, (const LimberGraph *, const char *, LimberIntParameter *));
    HAS(LimberStatus, limber_graph_float_parameter, (const LimberGraph *, const char *, LimberFloatParameter *));
    HAS(LimberStatus, limber_graph_id_parameter, (const LimberGraph *, const char *, LimberIdParameter *));
    HAS(LimberStatus, limber_graph_vector_parameter, (const LimberGraph *, const char *, LimberVectorParameter *));
    HAS(LimberStatus, limber_graph_target_parameter, (const LimberGraph *, const char *, LimberTargetParameter *));
    HAS(LimberStatus, limber_set_bool, (LimberInstance *, LimberBoolParameter, bool));
    HAS(LimberStatus, limber_fire, (LimberInstance *, LimberTriggerParameter));
    HAS(LimberStatus, limber_set_int, (LimberInstance *, LimberIntParameter, int32_t));
    HAS(LimberStatus, limber_set_float, (LimberInstance *, LimberFloatParameter, float));
    HAS(LimberStatus, limber_set_id, (LimberInstance *, LimberIdParameter, LimberId));
    HAS(LimberStatus, limber_set_vector, (LimberInstance *, LimberVectorParameter, LimberVec3));
    HAS(LimberStatus, limber_set_target, (LimberInstance *, LimberTargetParameter, const LimberTarget *));
    HAS(LimberStatus, limber_get_bool, (const LimberInstance *, LimberBoolParameter, bool *));
    HAS(LimberStatus, limber_get_trigger, (const LimberInstance *, LimberTriggerParameter, bool *));
    HAS(LimberStatus, limber_get_int, (const LimberInstance *, LimberIntParameter, int32_t *));
    HAS(LimberStatus, limber_get_float, (const LimberInstance *, LimberFloatParameter, float *));
    HAS(LimberStatus, limber_get_id, (const LimberInstance *, LimberIdParameter, LimberId *));
    HAS(LimberStatus, limber_get_vector, (const LimberInstance *, LimberVectorParameter, LimberVec3 *));
    HAS(LimberStatus, limber_get_target, (const LimberInstance *, LimberTargetParameter, LimberTarget *));
    HAS(LimberStatus, limber_scratch_new, (const LimberGraph *, LimberScratch **));
    HAS(LimberStatus, limber_scratch_free, (LimberScratch *));
    HAS(LimberStatus, limber_pose_new, (const LimberGraph *, LimberPose **));
    HAS(LimberStatus, limber_pose_free, (LimberPose *));
    HAS(LimberStatus, limber_instance_task_count, (const LimberInstance *, size_t *));
    HAS(LimberStatus, limber_instance_buffer_count, (const LimberInstance *, size_t *));
    HAS(LimberStatus, limber_instance_run_tasks, (LimberInstance *, LimberScratch *, LimberDetail, LimberPose *));
    HAS(LimberStatus, limber_pose_joint_count, (const LimberPose *, size_t *));
    HAS(LimberStatus, limber_pose_model_matrices, (LimberPose *, LimberMatrix *, size_t));
    HAS(LimberStatus, limber_pose_local_transforms, (const LimberPose *, LimberTransform *, size_t));
    HAS(LimberStatus, limber_pose_set_local_transforms, (LimberPose *, size_t, const LimberTransform *, size_t));
    HAS(LimberStatus, limber_instance_root_motion, (const LimberInstance *, LimberRootMotion *));
    HAS(LimberStatus, limber_apply_root_motion, (LimberRootMotion, LimberMatrix *));
    HAS(LimberStatus, limber_instance_time, (const LimberInstance *, double *));
    HAS(LimberStatus, limber_instance_mobility, (const LimberInstance *, float *));
    HAS(LimberStatus, limber_instance_event_count, (const LimberInstance *, size_t *));
    HAS(LimberStatus, limber_instance_event, (const LimberInstance *, size_t, LimberEvent *));
    HAS(LimberStatus, limber_instance_curve, (const LimberInstance *, LimberId, float *));
    HAS(LimberStatus, limber_instance_curve_count, (const LimberInstance *, size_t *));
    HAS(LimberStatus, limber_instance_curve_id, (const LimberInstance *, size_t, LimberId *));
    HAS(LimberStatus, limber_instance_plug, (LimberInstance *, const char *, const LimberInstance *));
    HAS(LimberStatus, limber_instance_unplug, (LimberInstance *, const char *));
    HAS(LimberStatus, limber_instance_guest, (LimberInstance *, const char *, LimberInstance **));
    HAS(LimberStatus, limber_instance_supply_pose,
        (LimberInstance *, const char *, const LimberPose *, LimberRootMotion));
    HAS(LimberStatus, limber_instance_withdraw_pose, (LimberInstance *, const char *));
    HAS(LimberStatus, limber_instance_snapshot_size, (const LimberInstance *, size_t *));
    HAS(LimberStatus, limber_instance_save, (const LimberInstance *, void *, size_t, size_t *));
    HAS(LimberStatus, limber_instance_restore, (LimberInstance *, const void *, size_t));
}

static void constants(void) {
    EXPECT(LIMBER_OK == 0);
    EXPECT(LIMBER_ERROR_NULL == 1);
    EXPECT(LIMBER_ERROR_WRONG_HANDLE == 2);
    EXPECT(LIMBER_ERROR_INVALID_ARGUMENT == 3);
    EXPECT(LIMBER_ERROR_SHORT_BUFFER == 4);
    EXPECT(LIMBER_ERROR_IO == 5);
    EXPECT(LIMBER_ERROR_BAD_DATA == 6);
    EXPECT(LIMBER_ERROR_NEWER_FORMAT == 7);
    EXPECT(LIMBER_ERROR_NOT_FOUND == 8);
    EXPECT(LIMBER_ERROR_WRONG_TYPE == 9);
    EXPECT(LIMBER_ERROR_MISMATCH == 10);
    EXPECT(LIMBER_ERROR_INTERNAL == 11);
    EXPECT(LIMBER_PARAMETER_BOOL == 0);
    EXPECT(LIMBER_PARAMETER_TRIGGER == 1);
    EXPECT(LIMBER_PARAMETER_INT == 2);
    EXPECT(LIMBER_PARAMETER_FLOAT == 3);
    EXPECT(LIMBER_PARAMETER_ID == 4);
    EXPECT(LIMBER_PARAMETER_VECTOR == 5);
    EXPECT(LIMBER_PARAMETER_TARGET == 6);
    EXPECT(LIMBER_DETAIL_FULL == 0);
    EXPECT(LIMBER_DETAIL_NO_PHYSICS == 1);
    EXPECT(LIMBER_DETAIL_NO_IK == 2);
    EXPECT(LIMBER_DETAIL_NO_POSE == 3);
    EXPECT(LIMBER_EVENT_INSTANT == 0);
    EXPECT(LIMBER_EVENT_RANGED == 1);
    EXPECT(LIMBER_EVENT_ENTRY == 2);
    EXPECT(LIMBER_EVENT_FULLY_IN == 3);
    EXPECT(LIMBER_EVENT_EXIT == 4);
    EXPECT(LIMBER_EVENT_TIMED == 5);
    EXPECT(LIMBER_EVENT_TAG == 6);
    EXPECT(LIMBER_SPACE_NONE == 0);
    EXPECT(LIMBER_SPACE_WORLD == 1);
    EXPECT(LIMBER_SPACE_CHARACTER == 2);
    EXPECT(LIMBER_SPACE_JOINT == 3);
}

static void layouts(void) {
    EXPECT(LIMBER_API_VERSION >= 1 && sizeof(LimberStatus) == 4 && sizeof(LimberId) == 8);
    EXPECT(sizeof(LimberDetail) == 4 && sizeof(LimberParameterKind) == 4);
    EXPECT(sizeof(LimberBoolParameter) == 8);
    EXPECT(sizeof(LimberTriggerParameter) == 8);
    EXPECT(sizeof(LimberIntParameter) == 8);
    EXPECT(sizeof(LimberFloatParameter) == 8);
    EXPECT(sizeof(LimberIdParameter) == 8);
    EXPECT(sizeof(LimberVectorParameter) == 8);
    EXPECT(sizeof(LimberTargetParameter) == 8);
    EXPECT(sizeof(LimberVec3) == 12);
    AT(LimberVec3, y, 4);
    AT(LimberVec3, z, 8);
    EXPECT(sizeof(LimberQuat) == 16);
    AT(LimberQuat, y, 4);
    AT(LimberQuat, z, 8);
    AT(LimberQuat, w, 12);
    EXPECT(sizeof(LimberMatrix) == 64);
    EXPECT(sizeof(LimberTransform) == 40);
    AT(LimberTransform, rotation, 12);
    AT(LimberTransform, scale, 28);
    EXPECT(sizeof(LimberRootMotion) == 16);
    AT(LimberRootMotion, yaw, 12);
    EXPECT(sizeof(LimberTarget) == 36);
    AT(LimberTarget, joint, 4);
    AT(LimberTarget, position, 8);
    AT(LimberTarget, rotation, 20);
    EXPECT(sizeof(LimberEvent) == 48);
    AT(LimberEvent, kind, 8);
    AT(LimberEvent, weight, 12);
    AT(LimberEvent, count, 16);
    AT(LimberEvent, fraction, 20);
    AT(LimberEvent, outgoing, 24);
    AT(LimberEvent, began, 25);
    AT(LimberEvent, ended, 26);
}

int main(void) {
    functions();
    constants();
    layouts();
    return 0;
}
