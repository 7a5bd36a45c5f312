import { run } from "./projects.js";

/** What the C example prints for two datasets of `hero`, without the positions and the padding. */
export function nativeHeroLines(folder: string, first: string, otherDataset: string): string[] {
  const library = process.env.LIMBER_C;
  if (library === undefined) throw new Error("set LIMBER_C to the folder that runtime/capi/build prints");
  const program = `${folder}/hero`;
  const inputs = ["../capi/examples/hero.c", `${library}/lib/liblimber_capi.a`, "-lm", "-lpthread", "-ldl"];
  run(process.env.CC ?? "cc", ["-I", `${library}/include`, ...inputs, "-o", program]);
  const lines = run(program, [first, otherDataset]).trim().split("\n");
  return lines.map((line) =>
    line
      .replace(/ z +\S+/, "")
      .trim()
      .replace(/ +/g, " "),
  );
}
