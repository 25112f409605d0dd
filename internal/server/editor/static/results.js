// Shows each added address's result as its first scan comes in.
"use strict";
{
  const results = document.getElementById("results");
  const every = 1500;

  async function refresh() {
    const reply = await ask(results.dataset.from);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("results");
    // Lines without a target are only on this page, so the others are replaced one by one.
    const rows = [...fresh.querySelectorAll("[data-target]")];
    for (const old of results.querySelectorAll("[data-target]")) {
      const i = rows.findIndex((row) => row.dataset.target === old.dataset.target);
      const [row] = i < 0 ? [] : rows.splice(i, 1);
      if (row && row.innerHTML !== old.innerHTML) old.replaceWith(row);
    }
    results.querySelector("#progress").textContent = fresh.querySelector("#progress").textContent;
    results.dataset.waiting = fresh.dataset.waiting;
  }

  function later() {
    if (results.dataset.waiting === "0") return;
    // A try that fails is made again.
    setTimeout(() => (document.hidden ? later() : refresh().then(later, later)), every);
  }
  later();
}
