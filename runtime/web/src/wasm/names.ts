// Names as the module takes and gives them. Each is converted once, and is then found without garbage.

import { LimberError } from "../error.js";
import type { Id, Pointer } from "./abi.js";
import { copiedText } from "./call.js";
import { heap, stageBytes } from "./memory.js";
import { wasm } from "./module.js";

interface Name {
  text: string;
  utf8: Uint8Array;
  id: Id;
}

/** A game that keeps making names up must not fill the memory. */
const MOST_NAMES = 65_536;

const encoder = new TextEncoder();
const byText = new Map<string, Name>();
/** By some bits of the ID, since reading all 64 as a `bigint` would allocate. */
const byBits = new Map<number, { low: number; high: number; text: string }[]>();

/** An engine keeps numbers of this many bits off its heap. */
const SMALL_BITS = 2 ** 30 - 1;

/** Text with a zero after it. */
export function encode(text: string): Uint8Array {
  if (typeof text !== "string" || text.includes("\0")) {
    throw new LimberError("invalid-argument", `a name must be text without U+0000, and ${String(text)} is not`);
  }
  return encoder.encode(`${text}\0`);
}

function learn(text: string): Name {
  if (byText.size >= MOST_NAMES) {
    byText.clear();
    byBits.clear();
  }
  const utf8 = encode(text);
  const name = { text, utf8, id: wasm.limber_id(stageBytes(utf8)) };
  byText.set(text, name);
  const low = Number(BigInt.asIntN(32, name.id));
  const high = Number(name.id >> 32n);
  const bits = low & SMALL_BITS;
  byBits.set(bits, [...(byBits.get(bits) ?? []), { low, high, text }]);
  return name;
}

export function idOf(text: string): Id {
  return (byText.get(text) ?? learn(text)).id;
}

/** Puts a name into the staging block. */
export function stageName(text: string): Pointer {
  return stageBytes((byText.get(text) ?? learn(text)).utf8);
}

/** The text of the ID at an address. A new one is asked of `instance`. */
export function nameAt(address: Pointer, instance: Pointer): string {
  const data = heap();
  const low = data.getInt32(address, true);
  const high = data.getInt32(address + 4, true);
  const names = byBits.get(low & SMALL_BITS);
  for (let index = 0; names !== undefined && index < names.length; index++) {
    const name = names[index];
    if (name.low === low && name.high === high) return name.text;
  }
  return askFor(data.getBigInt64(address, true), instance);
}

function askFor(id: Id, instance: Pointer): string {
  const text = copiedText((buffer, capacity) => wasm.limber_instance_name_of(instance, id, buffer, capacity));
  idOf(text);
  return text;
}
