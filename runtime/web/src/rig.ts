import type { Graph } from "./graph.js";
import type { Pose } from "./pose.js";
import { Resource } from "./resource.js";
import type { Transform } from "./types.js";
import { SCENE_NODE, TRANSFORM_FLOATS, WORD } from "./wasm/abi.js";
import { check, intResult, wordResult } from "./wasm/call.js";
import { heap, stage, stageFloats, unstageFloats, withCopies } from "./wasm/memory.js";
import { out, wasm } from "./wasm/module.js";
import { encode } from "./wasm/names.js";
import { writeTransform } from "./wasm/structs.js";

/** A bone or another node of the model as an engine has loaded it. */
export interface SceneNode {
  /** Its name in the engine. */
  name: string;
  /** The index of its parent, or -1 if it lies directly in the character's space. */
  parent: number;
  /** Whether a skinned mesh follows it. */
  isBone: boolean;
  /** Its place relative to that parent before anything animated it. */
  rest: Transform;
}

/**
 * Ties a graph's joints to the nodes of its model in an engine's scene, whatever the model's import settings and
 * however the engine has renamed them. It serves every copy of that scene, and every dataset of the graph.
 */
export class Rig extends Resource {
  /** The nodes that it drives, as indices into the scene's list. */
  readonly nodes: readonly number[];
  /** For each joint, the index of its node, or -1 if the scene lacks it. */
  readonly jointNodes: readonly number[];

  /** `scene` has the nodes under the character, in any order. */
  constructor(graph: Graph, scene: readonly SceneNode[]) {
    const rig = withCopies((copy) => {
      const list = copy(new Uint8Array(scene.length * SCENE_NODE.size));
      for (const [index, node] of scene.entries()) {
        const address = list + index * SCENE_NODE.size;
        const name = copy(encode(node.name));
        heap().setUint32(address + SCENE_NODE.name, name, true);
        heap().setInt32(address + SCENE_NODE.parent, node.parent, true);
        heap().setUint8(address + SCENE_NODE.isBone, node.isBone ? 1 : 0);
        writeTransform(address + SCENE_NODE.rest, node.rest);
      }
      return wordResult(wasm.limber_rig_new(graph.pointer, list, scene.length, out));
    });
    super("rig", rig, wasm.limber_rig_free);
    const length = wordResult(wasm.limber_rig_node_count(rig, out));
    const indices = stage(length * WORD);
    check(wasm.limber_rig_nodes(rig, indices, length));
    this.nodes = Array.from({ length }, (_, index) => heap().getUint32(indices + index * WORD, true));
    this.jointNodes = graph.joints.map((_, joint) => intResult(wasm.limber_rig_joint_node(rig, joint, out)));
  }

  /** 10 numbers for each of its {@link nodes}: the translation, quaternion and scale, relative to the node's parent. */
  transforms(pose: Pose, target?: Float32Array): Float32Array {
    const floats = this.nodes.length * TRANSFORM_FLOATS;
    check(wasm.limber_pose_rig_transforms(pose.pointer, this.pointer, stageFloats(floats), this.nodes.length));
    return unstageFloats(floats, target);
  }
}
