// Pages work without this file, but for live progress.

let stream = null;

// A browser allows six connections to a host, so only a visible tab keeps one.
function follow() {
  const place = document.hidden ? null : document.querySelector("[data-stream]");
  if (stream?.place === place) return;
  stream?.close();
  stream = place && Object.assign(new EventSource(place.dataset.stream), { place });
  if (!stream) return;
  const source = stream;
  const rest = () => {
    source.close();
    htmx.trigger(place, "rested");
  };
  source.addEventListener("progress", (event) => (place.innerHTML = JSON.parse(event.data)));
  source.addEventListener("rested", rest);
  source.addEventListener("open", () => showOffline(false));
  // A refused stream is not tried again. The page says why: most often, the session has ended.
  source.addEventListener("error", () => source.readyState === EventSource.CLOSED && setTimeout(rest, 2000));
}

function showOffline(offline) {
  document.getElementById("offline").hidden = !offline;
}

follow();
document.addEventListener("visibilitychange", follow);
document.addEventListener("htmx:afterSettle", follow);
document.addEventListener("htmx:sendError", () => showOffline(true));
document.addEventListener("htmx:afterOnLoad", (event) => showOffline(event.detail.xhr.status >= 500));
document.addEventListener("htmx:replacedInHistory", (event) => (document.getElementById("here").value = event.detail.path));

// The sign-in page must not be swapped into a part of another.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (!new URL(event.detail.xhr.responseURL).pathname.endsWith("/sign-in/")) return;
  event.detail.shouldSwap = false;
  location.assign(document.getElementById("here").value);
});

// The server hangs up on too large a request, which a browser would show as a broken connection.
const tooLarge = document.getElementById("too-large");
function refuseLarge({ target }) {
  if (target.type !== "file") return;
  tooLarge.hidden = [...target.files].reduce((sum, file) => sum + file.size, 0) < 250 * 2 ** 20;
  if (!tooLarge.hidden) target.value = "";
}
document.addEventListener("change", refuseLarge, { capture: true });
document.addEventListener("htmx:responseError", (event) => (tooLarge.hidden = event.detail.xhr.status !== 413));

// A file that misses its box would replace the page, and what was typed.
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (event.target.matches?.("input[type=file]")) event.target.classList.toggle("over", name === "dragover");
    else if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}

// A second click would start a second study.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 3000);
});

// A form that comes back opens at its first fault, which may be far down.
const fault = document.querySelector("[aria-invalid=true], form [role=alert]");
if (fault) {
  fault.scrollIntoView({ block: "center" });
  fault.focus();
}
