import { LimberError } from "./error.js";
import type { Graph } from "./graph.js";
import { Resource } from "./resource.js";
import type { Matrix, Names } from "./types.js";
import { MATRIX_FLOATS, TRANSFORM_FLOATS } from "./wasm/abi.js";
import { check, wordResult } from "./wasm/call.js";
import { stagedFloats, stageFloats, unstageFloats } from "./wasm/memory.js";
import { out, wasm } from "./wasm/module.js";
import { stageName } from "./wasm/names.js";
import { readMatrix } from "./wasm/structs.js";

/**
 * A transform for each joint, which {@link Instance.pose} fills. One can serve many characters in turn.
 *
 * A method that takes a `target` fills and returns it, and makes a new array without one.
 */
export class Pose<N extends Names = Names> extends Resource {
  /** The rest pose of a graph's skeleton. */
  constructor(graph: Graph<N>) {
    super("pose", wordResult(wasm.limber_pose_new(graph.pointer, out)), wasm.limber_pose_free);
  }

  /** The number of joints. */
  get jointCount(): number {
    return wordResult(wasm.limber_pose_joint_count(this.pointer, out));
  }

  /** 16 numbers for each joint: its matrix in the character's space. A mesh takes those of a {@link Skin}. */
  modelMatrices(target?: Float32Array): Float32Array {
    const joints = this.jointCount;
    check(wasm.limber_pose_model_matrices(this.pointer, stageFloats(joints * MATRIX_FLOATS), joints));
    return unstageFloats(joints * MATRIX_FLOATS, target);
  }

  /** 10 numbers for each joint: its translation, quaternion and scale, relative to its parent. */
  localTransforms(target?: Float32Array): Float32Array {
    const joints = this.jointCount;
    check(wasm.limber_pose_local_transforms(this.pointer, stageFloats(joints * TRANSFORM_FLOATS), joints));
    return unstageFloats(joints * TRANSFORM_FLOATS, target);
  }

  /** Replaces the {@link localTransforms} from the joint `first` on, to adjust a pose or to fill one for a slot. */
  setLocalTransforms(transforms: ArrayLike<number>, first = 0): void {
    const count = transforms.length / TRANSFORM_FLOATS;
    if (!Number.isInteger(count)) {
      throw new LimberError("invalid-argument", `give 10 numbers for each joint, and not ${transforms.length} in all`);
    }
    const block = stageFloats(transforms.length);
    stagedFloats(transforms.length).set(transforms);
    check(wasm.limber_pose_set_local_transforms(this.pointer, first, block, count));
  }

  /** A socket's matrix in the character's space, as the dataset that last filled this pose has it. */
  socketMatrix(name: N["sockets"]): Float32Array;
  socketMatrix<Target extends Matrix>(name: N["sockets"], target: Target): Target;
  socketMatrix(name: N["sockets"], target: Matrix = new Float32Array(MATRIX_FLOATS)): Matrix {
    check(wasm.limber_pose_socket_matrix(this.pointer, stageName(name), out));
    return readMatrix(out, target);
  }
}
