// Each press counts from the screen last asked for, not from the one drawn, and asks by its address.
// So presses made while a step draws all count, and the last request is the only one that matters.
if (!window.bellmanLabClicker) {
  window.bellmanLabClicker = true;
  let asked = null;

  // The presenter view has no screens of its own, and passes its presses to the projector's tab.
  const remote = new BroadcastChannel("bellman-lab-clicker");
  remote.onmessage = ({ data }) => document.querySelector("[data-lecture-screens]") && move(new Event("press"), data);

  const move = (event, by) => {
    const drawn = document.querySelector("[data-lecture-screens]");
    const presenting = document.querySelector("[data-presenter]");
    const from = asked ?? (drawn && JSON.parse(drawn.dataset.lectureScreens));
    if (!from && !presenting) return;
    event.preventDefault();
    event.stopPropagation();
    if (presenting) return event.repeat || remote.postMessage(by);
    const here = from.here + by;
    if (event.repeat || !from.links[here]) return;
    asked = { here, links: from.links };
    history.replaceState({}, "", from.links[here] + Math.random().toString(36).slice(2));
    window.dispatchEvent(new PopStateEvent("popstate"));
    document.querySelector('$main')?.scrollTo(0, 0);
  };

  // A clicker sends PageDown and PageUp. The capture phase takes them before a focused slider does.
  window.addEventListener("keydown", (event) => {
    const by = { PageDown: 1, PageUp: -1 }[event.key];
    if (by && !event.ctrlKey && !event.metaKey) move(event, by);
  }, true);
  window.addEventListener("click", (event) => {
    if (event.target.closest(".st-key-clicker-next button")) move(event, 1);
    else if (event.target.closest(".st-key-clicker-previous button")) move(event, -1);
    else if (event.target.closest("a, button")) asked = null;
  }, true);
  window.addEventListener("popstate", (event) => {
    if (event.isTrusted) asked = null;
  });
}
