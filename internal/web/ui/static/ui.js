// Conveniences for every page. All of them work without this script too.
"use strict";

// On a phone the sections scroll sideways, and the present one may be out of sight.
for (const link of document.querySelectorAll(".top [aria-current]")) link.parentElement.scrollLeft = link.offsetLeft - innerWidth / 2;

// "/" moves to the search box.
addEventListener("keydown", (event) => {
  const search = document.querySelector("[role=search] input");
  if (event.key === "/" && search && !event.target.closest("input, textarea, select") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});

// A button with data-confirm asks first.
addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A form with data-autosubmit is sent when one of its controls changes.
addEventListener("change", (event) => {
  if (event.target.form?.hasAttribute("data-autosubmit")) event.target.form.requestSubmit();
});
