import type { Object3D, Quaternion } from "three";

/** An `Euler` keeps each of these in a field of the same name after an underscore. */
const PARTS = ["x", "y", "z", "order"] as const;

/** How an object hears that its quaternion has changed. It is no part of three.js's published types. */
interface Observed extends Quaternion {
  _onChangeCallback?: () => void;
}

/**
 * Makes an object work out its `rotation` when that is read, and not whenever its `quaternion` is set. The angles take
 * three inverse trigonometric functions, and few bones' are ever read. Returns a function that undoes this.
 */
export function deferEuler(object: Object3D): () => void {
  const { rotation } = object;
  const quaternion: Observed = object.quaternion;
  const eager = quaternion._onChangeCallback;
  // Only speed is lost with a three.js that is made otherwise.
  if (eager === undefined || !PARTS.every((part) => Object.hasOwn(rotation, `_${part}`))) return () => {};

  const angles = rotation.clone();
  let isStale = false;
  const current = () => {
    if (isStale) angles.setFromQuaternion(quaternion);
    isStale = false;
    return angles;
  };
  quaternion._onChangeCallback = () => {
    isStale = true;
  };
  for (const part of PARTS) {
    Object.defineProperty(rotation, `_${part}`, {
      get: () => current()[part],
      set: (value) => Reflect.set(current(), part, value),
    });
  }

  return () => {
    for (const part of PARTS) Object.defineProperty(rotation, `_${part}`, { value: current()[part], writable: true });
    quaternion._onChangeCallback = eager;
  };
}
