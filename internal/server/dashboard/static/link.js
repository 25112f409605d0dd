// Records what a signed link stands for. A chat app's preview runs no script, so it does not count.
"use strict";
{
  const onward = document.getElementById("onward");
  if (onward) {
    // The reader goes on whether or not it could be recorded.
    fetch(location.href, { method: "POST", keepalive: true, signal: AbortSignal.timeout(3000) }).finally(() => location.replace(onward.href));
  }
  // Only following the link marks the change: a reload, Back or a restored tab must not reverse an undo.
  const followed = (performance.getEntriesByType("navigation")[0]?.type ?? "navigate") === "navigate";
  if (followed) document.getElementById("dismiss")?.requestSubmit();
}
