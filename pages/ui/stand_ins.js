// Shows a frame in place of the scene that Streamlit drew, and gives the scene back.
// Streamlit sends a chart only the tables that have changed since its last, so we keep its own rows.
const standIns = () => {
  const views = new WeakMap();
  const borrowed = new Set();
  const copies = new Map(); // For each of Streamlit's texts that is hidden, the copy that we write in.

  const lend = (view) => {
    const [data, insert, remove] = [view.data, view.insert, view.remove].map((method) => method.bind(view));
    const theirs = new Map();
    const swapped = new Map(); // For each table that shows our rows, the function that made them.
    const ours = new Map(); // And those rows.
    const keep = (name, rows) => {
      theirs.set(name, rows);
      swapped.delete(name);
    };
    view.data = (name, rows) => (rows ? (keep(name, rows), data(name, rows)) : data(name));
    view.insert = (name, rows) => (swapped.has(name) ? view.data(name, rows) : (keep(name, rows), insert(name, rows)));
    view.remove = (name, test) => (keep(name, []), remove(name, test));
    const redraw = (tables) => tables.length && view.resize().runAsync();
    return {
      swap(tables) {
        const changed = tables.filter(([name, rows]) => swapped.get(name) !== rows);
        for (const [name, rows] of changed) {
          if (!theirs.has(name)) theirs.set(name, [...data(name)]);
          const before = swapped.has(name) ? ours.get(name) : null;
          ours.set(name, changeRows(view, name, before, rows()));
          swapped.set(name, rows);
        }
        return redraw(changed);
      },
      giveBack() {
        const names = [...swapped.keys()];
        swapped.clear();
        for (const name of names) data(name, theirs.get(name));
        return redraw(names);
      },
    };
  };

  const borrow = (chart) => {
    const view = vegaView(chart);
    if (view && !views.has(view)) views.set(view, lend(view));
    return view && views.get(view);
  };

  const all = (selector) => [...document.querySelectorAll(selector)];

  const writeTexts = (texts) => {
    const pairs = Object.entries(texts).flatMap(([box, pieces]) => {
      const found = all(".st-key-" + box + ' $markdown_container:not([data-stand-in])');
      const originals = found.filter((text) => !text.closest('$slider_thumb_value, $slider_tick_bar'));
      return originals.length === pieces?.length ? originals.map((text, index) => [text, pieces[index]]) : [];
    });
    const wanted = new Map(pairs);
    for (const [original, { copy }] of copies) {
      if (wanted.has(original)) continue;
      copy.remove();
      delete original.dataset.replaced;
      copies.delete(original);
    }
    for (const [original, html] of wanted) {
      const copy = copies.get(original)?.copy ?? original.cloneNode(false);
      if (copies.get(original)?.html !== html) copy.innerHTML = html;
      if (!copies.has(original)) {
        copy.dataset.standIn = original.dataset.replaced = "";
        original.after(copy);
      }
      copies.set(original, { copy, html });
    }
  };

  // A style sheet could pick these with :has(), but that would double the time of each picture.
  const fade = (state, elements) => {
    for (const element of all("[data-faded]")) if (!elements.includes(element)) delete element.dataset.faded;
    for (const element of elements) element.toggleAttribute("data-faded", true);
    if (!state) delete document.body.dataset.drag;
    else if (document.body.dataset.drag !== state) document.body.dataset.drag = state;
  };
  const inScene = () => all('.st-key-scene $element_container');
  const belowScene = () => {
    const [end] = all(".st-key-browser-dragging").map((marker) => marker.parentElement);
    const siblings = [...(end?.parentElement.children ?? [])];
    return siblings.slice(siblings.indexOf(end) + 1);
  };

  const giveBack = async (state, faded = []) => {
    const loans = [...borrowed];
    borrowed.clear();
    writeTexts({});
    fade(state, faded);
    await Promise.all(loans.map((loan) => loan.giveBack()));
  };

  // `drawn` has the digests of the scene on the page. A frame that does not fit it leaves it faded.
  const show = async (frame, drawn) => {
    const loans = all('.st-key-scene $vega_lite_chart').map(borrow);
    const fits = frame && String(frame.specs) === String(drawn.specs) && loans.every(Boolean);
    if (!fits || loans.length !== drawn.specs.length) return giveBack("behind", [...inScene(), ...belowScene()]);
    writeTexts(frame.texts);
    const unwritten = Object.keys(frame.texts).filter((box) => !frame.texts[box]);
    const differ = !frame.blocks || frame.blocks !== drawn.blocks;
    const blocks = differ ? inScene().filter((one) => !one.querySelector('[data-stand-in], $vega_lite_chart')) : [];
    fade("following", [...unwritten.flatMap((box) => all(".st-key-" + box)), ...blocks, ...belowScene()]);
    loans.forEach((loan) => borrowed.add(loan));
    await Promise.all(loans.map((loan, figure) => loan.swap(frame.tables[figure])));
  };

  return { show, giveBack };
};
