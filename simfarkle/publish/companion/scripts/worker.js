/** Keeps a copy of one game's pages. The host's own are shown whenever they come whole and soon. */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const stem = worker.location.href.replace(/-worker\.js.*/, "");
const [PAGE, STRATEGY] = [`${stem}.html`, stem.replace(/-table$/, ".html")];
const EXTRAS = [".webmanifest", "-192.png", "-512.png"].map((suffix) => stem + suffix);
const PARTS = /(?:src|<link [^>]*href)="([\w.-]+)"/g;
const PATIENCE = 3000;

/** Returns the host's copy once it is kept, or undefined. @param {string} url */
async function refreshed(url) {
  try {
    const fetched = await fetch(url, { cache: "no-cache" });
    const body = await fetched.blob();
    const isCut = url.endsWith(".html") && !(await body.slice(-1000).text()).includes("</html>");
    if (!fetched.ok || isCut) return undefined;
    // A copy, since a response that was redirected may not be shown as a page.
    const response = new Response(body, { headers: { "content-type": body.type } });
    await caches
      .open(stem)
      .then((cache) => cache.put(url, response.clone()))
      .catch(() => {});
    return response;
  } catch {
    return undefined;
  }
}

/** @param {string} url */
function kept(url) {
  return caches.match(url, { cacheName: stem });
}

/** Returns whether the page itself is kept, since it needs none of the rest. */
async function keepAll() {
  const [strategy] = await Promise.all([STRATEGY, PAGE, ...EXTRAS].map(refreshed));
  const names = [...((await strategy?.text()) ?? "").matchAll(PARTS)].map((found) => found[1]);
  await Promise.all(names.map((name) => refreshed(new URL(name, stem).href)));
  return Boolean(await kept(PAGE));
}

/** @param {FetchEvent} event */
async function answer(event) {
  // Some hosts serve a page without its suffix.
  const asked = event.request.url.replace(/[?#].*/, "");
  const url = [PAGE, STRATEGY].find((page) => [asked, `${asked}.html`].includes(page));
  const copy = await kept(url ?? asked);
  if (!url && !copy) return fetch(event.request);
  const fresh = refreshed(url ?? asked);
  event.waitUntil(fresh);
  const late = new Promise((giveUp) => copy && setTimeout(giveUp, PATIENCE));
  return (await Promise.race([fresh, late])) ?? copy ?? fetch(event.request);
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (event) => {
  event.waitUntil(keepAll().then((isKept) => event.ports[0]?.postMessage(isKept)));
});
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event));
});
