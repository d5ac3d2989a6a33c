/** On a host, the page can be installed, and then opens with no network. Files need neither. */

/** @param {string} stem @param {() => boolean} mayReload */
export function goOffline(stem, mayReload) {
  if (!location.protocol.startsWith("http")) return;
  const link = { rel: "manifest", href: `${stem}.webmanifest` };
  document.head.append(Object.assign(document.createElement("link"), link));
  try {
    const workers = navigator.serviceWorker;
    if (workers.controller) {
      // A new worker takes over once it holds a newly published page.
      workers.addEventListener("controllerchange", () => mayReload() && location.reload());
    }
    workers.register(`${stem}-worker.js`, { scope: stem }).catch(() => {});
  } catch {
    // Without HTTPS, or with storage blocked, the page works only while it has the network.
  }
}
