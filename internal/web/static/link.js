// Records what a signed link stands for. A chat app's preview runs no script, so it does not count.
"use strict";
{
  const onward = document.getElementById("onward");
  if (onward) {
    navigator.sendBeacon(location.href);
    location.replace(onward.href);
  }
  document.getElementById("dismiss")?.requestSubmit();
}
