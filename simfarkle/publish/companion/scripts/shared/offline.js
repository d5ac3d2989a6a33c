/** On a host, the page can be installed, and then opens with no network. Files need neither. */

const READY = "This page is ready for use with no network.";
const NOT_READY =
  "This page is not yet stored for use with no network. Open it again while you have one.";
const NEVER =
  "To work with no network, this page needs a host with HTTPS, and a browser that lets it store itself.";

/** Returns how that went, in words. @param {string} game */
export async function goOffline(game) {
  if (!location.protocol.startsWith("http")) return "";
  const link = { rel: "manifest", href: `${game}-table.webmanifest` };
  document.head.append(Object.assign(document.createElement("link"), link));
  try {
    // The scope takes in the game's strategy page.
    await navigator.serviceWorker.register(`${game}-table-worker.js`, { scope: game });
  } catch {
    if (!navigator.serviceWorker?.controller) return NEVER;
  }
  const [{ active }, channel] = [await navigator.serviceWorker.ready, new MessageChannel()];
  active?.postMessage("keep", [channel.port2]);
  const isKept = await new Promise((answer) => {
    channel.port1.onmessage = ({ data }) => answer(data);
  });
  return isKept ? READY : NOT_READY;
}

/** @type {Promise<WakeLockSentinel | null> | null} */
let wakeLock = null;

/** Browsers let go of the lock when the page is hidden, and so must it be asked for again.
 * @param {boolean} isWanted */
export function keepAwake(isWanted) {
  if (isWanted) wakeLock ??= navigator.wakeLock?.request("screen").catch(() => null);
  else {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = null;
  }
}
