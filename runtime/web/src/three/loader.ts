import { FileLoader, Loader } from "three";
import { Graph } from "../graph.js";
import type { Names } from "../types.js";
import { init } from "../wasm/module.js";

/** Loads exports as three.js's own loaders do: with a path, headers, progress and a `LoadingManager`. */
export class GraphLoader<N extends Names = Names> extends Loader<Graph<N>> {
  override load(
    url: string,
    onLoad: (graph: Graph<N>) => void,
    onProgress?: (event: ProgressEvent) => void,
    onError: (error: unknown) => void = console.error,
  ): void {
    const file = new FileLoader(this.manager)
      .setResponseType("arraybuffer")
      .setPath(this.path)
      .setRequestHeader(this.requestHeader)
      .setWithCredentials(this.withCredentials);
    // The manager must wait for the module too, and not only for the file.
    this.manager.itemStart(url);
    Promise.all([file.loadAsync(url, onProgress), init()])
      .then(([bytes]) => onLoad(Graph.parse<N>(bytes as ArrayBuffer, this.path + url)))
      .catch((error: unknown) => {
        onError(error);
        this.manager.itemError(url);
      })
      .finally(() => this.manager.itemEnd(url));
  }
}
