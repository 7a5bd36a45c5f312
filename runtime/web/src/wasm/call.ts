// The outcome of a call: an error, or the result that it has left in `out`.

import { LimberError } from "../error.js";
import { ERROR_CODES, type Pointer, SHORT_BUFFER, type Status } from "./abi.js";
import { heap, heapBytes, stage } from "./memory.js";
import { out, wasm } from "./module.js";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function check(status: Status): void {
  if (status !== 0) throw lastError(status);
}

export function lastError(status: Status, file?: string): LimberError {
  // A message starts with the name of the C function.
  const message = textAt(wasm.limber_last_error()).replace(/^\w+: /, "");
  return new LimberError(ERROR_CODES[status] ?? "invalid-argument", file ? `${file}: ${message}` : message);
}

/** A size, an index, a constant or a pointer. */
export function wordResult(status: Status): number {
  check(status);
  return heap().getUint32(out, true);
}

export function intResult(status: Status): number {
  check(status);
  return heap().getInt32(out, true);
}

export function floatResult(status: Status): number {
  check(status);
  return heap().getFloat32(out, true);
}

export function boolResult(status: Status): boolean {
  check(status);
  return heap().getUint8(out) !== 0;
}

export function textResult(status: Status): string {
  return textAt(wordResult(status));
}

/** A list that one call counts, and `item` reads. */
export function listResult<Item>(status: Status, item: (index: number) => Item): Item[] {
  return Array.from({ length: wordResult(status) }, (_, index) => item(index));
}

/** The text that `copy` writes, given a buffer that is long enough. */
export function copiedText(copy: (buffer: Pointer, capacity: number) => Status): string {
  for (let capacity = 64; ; capacity *= 4) {
    const buffer = stage(capacity);
    const status = copy(buffer, capacity);
    if (status !== SHORT_BUFFER) {
      check(status);
      return textAt(buffer);
    }
  }
}

function textAt(start: Pointer): string {
  const bytes = heapBytes();
  return decoder.decode(bytes.subarray(start, bytes.indexOf(0, start)));
}
