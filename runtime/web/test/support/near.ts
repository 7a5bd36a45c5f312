import assert from "node:assert/strict";

export function assertNear(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-5): void {
  const [got, wanted] = [Array.from(actual), Array.from(expected)];
  const isNear = got.length === wanted.length && got.every((it, index) => Math.abs(it - wanted[index]) <= tolerance);
  assert.ok(isNear, `[${got}] is not within ${tolerance} of [${wanted}]`);
}
