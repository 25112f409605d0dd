// Conveniences for every page. All of them work without this script too.
"use strict";

// "/" moves to the search box.
addEventListener("keydown", (event) => {
  const search = document.querySelector("[role=search] input");
  if (event.key === "/" && search && !event.target.closest("input, textarea, select") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});

// The answer to a form takes the address of the page that held it, so that Back and Reload never send the form again.
if (document.body.dataset.cameFrom) history.replaceState(null, "", document.body.dataset.cameFrom);

// A button with data-confirm asks first.
addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A form with data-autosubmit is sent when one of its controls changes. The keyboard keeps its place on the next page.
addEventListener("change", ({ target }) => {
  if (!target.form?.hasAttribute("data-autosubmit")) return;
  sessionStorage.setItem("radar_focus", document.activeElement.name ?? "");
  target.form.requestSubmit();
});

// A file past its input's data-max-mib is refused before it is sent, in the words of data-too-large.
addEventListener("change", ({ target }) => {
  const { maxMib, tooLarge } = target.dataset;
  if (!maxMib) return;
  target.setCustomValidity(target.files[0]?.size > maxMib * 2 ** 20 ? tooLarge : "");
  target.reportValidity();
});

for (const control of document.querySelectorAll("[data-autosubmit] [name]")) if (control.name === sessionStorage.getItem("radar_focus")) control.focus();
sessionStorage.removeItem("radar_focus");

// ask is fetch for the radar's own pages. Once the login has ended it shows the way back in, and throws LoggedOut.
class LoggedOut extends Error {}
async function ask(url, options) {
  const reply = await fetch(url, options);
  const banner = document.getElementById("logged-out");
  const ended = reply.status === 401 || (reply.redirected && new URL(reply.url).pathname.endsWith("/login"));
  if (banner) banner.hidden = !ended;
  if (ended && banner) throw new LoggedOut();
  return reply;
}

// A form with data-in-place changes only the element with that id, and the page stays where it is scrolled to.
addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  const id = form.dataset.inPlace;
  if (!id) return;
  event.preventDefault();
  try {
    const reply = await ask(form.action, { method: "POST", body: new URLSearchParams(new FormData(form, submitter)) });
    if (!reply.ok) throw new Error(`HTTP ${reply.status}`);
    if (new URL(reply.url).pathname !== location.pathname) return location.assign(reply.url);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById(id);
    if (!fresh) return location.reload();
    document.getElementById(id).replaceWith(fresh);
    fresh.querySelector("[data-in-place] button")?.focus({ preventScroll: true });
  } catch (error) {
    if (!(error instanceof LoggedOut)) form.submit(); // the browser then shows what is wrong
  }
});
