// The picker: clicks in its frame, and the finder, which reaches the same things from the keyboard.
// It runs after editor.js, whose form and send it uses.
"use strict";

const part = (selector) => form.querySelector(`#picker ${selector}`);
// found is the element that the finder is on.
let found;

function openPicker() {
  found = undefined;
  if (part("iframe")) listenTo(part("iframe"));
  part("section")?.scrollIntoView({ block: "nearest" });
  // On a phone this would cover the page with a keyboard.
  if (matchMedia("not (pointer: coarse)").matches) part("#find")?.focus({ preventScroll: true });
}

function closePicker() {
  document.getElementById("picker").replaceChildren();
  form.querySelector("[value=picker]")?.focus();
}

// The frame runs no script of its own, so its clicks are heard from here.
function listenTo(frame) {
  const loaded = () => {
    const page = frame.contentDocument;
    if (page?.URL === "about:blank") return;
    if (page?.querySelector("[data-radar]")) {
      page.addEventListener("click", (event) => {
        event.preventDefault();
        pick(event.target.closest("[data-radar]"));
      }, true);
      if (!isHeard(page)) cover(frame);
      frame.dataset.ready = "";
    } else if (frame.src) {
      postInto(frame);
    }
  };
  frame.addEventListener("load", loaded);
  if (frame.contentDocument?.readyState === "complete") loaded();
}

// WebKit, and so every browser on an iPhone, calls no listener on a page that may not run scripts (its bug 218086).
function isHeard(page) {
  let heard = false;
  page.addEventListener("probe", () => (heard = true));
  page.dispatchEvent(new Event("probe"));
  return heard;
}

// cover lays a clear pane over a frame that cannot be heard, and passes on what the pointer does there.
function cover(frame) {
  const pane = Object.assign(document.createElement("div"), { className: "pane", tabIndex: -1 });
  part(".pane")?.remove();
  frame.after(pane);
  const under = ({ clientX, clientY }) => {
    const { x, y } = frame.getBoundingClientRect();
    return frame.contentDocument.elementFromPoint(clientX - x - frame.clientLeft, clientY - y - frame.clientTop)?.closest("[data-radar]");
  };
  pane.addEventListener("click", (event) => pick(under(event)));
  pane.addEventListener("pointermove", (event) => markOnly(event.pointerType === "touch" ? null : under(event), "data-radar-pointed"));
  pane.addEventListener("pointerleave", () => markOnly(null, "data-radar-pointed"));

  // The pane itself scrolls, far in every direction, so that wheels and fingers keep their usual feel.
  let pointed;
  for (const type of ["pointerdown", "wheel"]) pane.addEventListener(type, (event) => (pointed = under(event)), { passive: true });
  pane.scrollTo(pane.scrollWidth / 2, pane.scrollHeight / 2);
  let { scrollLeft: left, scrollTop: top } = pane;
  pane.addEventListener("scroll", () => {
    scrollAround(pointed ?? frame.contentDocument.body, pane.scrollLeft - left, pane.scrollTop - top);
    ({ scrollLeft: left, scrollTop: top } = pane);
  });
}

// scrollAround scrolls the nearest box around an element that can still move that way, or else its page.
function scrollAround(element, left, top) {
  const by = { left, top, behavior: "instant" };
  for (let box = element; box.parentElement; box = box.parentElement) {
    if (!/auto|scroll/.test(getComputedStyle(box).overflow)) continue;
    const { scrollLeft, scrollTop } = box;
    box.scrollBy(by);
    if (box.scrollLeft !== scrollLeft || box.scrollTop !== scrollTop) return;
  }
  element.ownerDocument.defaultView.scrollBy(by);
}

// postInto fills the frame when the node that was asked for the page did not have it. With the form, any node can fetch it.
function postInto(old) {
  // A new frame leaves no step in the browser's history.
  const frame = old.cloneNode();
  frame.removeAttribute("src");
  old.replaceWith(frame);
  listenTo(frame);
  const copy = Object.assign(document.createElement("form"), { method: "post", action: form.getAttribute("action"), target: frame.name });
  for (const [name, value] of [...new FormData(form), ["do", "frame"]]) {
    copy.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.append(copy);
  copy.submit();
  copy.remove();
}

function markOnly(element, attribute) {
  (part("iframe")?.contentDocument ?? document).querySelector(`[${attribute}]`)?.removeAttribute(attribute);
  element?.setAttribute(attribute, "");
}

function pick(element) {
  if (element?.dataset.radar) {
    markOnly(element, "data-radar-picked");
    send(`element:${element.dataset.radar}`, "preview controls picked");
  } else {
    element?.click(); // a button of the JSON tree
  }
}

// A button of the tree goes by its path and its value.
function wording(element) {
  const text = element.dataset.radar ? element.textContent : `${element.value.replace(/^\w+:/, "")} ${element.lastChild.data}`;
  return text.replace(/\s+/g, " ").trim();
}

// matching lists what can be picked and holds the typed text. Of nested elements that hold it, the innermost counts.
function matching() {
  const typed = part("#find").value.trim().toLowerCase();
  const holds = (element) => wording(element).toLowerCase().includes(typed);
  if (part(".tree")) return [...part(".tree").querySelectorAll("button")].filter(holds);
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const innermost = (element) => holds(element) && ![...element.children].some(holds);
  return [...part("iframe").contentDocument.querySelectorAll("body [data-radar]")].filter(typed ? innermost : hasText).filter((element) => element.getClientRects().length);
}

function step(by) {
  const all = matching(), at = all.indexOf(found);
  found = at < 0 ? all.at(Math.min(by, 0)) : all.at((at + by) % all.length);
  markOnly(found, "data-radar-found");
  const output = part("#found");
  output.textContent = found ? `${all.indexOf(found) + 1}/${all.length} ${wording(found).slice(0, 200)}` : output.dataset.none;
  for (let fold = found?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  found?.scrollIntoView({ block: "nearest" });
}

form.addEventListener("picker", openPicker);

form.addEventListener("input", (event) => {
  // Saying what a click was starts from the settings before it, which would undo what is typed now.
  if (event.target.closest("[data-live]")) part(".meanings")?.remove();
  if (event.target.id !== "find") return;
  found = undefined;
  step(1);
});

form.addEventListener("keydown", (event) => {
  if (event.isComposing || !event.target.closest("#picker")) return;
  const action = { ArrowDown: () => step(1), ArrowUp: () => step(-1), Enter: () => pick(found) }[event.key];
  if (event.key === "Escape") {
    closePicker();
  } else if (action && event.target.id === "find") {
    event.preventDefault();
    action();
  }
});

form.addEventListener("click", ({ target }) => {
  if (target.matches("[data-step]")) step(Number(target.dataset.step));
  if (target.matches("[data-take]")) pick(found);
  if (target.matches("[data-close]")) closePicker();
});

const started = () => form.querySelector(".halves:not([hidden])");
const isNew = form.getAttribute("action").endsWith("/new-target");

// Enter saves, but not an address whose page has yet to be seen.
form.elements.url.addEventListener("keydown", (event) => {
  const unseen = isNew && started() && event.target.value !== form.elements.proposed.value;
  if (event.key !== "Enter" || event.isComposing || !unseen) return;
  event.preventDefault();
  form.requestSubmit(form.querySelector("[value=look]"));
});

// A new target's rules follow its address at once, so that what is typed next is typed for the right page.
form.addEventListener("change", ({ target }) => {
  const { proposed } = form.elements;
  if (target.name === "url" && isNew && started() && target.value !== proposed.value) soon("preview", "preview");
});

// The language switch would leave the page, and with it all that is not saved.
document.querySelector("[name=language]")?.form.addEventListener("submit", async (event) => {
  if (!started()) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  try {
    await ask(event.target.action, { method: "POST", body, redirect: "manual" });
  } catch (error) {
    if (!(error instanceof LoggedOut)) fail(error);
    return;
  }
  const redraw = Object.assign(document.createElement("button"), { name: "do", value: "redraw", hidden: true, formNoValidate: true });
  form.append(redraw);
  form.requestSubmit(redraw);
});

openPicker();
