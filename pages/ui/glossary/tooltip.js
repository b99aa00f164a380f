// Shows the meaning of a marked term while the pointer or the keyboard's focus is on it, or after a tap.
const explainMarks = (terms) => {
  const MARGIN = 8;
  const meanings = new Map(terms.map(({ name, meaning }) => [name, meaning]));
  const tip = Object.assign(document.createElement("div"), { id: "term-meaning", hidden: true });
  tip.setAttribute("role", "tooltip");
  document.body.append(tip);
  let shown = null;

  const hide = () => {
    shown?.removeAttribute("aria-describedby");
    shown = null;
    tip.hidden = true;
  };

  // Below the term if there is room, or else above it, and never past the window's sides.
  const place = () => {
    if (!shown) return;
    const word = shown.getBoundingClientRect();
    const { clientWidth } = document.documentElement;
    if (!shown.isConnected || word.bottom < 0 || word.top > innerHeight) return hide();
    const fitsBelow = word.bottom + tip.offsetHeight + MARGIN <= innerHeight;
    tip.style.left = `${Math.max(MARGIN, Math.min(word.left, clientWidth - tip.offsetWidth - MARGIN))}px`;
    tip.style.top = `${fitsBelow ? word.bottom : Math.max(MARGIN, word.top - tip.offsetHeight)}px`;
  };

  const show = (term) => {
    hide();
    shown = term;
    const name = Object.assign(document.createElement("b"), { textContent: term.dataset.term });
    tip.replaceChildren(name, meanings.get(term.dataset.term));
    term.setAttribute("aria-describedby", tip.id);
    tip.hidden = false;
    place();
  };

  const follow = ({ target }) => {
    const term = target.closest?.(".term");
    if (term) show(term);
    else hide();
  };
  const listen = (kind, listener) => window.addEventListener(kind, listener, true);
  listen("pointerover", (event) => event.pointerType !== "touch" && follow(event));
  listen("click", follow);
  listen("pointerdown", (event) => event.target === shown || hide());
  listen("focusin", follow);
  listen("focusout", (event) => event.target === shown && hide());
  listen("keydown", (event) => event.key === "Escape" && hide());
  listen("scroll", place);
  listen("resize", place);
  new MutationObserver(() => shown?.isConnected === false && hide())
    .observe(document.body, { subtree: true, childList: true });
};
