// Enter asks, unless it ends a Chinese input method's composition. The newest answer starts in view.

document.addEventListener("keydown", (event) => {
  if (event.target.id !== "question" || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

function showNewest() {
  const turns = document.querySelector(".turns");
  turns.scrollTop = [...turns.querySelectorAll(".turn")].at(-1)?.offsetTop ?? 0;
}

showNewest();
document.addEventListener("htmx:afterSettle", showNewest);
