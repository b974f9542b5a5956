// jsdom, in which many pages are tested, lacks two globals that the library and cborg use.
// The build binds those names to these exports. No global is changed.

/** UTF-8, by way of the percent-encoding that every engine has. */
class PlainTextEncoder {
  encode(text: string): Uint8Array {
    const binary = encodeURIComponent(text).replace(/%(..)/g, (_, hex) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
    return Uint8Array.from(binary, (character) => character.charCodeAt(0));
  }
}

/** Throws on bytes that are not UTF-8. */
class PlainTextDecoder {
  decode(bytes: ArrayBuffer | Uint8Array): string {
    const escaped = (byte: number) => `%${byte.toString(16).padStart(2, '0')}`;
    return decodeURIComponent(Array.from(new Uint8Array(bytes), escaped).join(''));
  }
}

export const TextEncoder = globalThis.TextEncoder ?? PlainTextEncoder;
export const TextDecoder = globalThis.TextDecoder ?? PlainTextDecoder;
