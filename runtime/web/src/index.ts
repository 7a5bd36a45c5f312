/**
 * Plays Limber's exports in browsers and Node. `limber-web/three` puts them on three.js models.
 *
 * @module
 */

export { type ErrorCode, LimberError } from "./error.js";
export type { EventKind, GraphEvent } from "./events.js";
export { Graph, type Joint, type Parameter, type Socket } from "./graph.js";
export { Instance, type InstanceOptions } from "./instance.js";
export { Pose } from "./pose.js";
export { Rig, type SceneNode } from "./rig.js";
export { Skin } from "./skin.js";
export type { Source } from "./source.js";
export type * from "./types.js";
export { init } from "./wasm/module.js";
