// Space is that of glTF and three.js: right-handed, in metres, with Y up and the character facing +Z.

/** A position or a direction. A three.js `Vector3` is one. */
export interface Vector {
  x: number;
  y: number;
  z: number;
}

/** A rotation, of unit length. A three.js `Quaternion` is one. */
export interface Quaternion extends Vector {
  w: number;
}

/** A place relative to a parent: scaled first, then rotated, then moved. */
export interface Transform {
  translation: Vector;
  rotation: Quaternion;
  scale: Vector;
}

/** The 16 numbers of a matrix, column after column, as in WebGL and a three.js `Matrix4`'s `elements`. */
export type Matrix = number[] | Float32Array | Float64Array;

/** A move and a turn, in the character's own frame at the start of the move. */
export interface RootMotion extends Vector {
  /** The turn about +Y in radians. Positive is to the character's left. */
  yaw: number;
}

/** A place and an orientation for a graph to measure or aim at. */
export interface Target {
  position: Vector;
  /** No turn, if it is left out. */
  rotation?: Quaternion;
  /** What both are relative to: the world unless given, the character, or the joint with this index. */
  space?: "world" | "character" | number;
}

/** How much of a pose to compute. States, events, curves and root motion do not depend on it. */
export type Detail = "full" | "no-physics" | "no-ik" | "no-pose" | "fewer-joints" | "far";

/** The type of a parameter. */
export type ParameterType = "bool" | "trigger" | "int" | "float" | "id" | "vector" | "target";

/** The names in a graph. This allows any, and `limber bindings --lang typescript` writes those of one graph. */
export interface Names {
  parameters: Record<string, ParameterType>;
  events: string;
  eventValues: string;
  ids: string;
  curves: string;
  graphSlots: string;
  poseSlots: string;
  sockets: string;
}

/** The name of any parameter. */
export type ParameterName<N extends Names> = keyof N["parameters"] & string;

/** The name of a trigger. */
export type TriggerName<N extends Names> = {
  [Name in ParameterName<N>]: "trigger" extends N["parameters"][Name] ? Name : never;
}[ParameterName<N>];

/** What a parameter can be set to. A bare vector is a target's position in the world, and `null` is no target. */
export type Input<N extends Names, Name extends ParameterName<N>> = {
  bool: boolean;
  trigger: never;
  int: number;
  float: number;
  id: N["ids"] | "";
  vector: Vector;
  target: Target | Vector | null;
}[N["parameters"][Name]];

/** What a parameter holds. */
export type Value<N extends Names, Name extends ParameterName<N>> = {
  bool: boolean;
  trigger: boolean;
  int: number;
  float: number;
  id: N["ids"] | "";
  vector: Vector;
  target: Required<Target> | null;
}[N["parameters"][Name]];
