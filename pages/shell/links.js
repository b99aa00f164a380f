// A link between pages keeps the visitor's settings. In this tab the session has them. A new tab has only
// the link, so the settings are copied into it from the address just before it is used.
if (!window.bellmanLabLinks) {
  window.bellmanLabLinks = true;
  const pageLink = (event) => event.target.closest?.('$page_link a');

  const carrySettings = (event) => {
    const link = pageLink(event);
    // Streamlit writes Home's link as a bare query, which would lead back to this page.
    const target = link && new URL(link.getAttribute("href").replace(/^\?/, "./?"), location.href);
    if (!target?.searchParams.has("menu")) return;
    const here = new URLSearchParams(location.search);
    const query = here.get("reading") === "1" ? new URLSearchParams() : here;
    for (const key of ["embed", "embed_options", "press"]) query.delete(key);
    for (const key of ["menu", ...target.searchParams.get("menu").split(",")]) {
      if (target.searchParams.has(key)) query.set(key, target.searchParams.get(key));
    }
    target.search = query;
    link.href = target;
  };
  for (const use of ["pointerover", "pointerdown", "focusin", "click"]) window.addEventListener(use, carrySettings, true);

  // Streamlit takes every click for itself, though these keys ask the browser for a new tab or window.
  window.addEventListener("click", (event) => {
    if (pageLink(event) && (event.ctrlKey || event.metaKey || event.shiftKey)) event.stopPropagation();
  }, true);
}
