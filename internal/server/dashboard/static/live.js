// Keeps the parts of a page that carry data-live up to date. It asks for the
// radar's pulse, which is cheap, and fetches the page again when that differs.
"use strict";
{
  const { pulse: address } = document.currentScript.dataset;
  const every = 2000;
  const refreshAnyway = 30000;
  const served = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
  let pulse = "";
  let refreshed = Date.now();

  // A part is left alone while the reader is doing something in it.
  const inUse = (part) =>
    part.querySelector(":focus-visible, input:checked, details[open], .chart:hover, button:hover") ||
    (!getSelection().isCollapsed && part.contains(getSelection().anchorNode));

  async function read(url) {
    const reply = await ask(url, { signal: AbortSignal.timeout(15000) });
    if (!reply.ok || reply.redirected) throw new Error(`HTTP ${reply.status}`);
    return reply.text();
  }

  // refresh reports whether every part is now current.
  async function refresh() {
    const page = new DOMParser().parseFromString(await read(location.href), "text/html");
    let current = true;
    for (const part of document.querySelectorAll("[data-live]")) {
      const fresh = page.getElementById(part.id);
      if (!fresh || fresh.innerHTML === served.get(part.id)) continue;
      if (inUse(part)) {
        current = false;
        continue;
      }
      served.set(part.id, fresh.innerHTML);
      const newest = Math.max(0, ...[...part.querySelectorAll("[data-event]")].map((row) => row.dataset.event));
      for (const row of fresh.querySelectorAll("[data-event]")) row.classList.toggle("arrived", row.dataset.event > newest);
      part.replaceChildren(...fresh.childNodes);
    }
    dispatchEvent(new Event("refreshed"));
    return current;
  }

  async function beat() {
    try {
      const now = document.hidden ? pulse : await read(address);
      if (!document.hidden && (now !== pulse || Date.now() - refreshed > refreshAnyway) && (await refresh())) {
        pulse = now;
        refreshed = Date.now();
      }
      document.body.classList.remove("offline");
    } catch (error) {
      document.body.classList.toggle("offline", !(error instanceof LoggedOut));
    }
    setTimeout(beat, every);
  }
  setTimeout(beat, every);

  // A checkbox with data-all stands for every other of its form.
  addEventListener("change", ({ target }) => {
    if (!target.hasAttribute("data-all")) return;
    for (const box of target.form.querySelectorAll("input[type=checkbox]")) box.checked = target.checked;
  });
}
