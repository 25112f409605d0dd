// Posts the editor's form in the background and swaps parts of the answer in.
// Every button works without this script.
"use strict";

const form = document.querySelector("form.editor");
const pause = 400;
let latest, timer;
// edited holds the controls that were changed since the form was last sent. An answer knows nothing of that.
const edited = new Set();
// composed settles when the input method has finished its word, which replacing the control would break off.
let composed;

form.addEventListener("compositionstart", () => {
  composed = new Promise((ended) => form.addEventListener("compositionend", ended, { once: true }));
});

function noteOpenSections() {
  form.elements.open.value = [...form.querySelectorAll("[data-section][open]")].map((fold) => fold.dataset.section).join(" ");
}

// send posts the form as if a button with this action were pressed, and replaces the elements with these ids.
async function send(action, ids) {
  clearTimeout(timer);
  latest?.abort();
  const own = (latest = new AbortController());
  noteOpenSections();
  const body = new URLSearchParams(new FormData(form));
  body.set("do", action);
  edited.clear();
  form.ariaBusy = "true";
  try {
    const response = await ask(form.getAttribute("action"), { method: "POST", body, signal: own.signal });
    const answer = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!answer.querySelector("form.editor")) throw new Error(`HTTP ${response.status}`);
    await composed;
    if (!own.signal.aborted) swap(answer, ids.split(" "));
  } catch (error) {
    if (!own.signal.aborted && !(error instanceof LoggedOut)) fail(error);
  } finally {
    if (latest === own) form.ariaBusy = "false";
  }
}

// twin finds in an answer the control that stands for one of the form.
function twin(control, answer) {
  const namesakes = (page) => [...page.getElementsByName(control.name)];
  return namesakes(answer)[namesakes(document).indexOf(control)];
}

// keepEdits puts into an answer what the user did while it was on its way.
function keepEdits(answer) {
  for (const control of edited) {
    const fresh = twin(control, answer);
    if (fresh) Object.assign(fresh, { value: control.value, checked: control.checked });
  }
  for (const fold of form.querySelectorAll("[data-section][open]")) {
    answer.querySelector(`[data-section=${fold.dataset.section}]`)?.setAttribute("open", "");
  }
}

function swap(answer, ids) {
  const focused = document.activeElement;
  const { id, name, value, selectionStart, selectionEnd } = focused;
  const typingIn = selectionStart != null && twin(focused, answer);
  keepEdits(answer);
  if (answer.querySelector("[data-outdated]")) ids.push("picker");
  // Another address brings its own name and rules.
  if (answer.querySelector("[name=proposed]")?.value !== form.elements.proposed?.value) ids.push("controls", "picker");
  for (const part of new Set(ids)) {
    const old = document.getElementById(part), fresh = answer.getElementById(part);
    // A screen reader speaks what is put into a live region, and not a new region.
    if (fresh && old?.matches("[role=status], [aria-live]")) old.replaceChildren(...fresh.childNodes);
    else if (fresh) old?.replaceWith(fresh);
  }
  if (typingIn && !focused.isConnected) {
    typingIn.focus({ preventScroll: true });
    typingIn.setSelectionRange(selectionStart, selectionEnd);
  } else if (document.activeElement === document.body) {
    (id ? document.getElementById(id) : [...form.querySelectorAll("button")].find((b) => name && b.name === name && b.value === value))?.focus({ preventScroll: true });
  }
  if (ids.includes("picker")) form.dispatchEvent(new Event("picker"));
  if (ids.includes("outcome")) document.querySelector("#outcome .notice")?.scrollIntoView({ block: "nearest" });
}

function fail(error) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", textContent: `${form.dataset.failed} (${error.message})` });
  document.getElementById("outcome").replaceChildren(notice);
  notice.scrollIntoView({ block: "nearest" });
}

function soon(action, ids) {
  clearTimeout(timer);
  timer = setTimeout(send, pause, action, ids);
}

form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (button?.dataset.swap) {
    event.preventDefault();
    send(button.value, button.dataset.swap);
  } else if (form.dataset.leaving) {
    event.preventDefault(); // a second press would add the target twice
  } else {
    clearTimeout(timer);
    latest?.abort();
    latest = undefined;
    noteOpenSections();
    form.ariaBusy = form.dataset.leaving = "true";
    // Stopping the browser must not leave the form dead.
    setTimeout(() => delete form.dataset.leaving, 10000);
  }
});

addEventListener("pageshow", () => {
  form.ariaBusy = "false";
  delete form.dataset.leaving;
});

// Typing in these changes what is read from the same reply; the others may change the request, so they wait until they are left.
const reading = "[data-section=extraction], [data-section=ignoring], [name=group]";
const requesting = "[data-section=request], [data-section=rest]";

form.addEventListener("input", (event) => {
  const control = event.target;
  edited.add(control);
  const row = control.closest(".cells");
  if (control.name === "when:if") row.querySelector(".meaning")?.remove();
  if (row && !row.nextElementSibling?.matches(".cells")) {
    const blank = row.cloneNode(true);
    for (const cell of blank.querySelectorAll("input, textarea")) cell.value = "";
    row.after(blank);
  }
  if (control.closest("[data-start]") && event.inputType === "insertFromPaste") {
    form.requestSubmit(form.querySelector("[value=look]"));
  } else if (control.closest("[data-live]") && control.closest(reading)) {
    soon("refresh", "preview");
  } else if ("channel" in form.dataset && control.name === "type") {
    send("refresh", "address controls");
  } else if ("channel" in form.dataset && control.name === "url" && !form.elements.type.value) {
    soon("refresh", "recognised controls");
  }
});

form.addEventListener("change", (event) => {
  if (event.target.closest("[data-live]") && event.target.closest(requesting)) soon("refresh", "preview");
});

form.addEventListener("click", (event) => {
  const row = event.target.closest("[data-remove]")?.closest(".cells");
  if (row?.nextElementSibling?.matches(".cells")) {
    const live = row.closest("[data-live]") && row.closest(reading);
    row.remove();
    if (live) soon("refresh", "preview");
  }
});

const first = form.querySelector("[aria-invalid=true]") ?? form.querySelector("[data-start] input, [data-channel] #f-url[value='']");
first?.focus();
