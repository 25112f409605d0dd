// Records what a signed link stands for. A chat app's preview runs no script, so it does not count.
"use strict";
{
  const onward = document.getElementById("onward");
  if (onward) {
    // The reader goes on whether or not it could be recorded.
    fetch(location.href, { method: "POST", keepalive: true, signal: AbortSignal.timeout(3000) }).finally(() => location.replace(onward.href));
  }
  document.getElementById("dismiss")?.requestSubmit();
}
