// Display files and maps begin alike: four letters, the length of a JSON manifest, the manifest, and then arrays.

const HEADER_BYTES = 8;

/** `body` is the byte that the manifest's offsets count from. */
export function readContainer(buffer: ArrayBuffer, magic: string): { manifest: unknown; body: number } {
  const decode = (start: number, length: number) => new TextDecoder().decode(new Uint8Array(buffer, start, length));
  if (decode(0, magic.length) !== magic) throw new TypeError(`This file should start with ${magic}.`);
  const manifestBytes = new DataView(buffer).getUint32(magic.length, true);
  return { manifest: JSON.parse(decode(HEADER_BYTES, manifestBytes)), body: HEADER_BYTES + manifestBytes };
}
