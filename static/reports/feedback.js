// Served by the dashboard or by a link, each block leads to its feedback form. As a file, the page offers none.
(() => {
  const served = location.protocol.startsWith("http") && /^\/(r\/\w+|studies\/\w+\/report)\/$/.test(location.pathname);
  if (!served) return;
  const signedIn = location.pathname.startsWith("/studies/") && window === top;
  if (signedIn) Object.assign(document.getElementById("ask"), { href: "../ask/", hidden: false });
  const whole = Object.assign(document.getElementById("feedback"), { href: "feedback/", hidden: false });
  for (const block of document.querySelectorAll("main .block:has(> .origin)")) {
    const href = `feedback/?${new URLSearchParams({ block: block.closest("[id]").id })}`;
    const properties = { href, className: "feedback", target: "_blank", rel: "noopener", title: whole.dataset.part };
    block.append(Object.assign(document.createElement("a"), properties, { ariaLabel: whole.dataset.part }));
  }
})();
