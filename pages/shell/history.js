// Streamlit adds a history entry whenever the query changes. Keep one entry a page, and one a lecture,
// so that Back leaves it. Each step of a reading counts as a page.
if (!window.bellmanLabHistory) {
  window.bellmanLabHistory = true;
  const push = history.pushState.bind(history);
  const replace = history.replaceState.bind(history);
  const inReading = (address) => /[?&]reading=1(&|$$)/.test(address);
  const pageOf = (address) => {
    const { pathname, searchParams: query } = new URL(address, location.href);
    return inReading(address) ? `step $${query.get("lecture_step") ?? 1} of $${query.get("lecture")}` : pathname;
  };
  const isHere = (address) => pageOf(address) === pageOf(location.href);
  const inLecture = (address) => /[?&](teaching=1|press=)/.test(address);
  let latest = location.href;
  history.replaceState = (state, title, address) => {
    replace(state, title, address);
    latest = location.href;
  };
  // After Back, a run that was still on its way names the page that was left. Only input opens a new entry.
  let awaitsInput = false;
  window.addEventListener("popstate", (event) => (awaitsInput = event.isTrusted));
  for (const input of ["click", "keydown"]) window.addEventListener(input, () => (awaitsInput = false), true);
  history.pushState = (state, title, address) => {
    const stays = awaitsInput || isHere(address) || [address, location.href].every(inLecture);
    // A link out of a reading changes the query and then the path, which is one move.
    if (!stays && inReading(location.href)) awaitsInput = true;
    (stays ? replace : push)(state, title, address);
    latest = location.href;
  };

  // The first query is written before this script runs. Step back onto the entry that it doubled.
  const before = window.navigation?.entries()[navigation.currentEntry?.index - 1];
  if (before?.sameDocument && isHere(before.url)) {
    const land = (event) => {
      event.stopImmediatePropagation();
      replace({}, "", latest);
    };
    window.addEventListener("popstate", land, { capture: true, once: true });
    history.back();
  }
}
