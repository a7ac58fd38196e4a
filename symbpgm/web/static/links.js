// A link that carries a model and a question in its fragment, which no server sees.

const LONGEST_MODEL = 5_000_000;

/** @param {Uint8Array} bytes */
export function base64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} model @param {Record<string, string>} others */
export async function linkTo(model, others) {
  const packed = new Blob([model]).stream().pipeThrough(new CompressionStream("deflate"));
  const fields = new URLSearchParams({
    model: base64(new Uint8Array(await new Response(packed).arrayBuffer())),
    ...others,
  });
  return `${location.href.split("#")[0]}#${fields}`;
}

/** It throws where the link is damaged. */
export async function fromLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const packed = fields.get("model");
  if (packed === null) return null;
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let model = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    model += piece.value;
    if (model.length > LONGEST_MODEL) throw new RangeError("the model is too long");
  }
  return { model, fields: Object.fromEntries(fields) };
}
