import { unknownName } from "./error.js";
import { Resource } from "./resource.js";
import { bytesOf, labelOf, read, type Source } from "./source.js";
import type { Names, ParameterType, Transform } from "./types.js";
import { PARAMETER_TYPES } from "./wasm/abi.js";
import { check, floatResult, intResult, lastError, listResult, textResult, wordResult } from "./wasm/call.js";
import { withCopies } from "./wasm/memory.js";
import { expectModule, init, out, wasm } from "./wasm/module.js";
import { stageName } from "./wasm/names.js";
import { readTransform } from "./wasm/structs.js";

/** A joint of a skeleton. */
export interface Joint {
  readonly name: string;
  /** The index of its parent, which comes before it, or -1. */
  readonly parent: number;
}

/** An input of a graph. */
export interface Parameter {
  readonly name: string;
  readonly type: ParameterType;
}

/** A named place on a joint, for a weapon, a hat or an effect. */
export interface Socket<N extends Names = Names> {
  readonly name: N["sockets"];
  /** The index of the joint that carries it. */
  readonly joint: number;
  /** Its place in that joint's space. */
  readonly offset: Transform;
}

/**
 * A loaded export: the logic, the skeleton and one dataset's clips. It never changes, and characters share it. They
 * play on after it is disposed of.
 */
export class Graph<N extends Names = Names> extends Resource {
  /** The name of the dataset that was exported. */
  readonly dataset: string;
  /** The metres in one unit of the model file. */
  readonly importScale: number;
  /** The joints, in the order of a pose's matrices. */
  readonly joints: readonly Joint[];
  /** The parameters, in the editor's order. */
  readonly parameters: readonly Parameter[];
  /** The dataset's sockets. */
  readonly sockets: readonly Socket<N>[];

  readonly #types: Map<string, ParameterType>;

  /** Loads an export, and the WebAssembly module if that is not there yet. */
  static async load<N extends Names = Names>(source: Source): Promise<Graph<N>> {
    const [bytes] = await Promise.all([read(source), init()]);
    return Graph.parse(bytes, labelOf(source));
  }

  /** Reads an export from its bytes, once {@link init} has finished. An error names the `file`. */
  static parse<N extends Names = Names>(data: ArrayBuffer | ArrayBufferView, file?: string): Graph<N> {
    expectModule();
    const bytes = bytesOf(data);
    const status = withCopies((copy) => wasm.limber_graph_load(copy(bytes), bytes.length, out));
    if (status !== 0) throw lastError(status, file);
    return new Graph(wordResult(status));
  }

  private constructor(graph: number) {
    super("graph", graph, wasm.limber_graph_free);
    this.dataset = textResult(wasm.limber_graph_dataset(graph, out));
    this.importScale = floatResult(wasm.limber_graph_import_scale(graph, out));
    this.joints = listResult(wasm.limber_graph_joint_count(graph, out), (index) => ({
      name: textResult(wasm.limber_graph_joint_name(graph, index, out)),
      parent: intResult(wasm.limber_graph_joint_parent(graph, index, out)),
    }));
    this.parameters = listResult(wasm.limber_graph_parameter_count(graph, out), (index) => ({
      name: textResult(wasm.limber_graph_parameter_name(graph, index, out)),
      type: PARAMETER_TYPES[wordResult(wasm.limber_graph_parameter_kind(graph, index, out))],
    }));
    this.sockets = listResult(wasm.limber_graph_socket_count(graph, out), (index) => {
      const name = textResult(wasm.limber_graph_socket_name(graph, index, out));
      const joint = wordResult(wasm.limber_graph_socket_joint(graph, stageName(name), out));
      check(wasm.limber_graph_socket_offset(graph, stageName(name), out));
      return { name, joint, offset: readTransform(out) };
    });
    this.#types = new Map(this.parameters.map(({ name, type }) => [name, type]));
  }

  /** @internal */
  typeOf(parameter: string): ParameterType {
    const type = this.#types.get(parameter);
    if (type === undefined) throw unknownName("parameter", parameter, this.#types.keys());
    return type;
  }
}
