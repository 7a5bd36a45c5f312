import { Group, type Object3D } from "three";
import { unknownName } from "../error.js";
import type { Graph } from "../graph.js";
import type { Pose } from "../pose.js";

/** The objects that stand at a character's sockets. Each is named after its socket. */
export class Sockets {
  readonly #root: Object3D;
  readonly #mounts: { name: string; object: Object3D }[] = [];

  constructor(root: Object3D) {
    this.#root = root;
  }

  get(name: string, graph: Graph): Object3D {
    const known = this.#mounts.find((mount) => mount.name === name);
    if (known !== undefined) return known.object;
    if (!hasSocket(graph, name)) {
      const names = graph.sockets.map((socket) => socket.name);
      throw unknownName("socket", name, names);
    }
    // Under a bone, a prop would take on the model file's units.
    const object = new Group();
    object.name = name;
    object.matrixAutoUpdate = false;
    this.#root.add(object);
    this.#mounts.push({ name, object });
    return object;
  }

  /** `graph` is the one that filled the pose. */
  apply(pose: Pose, graph: Graph): void {
    for (let index = 0; index < this.#mounts.length; index++) {
      const { name, object } = this.#mounts[index];
      object.visible = hasSocket(graph, name);
      if (object.visible) {
        pose.socketMatrix(name, object.matrix.elements);
        object.matrixWorldNeedsUpdate = true;
      }
    }
  }

  dispose(): void {
    for (const { object } of this.#mounts) object.removeFromParent();
  }
}

/** `some` would allocate a closure in each frame. */
function hasSocket({ sockets }: Graph, name: string): boolean {
  for (let index = 0; index < sockets.length; index++) {
    if (sockets[index].name === name) return true;
  }
  return false;
}
