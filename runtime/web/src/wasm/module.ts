// The one WebAssembly module of a page or a worker.

import { LimberError } from "../error.js";
import { labelOf, read, type Source } from "../source.js";
import type { Exports, Pointer } from "./abi.js";

/** Enough for the structs that any one call passes. */
const RESULT_BYTES = 128;

/** It is there whenever a graph is, and everything else is made from a graph. */
export let wasm: Exports;

/** Where a call puts its result, or finds a struct that it takes. */
export let out: Pointer;

let loading: Promise<void> | undefined;

/**
 * Loads the WebAssembly module, once. {@link Graph.load} does so too, so call this only to load it early, before
 * {@link Graph.parse}, or from another place than beside this package's code.
 */
export function init(source?: Source | WebAssembly.Module): Promise<void> {
  loading ??= instantiate(source ?? new URL("../limber.wasm", import.meta.url)).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

export function expectModule(): void {
  if (wasm === undefined) {
    throw new LimberError("no-module", "the WebAssembly module is not loaded; await `init()` first");
  }
}

async function instantiate(source: Source | WebAssembly.Module): Promise<void> {
  const module = source instanceof WebAssembly.Module ? source : await compile(source);
  wasm = (await WebAssembly.instantiate(module)).exports as unknown as Exports;
  out = wasm.limber_web_allocate(RESULT_BYTES);
}

async function compile(source: Source): Promise<WebAssembly.Module> {
  const bytes = await read(source);
  return WebAssembly.compile(bytes as BufferSource).catch((cause: unknown) => {
    const cure = "Serve this package's limber.wasm there, to a browser that has WebAssembly SIMD.";
    throw new LimberError("no-module", `${labelOf(source) ?? "the module"}: does not compile. ${cure}`, { cause });
  });
}
