// A clicker sends PageDown and PageUp. Listening in the capture phase takes them before a
// focused slider does, which Streamlit's own shortcuts cannot.
if (!window.bellmanLabClicker) {
  window.bellmanLabClicker = true;
  window.addEventListener("keydown", (event) => {
    const name = { PageDown: "next", PageUp: "previous" }[event.key];
    const button = name && document.querySelector(".st-key-clicker-" + name + " button");
    if (!button || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    button.click();
    document.querySelector('$main').scrollTo(0, 0);
  }, true);
}
