// Plays a game by pressing the page's own buttons, and notes what the page then shows.
// biome-ignore lint/correctness/noUnusedVariables: the tests call it
async function drive(steps) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const label = (element) => element.getAttribute("aria-label") ?? element.textContent;
  const seen = [];
  const waits = [];

  function press(name) {
    const fits = (each) => label(each) === name || label(each).startsWith(`${name}, `);
    const button = all("button:not(:disabled, .hold[aria-pressed=true])").find(fits);
    if (!button) throw new Error(`No button "${name}" in: ${all("#app")[0].textContent}`);
    const began = performance.now();
    button.click();
    document.body.getBoundingClientRect();
    waits.push(performance.now() - began);
    const refusal = document.querySelector(".news.refusal");
    if (refusal) throw new Error(`"${name}" was refused: ${refusal.textContent}`);
  }

  const actions = {
    press,
    dice(faces) {
      for (const face of faces) press(`Enter ${face}`);
    },
    hold(faces) {
      for (const face of faces) press(`Hold ${face}`);
    },
    ranking() {
      press("All moves");
      const cells = (row) => [...row.querySelectorAll("span, b")].map((cell) => cell.textContent);
      seen.push(all(".ranking li").map(cells));
      press("Fewer");
    },
    board() {
      const text = (seat, selector) => seat.querySelector(selector)?.firstChild.textContent;
      seen.push(all(".board li").map((seat) => [text(seat, "b"), text(seat, ".chance") ?? null]));
    },
  };
  for (const [action, argument] of steps) {
    while (document.querySelector(".working")?.textContent) {
      await new Promise((resume) => setTimeout(resume, 10));
    }
    actions[action](argument);
    // As between a player's taps, the browser gets a moment of its own.
    if (action === "board") await new Promise((resume) => setTimeout(resume));
  }
  return { seen, waits };
}
