// Shows how a group's keywords are understood, and what they match, as they are typed. It builds on editor.js.
"use strict";

function showKeywords(event) {
  const typed = ["keywords", "exclude", "match_case"].includes(event.target.name);
  if (typed && !event.isComposing) soon("refresh", "keywords-remarks exclude-remarks matches");
}

form.addEventListener("input", showKeywords);
form.addEventListener("compositionend", showKeywords);
