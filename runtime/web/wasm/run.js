// Runs a Rust test program that was built for WebAssembly. It can print nothing there, and a failed test traps.

import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
