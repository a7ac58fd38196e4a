// The service worker of a static site. After one visit, every file comes from the browser's own store.

const kept = { version: "", files: [""] };
const scope = /** @type {any} */ (globalThis);
const prefix = `symbpgm ${scope.registration.scope} `;
const store = prefix + kept.version;

async function keepAll() {
  const cache = await caches.open(store);
  await cache.addAll(kept.files.map((name) => new Request(name, { cache: "no-cache" })));
}

async function dropEarlier() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== store);
  await Promise.all(earlier.map((name) => caches.delete(name)));
  await scope.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const cache = await caches.open(store);
  return (await cache.match(request, { ignoreSearch: true })) ?? fetch(request);
}

scope.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(keepAll()));
scope.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(dropEarlier()));
scope.addEventListener("fetch", (/** @type {any} */ event) => event.respondWith(answer(event.request)));
