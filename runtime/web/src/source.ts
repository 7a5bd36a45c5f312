import { LimberError } from "./error.js";

/** A file: its URL, the response that has it, or its bytes. In Node, text that is no URL is a path. */
export type Source = string | URL | Response | ArrayBuffer | ArrayBufferView;

interface NodeFiles {
  readFile(path: string | URL): Promise<Uint8Array>;
}

interface NodeProcess {
  getBuiltinModule?(name: "node:fs/promises"): NodeFiles;
}

/** The bytes of a buffer or of any view of one, not copied. */
export function bytesOf(data: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (data instanceof Uint8Array) return data;
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return new Uint8Array(data);
}

/** What to call a source in a message. */
export function labelOf(source: Source): string | undefined {
  if (typeof source === "string" || source instanceof URL) return String(source);
  return source instanceof Response && source.url !== "" ? source.url : undefined;
}

export async function read(source: Source): Promise<Uint8Array> {
  try {
    const opened = typeof source === "string" || source instanceof URL ? await open(source) : source;
    if (!(opened instanceof Response)) return bytesOf(opened);
    if (!opened.ok) throw new Error(`the server answered ${opened.status}`);
    return bytesOf(await opened.arrayBuffer());
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : cause;
    throw new LimberError("io", `${labelOf(source) ?? "the file"}: cannot be read: ${reason}. Check the path.`, {
      cause,
    });
  }
}

function open(location: string | URL): Promise<Response | Uint8Array> {
  // Node does not fetch files. An `import` of its module would make bundlers look for that.
  const files = (globalThis as { process?: NodeProcess }).process?.getBuiltinModule?.("node:fs/promises");
  const text = String(location);
  if (files === undefined || /^(https?|data|blob):/.test(text)) return fetch(location);
  return files.readFile(text.startsWith("file:") ? new URL(text) : text);
}
