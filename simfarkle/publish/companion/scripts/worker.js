/** Keeps a copy of one game's page, so that it opens with no network. */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const stem = worker.registration.scope;
const FILES = [".html", ".webmanifest", "-192.png", "-512.png"].map((suffix) => stem + suffix);

/** A copy, since a response that was redirected may not be shown as a page. @param {string} url */
async function fetched(url) {
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  const headers = { "content-type": response.headers.get("content-type") ?? "" };
  return new Response(await response.blob(), { headers });
}

async function install() {
  const responses = await Promise.all(FILES.map(fetched));
  const cache = await caches.open(stem);
  await Promise.all(FILES.map((url, place) => cache.put(url, responses[place])));
  await worker.skipWaiting();
}

/** @param {Request} request */
async function answer(request) {
  // Some hosts serve a page without its suffix.
  const url = request.url.replace(/[?#].*/, "");
  const kept = await caches.match(url === stem ? FILES[0] : url, { cacheName: stem });
  return kept ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
