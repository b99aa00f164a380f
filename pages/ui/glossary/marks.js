// Wraps each term's first mention in an element of class "term", and does so again when the text changes.
// A text node may belong to React, which will later rewrite or remove it. So the node stays in its place,
// cut short before its first term, and the rest of its text follows in nodes of our own.
const keepMarked = (firstMentions, prose, skipped) => {
  const leftAlone = ["a, button, label, summary, code, pre, math, .katex, [role=img]", skipped].filter(Boolean).join();
  const cut = new Map(); // For each node that was cut short: its whole text, its mentions, and our nodes.
  const ours = new WeakSet();

  const textNodes = () => {
    const nodes = new Set();
    const visit = (node) => {
      if (ours.has(node)) return;
      if (node.nodeType === Node.TEXT_NODE) nodes.add(node);
      else if (node.matches?.(leftAlone) === false) node.childNodes.forEach(visit);
    };
    for (const element of document.querySelectorAll(prose)) if (!element.closest(leftAlone)) visit(element);
    return [...nodes];
  };

  const forget = (node) => {
    cut.get(node)?.added.forEach((piece) => piece.remove());
    cut.delete(node);
  };

  const mark = (node, text, mentions) => {
    const added = mentions.flatMap(({ name, start, end }, index) => {
      const term = Object.assign(document.createElement("span"), { className: "term", tabIndex: 0 });
      term.setAttribute("role", "term");
      term.dataset.term = name;
      term.textContent = text.slice(start, end);
      return [term, new Text(text.slice(end, mentions[index + 1]?.start))];
    });
    added.forEach((piece) => ours.add(piece));
    node.data = text.slice(0, mentions[0]?.start);
    node.after(...added);
    if (added.length) cut.set(node, { text, mentions, added });
  };

  const update = (changes) => {
    for (const { type, target } of changes) if (type === "characterData") forget(target);
    for (const node of cut.keys()) if (!node.isConnected) forget(node);
    const nodes = textNodes();
    const texts = nodes.map((node) => cut.get(node)?.text ?? node.data);
    firstMentions(texts).forEach((mentions, index) => {
      const node = nodes[index];
      const marked = cut.get(node);
      const inPlace = !marked || node.nextSibling === marked.added[0];
      if (inPlace && JSON.stringify(mentions) === JSON.stringify(marked?.mentions ?? [])) return;
      forget(node);
      mark(node, texts[index], mentions);
    });
    observer.takeRecords(); // Those are our own changes.
  };

  // An animated chart changes many times a second, and holds no prose.
  const inChart = ({ target }) => (target.closest ? target : target.parentElement)?.closest("svg, .vega-embed");
  const observer = new MutationObserver((changes) => changes.every(inChart) || update(changes));
  observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  update([]);
};
