// A character's place, between its instance and its object.

import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Instance } from "../instance.js";

const step = new Vector3();
const turn = new Quaternion();
const world = new Matrix4();
const local = new Matrix4();

/** Tells the instance where its object is. The last render's matrix would be a frame behind. */
export function readPlace(instance: Instance, object: Object3D): void {
  object.updateWorldMatrix(true, false);
  instance.setWorldTransform(object.matrixWorld.elements);
}

/** Moves the object by the last update's root motion. It adds up in double precision, far from the origin too. */
export function moveByRootMotion(instance: Instance, object: Object3D): void {
  const motion = instance.rootMotion;
  // A number that is passed to a method may be boxed, which is garbage.
  step.x = motion.x * object.scale.x;
  step.y = motion.y * object.scale.y;
  step.z = motion.z * object.scale.z;
  object.position.add(step.applyQuaternion(object.quaternion));
  if (motion.yaw !== 0) {
    turn.y = Math.sin(motion.yaw / 2);
    turn.w = Math.cos(motion.yaw / 2);
    object.quaternion.multiply(turn).normalize();
  }
}

/** Puts the object where the instance says that it stands. */
export function writePlace(instance: Instance, object: Object3D): void {
  instance.getWorldTransform(world.elements);
  local.identity();
  if (object.parent !== null) {
    object.parent.updateWorldMatrix(true, false);
    local.copy(object.parent.matrixWorld).invert();
  }
  local.multiply(world).decompose(object.position, object.quaternion, step);
}
