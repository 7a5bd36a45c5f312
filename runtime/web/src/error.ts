/** What went wrong, for code to tell errors apart by. */
export type ErrorCode =
  /** An object was used after `dispose`. */
  | "disposed"
  /** A number is not finite or is out of range, or a rotation is not of unit length. */
  | "invalid-argument"
  /** An array is too short for the result. */
  | "short-buffer"
  /** A file cannot be fetched or read. */
  | "io"
  /** The bytes are not an export or a snapshot, or are damaged. */
  | "bad-data"
  /** The export or the snapshot needs a later Limber. */
  | "newer-format"
  /** There is no such parameter, joint, socket, slot or guest. */
  | "not-found"
  /** The parameter has another type. */
  | "wrong-type"
  /** A dataset, a guest, a pose, a snapshot or a model does not fit. */
  | "mismatch"
  /** The WebAssembly module has not been loaded, or cannot be. */
  | "no-module"
  /** The WebAssembly memory cannot grow any further. */
  | "out-of-memory";

/** Something that Limber refused. The objects of the call are as they were. */
export class LimberError extends Error {
  override readonly name = "LimberError";

  /** What went wrong. It stays the same in later versions, where the message may change. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The error for a name that is not among the `known` ones. */
export function unknownName(what: string, name: string, known: Iterable<string>): LimberError {
  const others = [...known].join(", ") || "none";
  return new LimberError("not-found", `the graph has no ${what} \`${name}\`; it has ${others}`);
}
