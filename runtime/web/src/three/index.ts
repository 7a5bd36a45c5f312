/**
 * Plays Limber's exports on three.js models.
 *
 * @module
 */

export { Animator, type Listener } from "./animator.js";
export { GraphLoader } from "./loader.js";
