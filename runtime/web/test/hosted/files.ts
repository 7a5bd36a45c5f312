// The modules of this folder run in Node and in a browser alike.

import { Graph } from "limber-web";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** A path from the package's folder. */
export function url(path: string): URL {
  return new URL(`../../../../${path}`, import.meta.url);
}

export async function loadBytes(path: string): Promise<Uint8Array<ArrayBuffer>> {
  const files = globalThis.process?.getBuiltinModule("node:fs/promises");
  return new Uint8Array(files ? await files.readFile(url(path)) : await (await fetch(url(path))).arrayBuffer());
}

export function loadGraph(path: string): Promise<Graph> {
  return Graph.load(url(path));
}

export async function loadModel(path: string): Promise<GLTF> {
  return new GLTFLoader().parseAsync((await loadBytes(path)).buffer, "");
}
