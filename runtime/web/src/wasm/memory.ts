// The module's memory. What a frame calls here keeps its views and its blocks, so that it makes no garbage.

import { LimberError } from "../error.js";
import { type Pointer, WORD } from "./abi.js";
import { wasm } from "./module.js";

let bytes: Uint8Array = new Uint8Array();
let data: DataView = new DataView(bytes.buffer);
let staging: Pointer = 0;
let stagingSize = 0;
/** Views of the start of the staging block, by their length. */
const stagedViews = new Map<number, Float32Array>();

/** When the memory grows, its views become empty. */
function renewViews(): void {
  bytes = new Uint8Array(wasm.memory.buffer);
  data = new DataView(bytes.buffer);
  stagedViews.clear();
}

/** All of the memory. It is good until the next call into the module. */
export function heapBytes(): Uint8Array {
  if (bytes.length === 0) renewViews();
  return bytes;
}

/** As {@link heapBytes}. */
export function heap(): DataView {
  if (bytes.length === 0) renewViews();
  return data;
}

function allocate(size: number): Pointer {
  const block = size < 2 ** 31 ? wasm.limber_web_allocate(size) >>> 0 : 0;
  if (block === 0) {
    throw new LimberError("out-of-memory", `there is no room for ${size} bytes; dispose of what is no longer used`);
  }
  return block;
}

/** The one block that carries arrays and text in and out, with room for `size` bytes. */
export function stage(size: number): Pointer {
  if (size > stagingSize || staging === 0) {
    const larger = allocate(size);
    if (staging !== 0) wasm.limber_web_free(staging, stagingSize);
    staging = larger;
    stagingSize = size;
    stagedViews.clear();
  }
  return staging;
}

/** Copies an array into the staging block. */
export function stageBytes(source: Uint8Array): Pointer {
  const block = stage(source.length);
  heapBytes().set(source, block);
  return block;
}

/** The first floats of the staging block. */
export function stagedFloats(length: number): Float32Array {
  if (bytes.length === 0) renewViews();
  let view = stagedViews.get(length);
  if (view === undefined) {
    view = new Float32Array(bytes.buffer, staging, length);
    stagedViews.set(length, view);
  }
  return view;
}

/** Copies floats out of the staging block, into `target` or a new array. */
export function unstageFloats(length: number, target: Float32Array = new Float32Array(length)): Float32Array {
  expectRoom(target, length);
  target.set(stagedFloats(length));
  return target;
}

export function expectRoom(target: ArrayLike<number>, length: number): void {
  if (!(target.length >= length)) {
    throw new LimberError("short-buffer", `the array has a length of ${target.length}, and needs ${length}`);
  }
}

/** Runs `use` with a way to copy arrays into the memory, and frees the copies afterwards. */
export function withCopies<Result>(use: (copy: (source: Uint8Array) => Pointer) => Result): Result {
  const blocks = new Map<Pointer, number>();
  try {
    return use((source) => {
      const block = allocate(source.length);
      blocks.set(block, source.length);
      heapBytes().set(source, block);
      return block;
    });
  } finally {
    for (const [block, size] of blocks) wasm.limber_web_free(block, size);
  }
}

/** As {@link stage}, for a number of floats. */
export function stageFloats(length: number): Pointer {
  return stage(length * WORD);
}
