/** A double tap acts once. */

/** In milliseconds and pixels: a tap this soon after another, and this near it, is a slip. */
const [SOON, NEAR] = [300, 48];

/**
 * Keys that only add to what is being typed may repeat, as for two 1s in a roll.
 * @param {() => unknown} mark Changes whenever a tap does more than that.
 */
export function ignoreDoubleTaps(mark) {
  let isByMouse = true;
  /** @type {{ event: MouseEvent, mark: unknown } | null} */
  let last = null;

  /** @param {MouseEvent} event @param {MouseEvent} before */
  function isSecond(event, before) {
    const distance = Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY);
    return (
      event.timeStamp - before.timeStamp < SOON &&
      distance < NEAR &&
      (!isByMouse || event.detail > 1)
    );
  }

  /** @param {MouseEvent} event */
  function onclick(event) {
    const target = /** @type {Element} */ (event.target);
    // One from the keyboard has no count, and a label passes its own on.
    if (!event.detail || target.closest("label")) return;
    const mayRepeat = target.closest("[data-repeats]") && last?.mark === mark();
    if (last && isSecond(event, last.event) && !mayRepeat) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { event, mark: target.closest("[data-repeats]") ? mark() : null };
  }

  addEventListener("pointerdown", (event) => {
    isByMouse = event.pointerType === "mouse";
  });
  addEventListener("click", onclick, { capture: true });
}
