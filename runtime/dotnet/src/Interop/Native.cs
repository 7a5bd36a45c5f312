using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Limber.Interop
{
    /// <summary>
    /// The functions of limber.h, to which the tests hold them. Every argument is blittable, so no runtime marshals one.
    /// The library's unsafe code only passes these functions pointers to locals, to pinned spans and to leased objects.
    /// </summary>
    internal static unsafe class Native
    {
        public const uint ApiVersion = 2;

        private const string Library = "limber_capi";
        private const CallingConvention Cdecl = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint limber_api_version();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* limber_version();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* limber_last_error();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_crowd_update(NativeCrowdMember* members, nuint count, IntPtr scratch);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_recorder_open(byte* path, IntPtr* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_recorder_record(IntPtr recorder, IntPtr instance, float dt);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_recorder_flush(IntPtr recorder);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_recorder_free(IntPtr recorder);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_link_open(IntPtr* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_link_open_at(byte* address, byte* token, IntPtr* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_link_port(IntPtr link, ushort* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_link_serve(IntPtr link, byte* name, IntPtr instance, float dt);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_link_free(IntPtr link);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_open(byte* path, IntPtr* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_load(void* bytes, nuint length, IntPtr* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_free(IntPtr graph);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_dataset(IntPtr graph, byte** @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_joint_count(IntPtr graph, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_joint_name(IntPtr graph, nuint joint, byte** @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_joint_parent(IntPtr graph, nuint joint, int* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_find_joint(IntPtr graph, byte* name, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_parameter_count(IntPtr graph, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_parameter_name(IntPtr graph, nuint index, byte** @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_parameter_kind(IntPtr graph, nuint index, ParameterKind* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_new(IntPtr graph, ulong seed, IntPtr* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_clone(IntPtr instance, IntPtr* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_free(IntPtr instance);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_update(IntPtr instance, float dt);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_instance_set_world_transform(IntPtr instance, Matrix4x4* world);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_instance_world_transform(IntPtr instance, Matrix4x4* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_set_dataset(IntPtr instance, IntPtr graph);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_reload(IntPtr instance, IntPtr graph);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Id limber_id(byte* name);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_name_of(IntPtr instance, Id id, byte* @out, nuint capacity);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_bool_parameter(IntPtr graph, byte* name, BoolParameter* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_trigger_parameter(IntPtr graph, byte* name, TriggerParameter* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_int_parameter(IntPtr graph, byte* name, IntParameter* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_float_parameter(IntPtr graph, byte* name, FloatParameter* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_id_parameter(IntPtr graph, byte* name, IdParameter* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_vector_parameter(IntPtr graph, byte* name, VectorParameter* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_target_parameter(IntPtr graph, byte* name, TargetParameter* @out);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_set_bool(IntPtr instance, BoolParameter parameter, byte value);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_fire(IntPtr instance, TriggerParameter parameter);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_set_int(IntPtr instance, IntParameter parameter, int value);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_set_float(IntPtr instance, FloatParameter parameter, float value);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_set_id(IntPtr instance, IdParameter parameter, Id value);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_set_vector(IntPtr instance, VectorParameter parameter, Vector3 value);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_set_target(IntPtr instance, TargetParameter parameter, Target* value);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_get_bool(IntPtr instance, BoolParameter parameter, byte* @out);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_get_trigger(IntPtr instance, TriggerParameter parameter, byte* @out);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_get_int(IntPtr instance, IntParameter parameter, int* @out);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_get_float(IntPtr instance, FloatParameter parameter, float* @out);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_get_id(IntPtr instance, IdParameter parameter, Id* @out);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_get_vector(IntPtr instance, VectorParameter parameter, Vector3* @out);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_get_target(IntPtr instance, TargetParameter parameter, Target* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_before_physics(
            IntPtr instance, IntPtr scratch, NativePhysics* physics, Detail detail);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_after_physics(IntPtr instance, NativePhysics* physics);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_has_ragdolls(IntPtr instance, byte* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_remove_ragdolls(IntPtr instance, NativePhysics* physics);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_scratch_new(IntPtr graph, IntPtr* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_scratch_free(IntPtr scratch);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_pose_new(IntPtr graph, IntPtr* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_pose_free(IntPtr pose);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_task_count(IntPtr instance, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_gives_pose(IntPtr instance, Detail detail, byte* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_buffer_count(IntPtr instance, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_run_tasks(
            IntPtr instance, IntPtr scratch, Detail detail, IntPtr pose);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_pose_joint_count(IntPtr pose, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_pose_model_matrices(IntPtr pose, Matrix4x4* @out, nuint capacity);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_pose_local_transforms(IntPtr pose, JointTransform* @out, nuint capacity);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_pose_set_local_transforms(
            IntPtr pose, nuint first, JointTransform* transforms, nuint count);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_instance_root_motion(IntPtr instance, RootMotion* @out);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_apply_root_motion(RootMotion motion, Matrix4x4* world);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_time(IntPtr instance, double* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_mobility(IntPtr instance, float* @out);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_instance_event_count(IntPtr instance, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_instance_event(IntPtr instance, nuint index, GraphEvent* @out);

        [DllImport(Library, CallingConvention = Cdecl), SuppressGCTransition]
        public static extern LimberStatus limber_instance_curve(IntPtr instance, Id id, float* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_curve_count(IntPtr instance, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_curve_id(IntPtr instance, nuint index, Id* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_rig_new(IntPtr graph, NativeSceneNode* nodes, nuint count, IntPtr* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_rig_free(IntPtr rig);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_rig_node_count(IntPtr rig, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_rig_nodes(IntPtr rig, uint* @out, nuint capacity);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_rig_joint_node(IntPtr rig, nuint joint, int* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_pose_rig_transforms(
            IntPtr pose, IntPtr rig, JointTransform* @out, nuint capacity);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_morph_curve(
            IntPtr instance, byte* part, byte* shape, nuint index, Id* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_import_scale(IntPtr graph, float* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_skin_new(
            IntPtr graph, byte** names, Matrix4x4* inverseBinds, nuint count, IntPtr* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_skin_free(IntPtr skin);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_pose_skinning_matrices(
            IntPtr pose, IntPtr skin, Matrix4x4* @out, nuint capacity);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_plug(IntPtr instance, byte* slot, IntPtr guest);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_unplug(IntPtr instance, byte* slot);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_guest(IntPtr instance, byte* slot, IntPtr* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_supply_pose(
            IntPtr instance, byte* slot, IntPtr pose, RootMotion motion);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_withdraw_pose(IntPtr instance, byte* slot);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_snapshot_size(IntPtr instance, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_save(IntPtr instance, void* @out, nuint capacity, nuint* length);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_restore(IntPtr instance, void* bytes, nuint length);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_socket_count(IntPtr graph, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_socket_name(IntPtr graph, nuint index, byte** @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_socket_joint(IntPtr graph, byte* name, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_graph_socket_offset(IntPtr graph, byte* name, JointTransform* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_pose_socket_matrix(IntPtr pose, byte* name, Matrix4x4* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_state_count(IntPtr instance, nuint* @out);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_state(IntPtr instance, nuint index, byte* @out, nuint capacity);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern LimberStatus limber_instance_is_in_state(IntPtr instance, byte* path, byte* @out);
    }
}
