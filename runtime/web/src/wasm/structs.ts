// Vectors, rotations and matrices in the module's memory.

import type { Matrix, Quaternion, RootMotion, Transform, Vector } from "../types.js";
import { MATRIX_FLOATS, type Pointer, ROOT_MOTION, TRANSFORM, WORD } from "./abi.js";
import { expectRoom, heap } from "./memory.js";

export function readVector(address: Pointer): Vector {
  const [x, y, z] = [0, 1, 2].map((axis) => heap().getFloat32(address + axis * WORD, true));
  return { x, y, z };
}

export function writeVector(address: Pointer, vector: Readonly<Vector>): void {
  const data = heap();
  data.setFloat32(address, vector.x, true);
  data.setFloat32(address + WORD, vector.y, true);
  data.setFloat32(address + 2 * WORD, vector.z, true);
}

export function readQuaternion(address: Pointer): Quaternion {
  return { ...readVector(address), w: heap().getFloat32(address + 3 * WORD, true) };
}

export function writeQuaternion(address: Pointer, rotation: Readonly<Quaternion>): void {
  const data = heap();
  data.setFloat32(address, rotation.x, true);
  data.setFloat32(address + WORD, rotation.y, true);
  data.setFloat32(address + 2 * WORD, rotation.z, true);
  data.setFloat32(address + 3 * WORD, rotation.w, true);
}

export function readTransform(address: Pointer): Transform {
  return {
    translation: readVector(address + TRANSFORM.translation),
    rotation: readQuaternion(address + TRANSFORM.rotation),
    scale: readVector(address + TRANSFORM.scale),
  };
}

export function writeTransform(address: Pointer, transform: Transform): void {
  writeVector(address + TRANSFORM.translation, transform.translation);
  writeQuaternion(address + TRANSFORM.rotation, transform.rotation);
  writeVector(address + TRANSFORM.scale, transform.scale);
}

/** A class, so that no other object shares its shape and makes the engine box its numbers. */
export class Motion implements RootMotion {
  declare x: number;
  declare y: number;
  declare z: number;
  declare yaw: number;

  constructor() {
    this.x = this.y = this.z = this.yaw = 0;
  }

  read(address: Pointer): this {
    const data = heap();
    this.x = data.getFloat32(address, true);
    this.y = data.getFloat32(address + WORD, true);
    this.z = data.getFloat32(address + 2 * WORD, true);
    this.yaw = data.getFloat32(address + ROOT_MOTION.yaw, true);
    return this;
  }
}

export function writeRootMotion(address: Pointer, motion: Readonly<RootMotion>): void {
  writeVector(address, motion);
  heap().setFloat32(address + ROOT_MOTION.yaw, motion.yaw, true);
}

export function readMatrix<Target extends Matrix>(address: Pointer, target: Target): Target {
  expectRoom(target, MATRIX_FLOATS);
  const data = heap();
  for (let index = 0; index < MATRIX_FLOATS; index++) target[index] = data.getFloat32(address + index * WORD, true);
  return target;
}

export function writeMatrix(address: Pointer, matrix: Readonly<Matrix>): void {
  const data = heap();
  for (let index = 0; index < MATRIX_FLOATS; index++) data.setFloat32(address + index * WORD, matrix[index], true);
}
