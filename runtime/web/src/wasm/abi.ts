// The part of `limber.h` that this package calls, as WebAssembly passes it. A struct of one field travels as that
// field, and a larger one by its address.

import type { ErrorCode } from "../error.js";
import type { Detail, ParameterType } from "../types.js";

/** An address in the module's memory. */
export type Pointer = number;

/** 0, or a key of {@link ERROR_CODES}. */
export type Status = number;

/** The hash of a name. */
export type Id = bigint;

/** The module's exports. `wasm/build` leaves out the functions that are not named here. */
export interface Exports {
  memory: WebAssembly.Memory;
  limber_web_allocate(size: number): Pointer;
  limber_web_free(block: Pointer, size: number): void;
  limber_last_error(): Pointer;
  limber_id(name: Pointer): Id;

  limber_graph_load(bytes: Pointer, length: number, out: Pointer): Status;
  limber_graph_free(graph: Pointer): Status;
  limber_graph_dataset(graph: Pointer, out: Pointer): Status;
  limber_graph_import_scale(graph: Pointer, out: Pointer): Status;
  limber_graph_joint_count(graph: Pointer, out: Pointer): Status;
  limber_graph_joint_name(graph: Pointer, joint: number, out: Pointer): Status;
  limber_graph_joint_parent(graph: Pointer, joint: number, out: Pointer): Status;
  limber_graph_parameter_count(graph: Pointer, out: Pointer): Status;
  limber_graph_parameter_name(graph: Pointer, index: number, out: Pointer): Status;
  limber_graph_parameter_kind(graph: Pointer, index: number, out: Pointer): Status;
  limber_graph_socket_count(graph: Pointer, out: Pointer): Status;
  limber_graph_socket_name(graph: Pointer, index: number, out: Pointer): Status;
  limber_graph_socket_joint(graph: Pointer, name: Pointer, out: Pointer): Status;
  limber_graph_socket_offset(graph: Pointer, name: Pointer, out: Pointer): Status;

  limber_instance_new(graph: Pointer, seed: bigint, out: Pointer): Status;
  limber_instance_free(instance: Pointer): Status;
  limber_instance_update(instance: Pointer, dt: number): Status;
  limber_instance_time(instance: Pointer, out: Pointer): Status;
  limber_instance_mobility(instance: Pointer, out: Pointer): Status;
  limber_instance_root_motion(instance: Pointer, out: Pointer): Status;
  limber_instance_world_transform(instance: Pointer, out: Pointer): Status;
  limber_instance_set_world_transform(instance: Pointer, world: Pointer): Status;
  limber_apply_root_motion(motion: Pointer, world: Pointer): Status;
  limber_instance_event_count(instance: Pointer, out: Pointer): Status;
  limber_instance_event(instance: Pointer, index: number, out: Pointer): Status;
  limber_instance_name_of(instance: Pointer, id: Id, out: Pointer, capacity: number): Status;
  limber_instance_curve(instance: Pointer, id: Id, out: Pointer): Status;
  limber_instance_curve_count(instance: Pointer, out: Pointer): Status;
  limber_instance_curve_id(instance: Pointer, index: number, out: Pointer): Status;
  limber_instance_morph_curve(instance: Pointer, part: Pointer, shape: Pointer, index: number, out: Pointer): Status;
  limber_instance_state_count(instance: Pointer, out: Pointer): Status;
  limber_instance_state(instance: Pointer, index: number, out: Pointer, capacity: number): Status;
  limber_instance_is_in_state(instance: Pointer, path: Pointer, out: Pointer): Status;
  limber_instance_gives_pose(instance: Pointer, detail: number, out: Pointer): Status;
  limber_instance_task_count(instance: Pointer, out: Pointer): Status;
  limber_instance_run_tasks(instance: Pointer, scratch: Pointer, detail: number, pose: Pointer): Status;
  limber_instance_set_dataset(instance: Pointer, graph: Pointer): Status;
  limber_instance_reload(instance: Pointer, graph: Pointer): Status;
  limber_instance_snapshot_size(instance: Pointer, out: Pointer): Status;
  limber_instance_save(instance: Pointer, out: Pointer, capacity: number, length: Pointer): Status;
  limber_instance_restore(instance: Pointer, bytes: Pointer, length: number): Status;
  limber_instance_plug(instance: Pointer, slot: Pointer, guest: Pointer): Status;
  limber_instance_unplug(instance: Pointer, slot: Pointer): Status;
  limber_instance_guest(instance: Pointer, slot: Pointer, out: Pointer): Status;
  limber_instance_supply_pose(instance: Pointer, slot: Pointer, pose: Pointer, motion: Pointer): Status;
  limber_instance_withdraw_pose(instance: Pointer, slot: Pointer): Status;

  limber_fire(instance: Pointer, parameter: Id): Status;
  limber_set_bool(instance: Pointer, parameter: Id, value: number): Status;
  limber_set_int(instance: Pointer, parameter: Id, value: number): Status;
  limber_set_float(instance: Pointer, parameter: Id, value: number): Status;
  limber_set_id(instance: Pointer, parameter: Id, value: Id): Status;
  limber_set_vector(instance: Pointer, parameter: Id, value: Pointer): Status;
  limber_set_target(instance: Pointer, parameter: Id, value: Pointer): Status;
  limber_get_bool(instance: Pointer, parameter: Id, out: Pointer): Status;
  limber_get_trigger(instance: Pointer, parameter: Id, out: Pointer): Status;
  limber_get_int(instance: Pointer, parameter: Id, out: Pointer): Status;
  limber_get_float(instance: Pointer, parameter: Id, out: Pointer): Status;
  limber_get_id(instance: Pointer, parameter: Id, out: Pointer): Status;
  limber_get_vector(instance: Pointer, parameter: Id, out: Pointer): Status;
  limber_get_target(instance: Pointer, parameter: Id, out: Pointer): Status;

  limber_scratch_new(graph: Pointer, out: Pointer): Status;
  limber_pose_new(graph: Pointer, out: Pointer): Status;
  limber_pose_free(pose: Pointer): Status;
  limber_pose_joint_count(pose: Pointer, out: Pointer): Status;
  limber_pose_model_matrices(pose: Pointer, out: Pointer, capacity: number): Status;
  limber_pose_local_transforms(pose: Pointer, out: Pointer, capacity: number): Status;
  limber_pose_set_local_transforms(pose: Pointer, first: number, transforms: Pointer, count: number): Status;
  limber_pose_socket_matrix(pose: Pointer, name: Pointer, out: Pointer): Status;
  limber_pose_skinning_matrices(pose: Pointer, skin: Pointer, out: Pointer, capacity: number): Status;
  limber_pose_rig_transforms(pose: Pointer, rig: Pointer, out: Pointer, capacity: number): Status;

  limber_skin_new(graph: Pointer, names: Pointer, inverseBinds: Pointer, count: number, out: Pointer): Status;
  limber_skin_free(skin: Pointer): Status;
  limber_rig_new(graph: Pointer, nodes: Pointer, count: number, out: Pointer): Status;
  limber_rig_free(rig: Pointer): Status;
  limber_rig_node_count(rig: Pointer, out: Pointer): Status;
  limber_rig_nodes(rig: Pointer, out: Pointer, capacity: number): Status;
  limber_rig_joint_node(rig: Pointer, joint: number, out: Pointer): Status;
}

export const SHORT_BUFFER: Status = 4;
export const NOT_FOUND: Status = 8;

/** Any other status means that an argument is not the object that it should be. */
export const ERROR_CODES: Partial<Record<Status, ErrorCode>> = {
  [SHORT_BUFFER]: "short-buffer",
  6: "bad-data",
  7: "newer-format",
  [NOT_FOUND]: "not-found",
  9: "wrong-type",
  10: "mismatch",
};

// Each list is in the order of its constants.
export const PARAMETER_TYPES: readonly ParameterType[] = ["bool", "trigger", "int", "float", "id", "vector", "target"];
export const DETAILS: readonly Detail[] = ["full", "no-physics", "no-ik", "no-pose", "fewer-joints", "far"];
export const EVENT_KINDS = ["instant", "ranged", "entry", "fully-in", "exit", "timed", "tag"] as const;
export const EVENT_VALUE_TYPES = ["none", "number", "id", "joint"] as const;
export const SPACE = { none: 0, world: 1, character: 2, joint: 3 } as const;

/** The bytes in a pointer, a size or a float. */
export const WORD = 4;
export const MATRIX_FLOATS = 16;
export const TRANSFORM_FLOATS = 10;

// The offsets of the fields of structs, in bytes.
export const TRANSFORM = { translation: 0, rotation: 12, scale: 28 } as const;
export const ROOT_MOTION = { yaw: 12, size: 16 } as const;
export const TARGET = { space: 0, joint: 4, position: 8, rotation: 20 } as const;
export const SCENE_NODE = { name: 0, parent: 4, isBone: 8, rest: 12, size: 52 } as const;
export const EVENT = {
  id: 0,
  kind: 8,
  weight: 12,
  count: 16,
  fraction: 20,
  outgoing: 24,
  began: 25,
  ended: 26,
  valueType: 27,
  valueNumber: 28,
  valueId: 32,
  valueJoint: 40,
} as const;
