import type { Graph } from "./graph.js";
import type { Pose } from "./pose.js";
import { Resource } from "./resource.js";
import { bytesOf } from "./source.js";
import { MATRIX_FLOATS } from "./wasm/abi.js";
import { check, wordResult } from "./wasm/call.js";
import { expectRoom, stageFloats, unstageFloats, withCopies } from "./wasm/memory.js";
import { out, wasm } from "./wasm/module.js";
import { encode } from "./wasm/names.js";

/** The joints that deform one mesh, for a renderer that skins by itself. It serves every dataset of its graph. */
export class Skin extends Resource {
  /** The number of its joints. */
  readonly jointCount: number;

  /** Takes the names of the mesh's joints and their inverse bind matrices, as the model file has them. */
  constructor(graph: Graph, joints: readonly string[], inverseBinds: ArrayLike<number>) {
    expectRoom(inverseBinds, joints.length * MATRIX_FLOATS);
    const skin = withCopies((copy) => {
      const names = copy(bytesOf(Uint32Array.from(joints, (name) => copy(encode(name)))));
      const matrices = copy(bytesOf(Float32Array.from(inverseBinds)));
      return wordResult(wasm.limber_skin_new(graph.pointer, names, matrices, joints.length, out));
    });
    super("skin", skin, wasm.limber_skin_free);
    this.jointCount = joints.length;
  }

  /** 16 numbers for each of its joints, which take vertices from the model file to the character's space. */
  matrices(pose: Pose, target?: Float32Array): Float32Array {
    const floats = this.jointCount * MATRIX_FLOATS;
    check(wasm.limber_pose_skinning_matrices(pose.pointer, this.pointer, stageFloats(floats), this.jointCount));
    return unstageFloats(floats, target);
  }
}
