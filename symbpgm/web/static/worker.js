// The engine under Pyodide, off the page's own thread.

const engine = new URL("engine/", import.meta.url).href;
const STEPS = 6;
let done = 0;

/** @template T @param {T} result */
function step(result) {
  done += 1;
  postMessage({ loaded: done / STEPS });
  return result;
}

const plainFetch = fetch;

/** The site holds its large files compressed. @param {string} name */
async function unpacked(name) {
  const response = await plainFetch(`${engine}${name}.bin`);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return step(await new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/** Pyodide asks for these two by name. */
const ownFiles = new Map(["pyodide.asm.wasm", "python_stdlib.zip"].map((name) => [engine + name, unpacked(name)]));
globalThis.fetch = async (address, options) => {
  const content = ownFiles.get(String(address));
  if (!content) return plainFetch(address, options);
  ownFiles.delete(String(address));
  return new Response(await content, { headers: { "Content-Type": "application/wasm" } });
};

/** The first line lists the files, with their sizes. @param {any} disk @param {Uint8Array} bytes */
function writeAll(disk, bytes) {
  let place = bytes.indexOf("\n".charCodeAt(0)) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, place)))) {
    const path = `/engine/${name}`;
    disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    disk.writeFile(path, bytes.subarray(place, place + size), { canOwn: true });
    place += size;
  }
}

async function started() {
  const first = unpacked("first");
  await Promise.all([first, ...ownFiles.values()]);
  const { loadPyodide } = await import(`${engine}pyodide.mjs`);
  const pyodide = step(
    await loadPyodide({ indexURL: engine, env: { SYMPY_GROUND_TYPES: "python", PYTHONPATH: "/engine" } }),
  );
  step(writeAll(pyodide.FS, new Uint8Array(await first)));
  // An import cannot wait for a promise.
  const fetchNow = (/** @type {string} */ name) => {
    const request = new XMLHttpRequest();
    request.open("GET", engine + name, false);
    request.responseType = "arraybuffer";
    request.send();
    pyodide.unpackArchive(request.response, "zip", { extractDir: "/engine" });
  };
  // Imports leave no garbage, and looking for it would slow them.
  pyodide.runPython("import gc, importlib; gc.disable(); importlib.invalidate_caches()");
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
