/** Has the WebAssembly compiler hold the package's structs, constants and enums against the C headers. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { importSource, inCheckout } from "./support/project.mjs";

const IS_OF_TYPE = {
  bool: "_Generic(FIELD, bool: 1)",
  i8: "_Generic(FIELD, int8_t: 1)",
  u8: "_Generic(FIELD, uint8_t: 1)",
  u16: "_Generic(FIELD, uint16_t: 1)",
  i32: "_Generic(FIELD, int32_t: 1)",
  u32: "_Generic(FIELD, uint32_t: 1, size_t: 1)",
  i64: "_Generic(FIELD, int64_t: 1)",
  u64: "_Generic(FIELD, uint64_t: 1)",
  f32: "_Generic(FIELD, float: 1)",
  f64: "_Generic(FIELD, double: 1)",
  text: "_Generic(FIELD, const char *: 1)",
  pointer: "sizeof *FIELD",
};

const { BPK, ENUMS, STRUCTS } = await importSource("runtime/bindings/web/src/wasm/layouts.ts");
const { ERROR_CODES } = await importSource("runtime/bindings/web/src/error.ts");

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function macroOf(kind, name) {
  const words = name.startsWith(`${kind}-`) ? name : `${kind}-${name}`;
  return `BPK_${words.replaceAll("-", "_").toUpperCase()}`;
}

function claimsAbout(name, { size, fields }) {
  const struct = `bpk_${snakeCase(name)}`;
  const claims = fields.flatMap((field) => {
    const member = `((${struct} *)0)->${snakeCase(field.name)}`;
    return [
      `offsetof(${struct}, ${snakeCase(field.name)}) == ${field.offset}`,
      `sizeof ${member} == ${field.size}`,
      (IS_OF_TYPE[field.type] ?? "sizeof FIELD[0]").replace("FIELD", member),
    ];
  });
  return [`sizeof(${struct}) == ${size}`, ...claims];
}

/** What the compiler has to say against the claims. */
function objectionsTo(claims) {
  const input = `#include <bmspack/song.h>\n${claims.map((claim) => `_Static_assert(${claim}, "");\n`).join("")}`;
  const folders = ["chunkspec", "runtime", "packer/song"].map((library) => `-I${inCheckout(library)}/include`);
  const { status, stderr } = spawnSync("emcc", [...folders, "-c", "-o", "layouts.o", "-xc", "-"], { input });
  return status === 0 ? "" : `emcc: ${stderr}`;
}

test("each field has the offset, size and type of the header's", () => {
  assert.equal(objectionsTo(Object.entries(STRUCTS).flatMap((entry) => claimsAbout(...entry))), "");
});

test("each constant and each name of an enum has the header's value", () => {
  const claims = [
    ...Object.entries(BPK).map(([name, value]) => `BPK_${name} == ${value}`),
    ...ERROR_CODES.map((name, index) => `${macroOf("error", name)} == ${index + 1}`),
    ...Object.entries(ENUMS).flatMap(([kind, names]) =>
      names.map((name, value) => `${macroOf(kind, name)} == ${value}`),
    ),
  ];
  assert.equal(objectionsTo(claims), "");
});

test("a field in the wrong place is noticed", () => {
  const fields = [{ name: "count", type: "f64", offset: 0, size: 8 }];
  assert.match(objectionsTo(claimsAbout("bar", { size: 32, fields })), /offsetof\(bpk_bar, count\)/);
});
