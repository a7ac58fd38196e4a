// The engine under Pyodide, off the page's own thread.

const engine = new URL("engine/", import.meta.url).href;
const STEPS = 5;
let done = 0;

/** @template T @param {T} result */
function step(result) {
  done += 1;
  postMessage({ loaded: done / STEPS });
  return result;
}

const plainFetch = fetch;
const packed = plainFetch(`${engine}pyodide.wasm.bin`).then(step);
// Pyodide asks for its module by name, and the site holds that compressed.
globalThis.fetch = async (address, options) => {
  if (!String(address).endsWith("pyodide.asm.wasm")) return plainFetch(address, options);
  const unpacked = (await packed).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
};

async function started() {
  const first = plainFetch(`${engine}first.zip`).then(async (response) => step(await response.arrayBuffer()));
  const { loadPyodide } = await import(`${engine}pyodide.mjs`);
  const pyodide = step(
    await loadPyodide({ indexURL: engine, env: { SYMPY_GROUND_TYPES: "python", PYTHONPATH: "/engine" } }),
  );
  /** @param {ArrayBuffer} archive */
  const unpack = (archive) => pyodide.unpackArchive(archive, "zip", { extractDir: "/engine" });
  step(unpack(await first));
  // An import cannot wait for a promise.
  const fetchNow = (/** @type {string} */ name) => {
    const request = new XMLHttpRequest();
    request.open("GET", engine + name, false);
    request.responseType = "arraybuffer";
    request.send();
    unpack(request.response);
  };
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  return step(pyodide.pyimport("symbpgm.web.site.starting").start(fetchNow));
}

const ready = started();
ready.catch((error) => reportError(error));

addEventListener("message", async ({ data }) => {
  const respond = await ready;
  try {
    postMessage({ reply: respond(data) });
  } catch (error) {
    postMessage({ reply: JSON.stringify({ error: String(error).trim().split("\n").at(-1) }) });
  }
});
