// The values of parameters, by their type. JavaScript can pass anything, so each is checked before it is converted.

import { LimberError } from "./error.js";
import type { ParameterType, Quaternion, Target, Vector } from "./types.js";
import { type Pointer, SPACE, type Status, TARGET } from "./wasm/abi.js";
import { boolResult, check, floatResult, intResult } from "./wasm/call.js";
import { heap } from "./wasm/memory.js";
import { out, wasm } from "./wasm/module.js";
import { idOf, nameAt } from "./wasm/names.js";
import { readQuaternion, readVector, writeQuaternion, writeVector } from "./wasm/structs.js";

const NO_TURN: Quaternion = { x: 0, y: 0, z: 0, w: 1 };

const CURES: Record<ParameterType, string> = {
  bool: "set it to true or false",
  trigger: "call `fire`",
  int: "set it to a whole number of 32 bits",
  float: "set it to a number",
  id: "set it to a string",
  vector: "set it to an object with x, y and z",
  target: "set it to a vector, an object with a position, or null",
};

export function setParameter(instance: Pointer, name: string, type: ParameterType, value: unknown): void {
  const status = trySet(instance, name, type, value);
  if (status === undefined) {
    throw new LimberError("wrong-type", `the parameter \`${name}\` has the type ${type}; ${CURES[type]}`);
  }
  check(status);
}

/** `undefined` if the value has another type. */
function trySet(instance: Pointer, name: string, type: ParameterType, value: unknown): Status | undefined {
  const id = idOf(name);
  if (type === "float" && typeof value === "number") return wasm.limber_set_float(instance, id, value);
  if (type === "bool" && typeof value === "boolean") return wasm.limber_set_bool(instance, id, value ? 1 : 0);
  if (type === "int" && isInt(value)) return wasm.limber_set_int(instance, id, value);
  if (type === "id" && typeof value === "string") return wasm.limber_set_id(instance, id, idOf(value));
  if (type === "vector" && isVector(value)) {
    writeVector(out, value);
    return wasm.limber_set_vector(instance, id, out);
  }
  if (type === "target" && writeTarget(value)) return wasm.limber_set_target(instance, id, out);
  return undefined;
}

export function getParameter(instance: Pointer, name: string, type: ParameterType): unknown {
  const id = idOf(name);
  switch (type) {
    case "bool":
      return boolResult(wasm.limber_get_bool(instance, id, out));
    case "trigger":
      return boolResult(wasm.limber_get_trigger(instance, id, out));
    case "int":
      return intResult(wasm.limber_get_int(instance, id, out));
    case "float":
      return floatResult(wasm.limber_get_float(instance, id, out));
    case "id":
      check(wasm.limber_get_id(instance, id, out));
      return nameAt(out, instance);
    case "vector":
      check(wasm.limber_get_vector(instance, id, out));
      return readVector(out);
    case "target":
      check(wasm.limber_get_target(instance, id, out));
      return readTarget();
  }
}

function isInt(value: unknown): value is number {
  return typeof value === "number" && (value | 0) === value;
}

function isVector(value: unknown): value is Vector {
  return typeof value === "object" && value !== null && "x" in value;
}

/** Returns whether the value is a target. */
function writeTarget(value: unknown): boolean {
  if (value === null) {
    heap().setUint32(out + TARGET.space, SPACE.none, true);
    return true;
  }
  if (isVector(value)) return writePlace(value, NO_TURN, "world");
  const target = value as Target | undefined;
  return isVector(target?.position) && writePlace(target.position, target.rotation ?? NO_TURN, target.space ?? "world");
}

function writePlace(position: Vector, rotation: Quaternion, space: Required<Target>["space"]): boolean {
  const isJoint = isInt(space);
  if (!isJoint && space !== "world" && space !== "character") return false;
  heap().setUint32(out + TARGET.space, isJoint ? SPACE.joint : SPACE[space], true);
  heap().setUint32(out + TARGET.joint, isJoint ? space : 0, true);
  writeVector(out + TARGET.position, position);
  writeQuaternion(out + TARGET.rotation, rotation);
  return true;
}

function readTarget(): Required<Target> | null {
  const space = heap().getUint32(out + TARGET.space, true);
  if (space === SPACE.none) return null;
  const named = space === SPACE.world ? "world" : "character";
  return {
    position: readVector(out + TARGET.position),
    rotation: readQuaternion(out + TARGET.rotation),
    space: space === SPACE.joint ? heap().getUint32(out + TARGET.joint, true) : named,
  };
}
