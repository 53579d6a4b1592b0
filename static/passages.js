// Shows which passage of a text an opinion rests on, while the pointer or the focus is on that opinion.

function passageOf(chip) {
  const field = chip.closest("li")?.querySelector(chip.dataset.place.startsWith("title:") ? "h3" : ".lines");
  const words = chip.title.replace(/…$/, "");
  const start = field?.textContent.indexOf(words) ?? -1;
  if (start < 0) return [];
  const range = new Range();
  range.setStart(...pointAt(field, start));
  range.setEnd(...pointAt(field, start + words.length));
  return [range];
}

function pointAt(field, offset) {
  const nodes = document.createTreeWalker(field, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode() && offset > nodes.currentNode.length) offset -= nodes.currentNode.length;
  return [nodes.currentNode, offset];
}

for (const type of ["mouseover", "focusin"]) {
  document.addEventListener(type, (event) => {
    const chip = event.target.closest?.(".chip[data-place]");
    CSS.highlights.set("passage", new Highlight(...(chip ? passageOf(chip) : [])));
  });
}
