// The spot check's keys: each presses the control that names it in `data-key`.

function keyOf(event) {
  // With Shift, a digit's key reports a symbol; under a Chinese or Cyrillic layout, a letter's reports no Latin one.
  const character = /^[a-z]$/i.test(event.key) ? event.key : /^(?:Key|Digit)(.)$/.exec(event.code)?.[1];
  return character ? (event.shiftKey ? "Shift+" : "") + character.toLowerCase() : event.key;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // A held Enter must not pass review after review as having no opinion, and then finish.
  if (event.key === "Enter" && event.repeat) return event.preventDefault();
  if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(keyOf(event))}"]`);
  if (!control) return;
  event.preventDefault();
  if (!event.repeat) control.click();
});
