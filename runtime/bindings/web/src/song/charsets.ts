/**
 * Encodings for song.wasm, a character at a time. TextDecoder does the work. Where it differs from iconv, this follows
 * iconv, so that a song reads as its pack does. The other side is packer/song/os/web/charset.c.
 */
import type { Pointer } from "../wasm/exports.js";
import type { Runtime } from "../wasm/runtime.js";

interface Charset {
  /** The sizes that a character may have. */
  readonly sizes: readonly number[];
  /** The character that is exactly these bytes. */
  read(bytes: Uint8Array): number | undefined;
}

/** The upper halves of the two code pages in which unzipping garbles names. TextDecoder has neither. */
const DOS_PAGES = new Map([
  [
    "cp437",
    "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
      "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\xa0",
  ],
  [
    "cp850",
    "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐" +
      "└┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\xad±‗¾¶§÷¸°¨·¹³²■\xa0",
  ],
]);

/** iconv's names, where TextDecoder has only others. */
const LABELS = new Map([
  ["cp932", "shift_jis"],
  ["cp936", "gbk"],
  ["cp949", "euc-kr"],
  ["uhc", "euc-kr"],
  ["cp950", "big5"],
  ["cp874", "windows-874"],
  ["eucjp", "euc-jp"],
]);

/** Browsers read GBK as GB 18030, which has characters for these codes too. */
// prettier-ignore
const NOT_GBK: readonly [first: number, last?: number][] = [
  [0xa2e3], [0xa3a0], [0xa6d9, 0xa6df], [0xa6ec, 0xa6ed], [0xa6f3], [0xa8bc], [0xa8bf], [0xa989, 0xa995], [0xfe50, 0xfea0],
];

const isBetween = (value: number, least: number, most: number): boolean => value >= least && value <= most;
const codeOf = (bytes: Uint8Array): number => bytes.reduce((code, byte) => code * 256 + byte, 0);
const bytesOf = (code: number): Uint8Array => (code < 256 ? Uint8Array.of(code) : Uint8Array.of(code >> 8, code));

function* pairs(firstLead: number, lastLead: number, firstTrail = 0x40): Generator<number> {
  for (let lead = firstLead; lead <= lastLead; lead++) {
    for (let trail = firstTrail; trail < 0xff; trail++) {
      yield lead * 256 + trail;
    }
  }
}

function platformCharset(decoder: TextDecoder, sizes: number[]): Charset {
  const read = (bytes: Uint8Array): number | undefined => {
    const [character, next] = decoder.decode(bytes);
    return next === undefined && character !== "\ufffd" ? character?.codePointAt(0) : undefined;
  };
  return { sizes, read };
}

/** Platforms give stand-ins for bytes that are no character. Taking those would change what is detected. */
function withoutStandIns(decoder: TextDecoder): Charset {
  const charset = platformCharset(decoder, [1, 2]);
  const firstPrivate = decoder.encoding === "shift_jis" ? 0xe758 : 0xe000;
  const lacking = decoder.encoding === "gbk" ? NOT_GBK : [];
  const read = (bytes: Uint8Array): number | undefined => {
    const code = codeOf(bytes);
    const character = charset.read(bytes) ?? 0;
    const isLacking = lacking.some(([first, last = first]) => isBetween(code, first, last));
    return character < 0xa0 || isBetween(character, firstPrivate, 0xf8ff) || isLacking ? undefined : character;
  };
  return { sizes: charset.sizes, read };
}

/** Node has only EUC-KR. Windows adds two signs, and gives each syllable that it lacks the next free code. */
function withAllSyllables(eucKr: Charset): Charset {
  const present = new Set(Array.from(pairs(0xb0, 0xc8, 0xa1), (code) => eucKr.read(bytesOf(code))));
  const added = new Map([
    [0xa2e6, 0x20ac],
    [0xa2e7, 0xae],
  ]);
  let syllable = 0xac00;
  for (const code of pairs(0x81, 0xc6)) {
    const trail = code & 0xff;
    const isFree = isBetween(trail | 0x20, 0x61, 0x7a) || isBetween(trail, 0x81, code < 0xa100 ? 0xfe : 0xa0);
    while (present.has(syllable)) {
      syllable++;
    }
    if (isFree && syllable <= 0xd7a3) {
      added.set(code, syllable++);
    }
  }
  return { sizes: eucKr.sizes, read: (bytes) => added.get(codeOf(bytes)) ?? eucKr.read(bytes) };
}

function wideCharset(unit: number, isLittleEndian: boolean): Charset {
  const read = (bytes: Uint8Array): number | undefined => {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let character = unit === 4 ? view.getUint32(0, isLittleEndian) : view.getUint16(0, isLittleEndian);
    if (bytes.length > unit) {
      character = String.fromCharCode(character, view.getUint16(2, isLittleEndian)).codePointAt(0) ?? character;
    }
    return character <= 0x10ffff && !isBetween(character, 0xd800, 0xdfff) ? character : undefined;
  };
  return { sizes: unit === 4 ? [4] : [2, 4], read };
}

function findCharset(name: string): Charset | undefined {
  const [, bits, order] = /^utf-?(16|32)(le|be)?$/.exec(name) ?? [];
  if (bits) {
    return wideCharset(Number(bits) / 8, order !== "be");
  }
  const upperHalf = DOS_PAGES.get(name);
  if (upperHalf) {
    return { sizes: [1], read: (bytes) => upperHalf.codePointAt(codeOf(bytes) - 0x80) };
  }
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(LABELS.get(name) ?? name, { ignoreBOM: true });
  } catch {
    return undefined;
  }
  switch (decoder.encoding) {
    case "shift_jis":
    case "gbk":
      return withoutStandIns(decoder);
    case "euc-kr":
      return withAllSyllables(withoutStandIns(decoder));
    case "iso-2022-jp": // A character's meaning depends on those before it.
    case "utf-16le":
    case "utf-16be":
      return undefined;
    default:
      return platformCharset(decoder, [1, 2, 3, 4]);
  }
}

/** Remembers what it has asked its charset. */
class Converter {
  readonly #characters = new Map<number, number | undefined>();
  #codes: Map<number | undefined, number> | undefined;

  constructor(
    readonly name: string,
    readonly charset: Charset,
  ) {}

  read(bytes: Uint8Array): number | undefined {
    if (bytes.length > 2) {
      return this.charset.read(bytes);
    }
    const code = codeOf(bytes);
    if (!this.#characters.has(code)) {
      this.#characters.set(code, this.charset.read(bytes));
    }
    return this.#characters.get(code);
  }

  spell(character: number): Uint8Array | undefined {
    this.#codes ??= this.#listCodes();
    const code = this.#codes.get(character);
    return code === undefined ? undefined : bytesOf(code);
  }

  /** Of two codes for one character Windows writes the first, unless that is in NEC's copy of IBM's kanji. */
  #listCodes(): Map<number | undefined, number> {
    const singles = Array.from({ length: 0x80 }, (_, index) => 0x80 + index);
    const doubles = this.charset.sizes.includes(2) ? [...pairs(0x81, 0xfe)] : [];
    const codes = [...singles, ...doubles].filter((code) => this.name !== "cp932" || !isBetween(code, 0xed00, 0xeeff));
    return new Map(codes.reverse().map((code) => [this.charset.read(bytesOf(code)), code]));
  }
}

/** By number: that is never 0, and is odd if a byte below 0x80 may be no ASCII. */
const converters = new Map<number, Converter>();

function numberOf(name: string): number {
  const known = [...converters].find(([, converter]) => converter.name === name);
  if (known) {
    return known[0];
  }
  const charset = findCharset(name);
  if (!charset) {
    return 0;
  }
  const number = 2 * (converters.size + 1) + Number(!charset.sizes.includes(1));
  converters.set(number, new Converter(name, charset));
  return number;
}

export function charsetImports(runtime: () => Runtime): WebAssembly.ModuleImports {
  return {
    findEncoding: (name: Pointer): number => numberOf(runtime().textAt(name).toLowerCase()),
    readCharacter(number: number, bytes: Pointer, most: number, out: Pointer): number {
      const converter = converters.get(number);
      for (const size of converter?.charset.sizes ?? []) {
        const character = size <= most ? converter?.read(runtime().bytesAt(bytes, size)) : undefined;
        if (character !== undefined) {
          runtime().view.setInt32(out, character, true);
          return size;
        }
      }
      return 0;
    },
    spellCharacter(number: number, character: number, out: Pointer): number {
      const bytes = converters.get(number)?.spell(character) ?? new Uint8Array();
      runtime().copyIn(out, bytes);
      return bytes.length;
    },
  };
}
