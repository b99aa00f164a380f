// Shows a frame in place of the scene that Streamlit drew, and gives the scene back.
// Streamlit sends a chart only the tables that have changed since its last, so we keep its own rows.
const standIns = () => {
  const views = new WeakMap();
  const borrowed = new Set();
  const copies = new Map(); // For each of Streamlit's texts that is hidden, the copy that we write in.

  const lend = (view) => {
    const [data, insert, remove] = [view.data, view.insert, view.remove].map((method) => method.bind(view));
    const theirs = new Map();
    const swapped = new Set();
    const keep = (name, rows) => {
      theirs.set(name, rows);
      swapped.delete(name);
    };
    view.data = (name, rows) => (rows ? (keep(name, rows), data(name, rows)) : data(name));
    view.insert = (name, rows) => (swapped.has(name) ? view.data(name, rows) : (keep(name, rows), insert(name, rows)));
    view.remove = (name, test) => (keep(name, []), remove(name, test));
    const write = (tables) => {
      for (const [name, rows] of tables) data(name, rows);
      return view.resize().runAsync();
    };
    return {
      swap(tables) {
        for (const [name] of tables) {
          if (!theirs.has(name)) theirs.set(name, [...data(name)]);
          swapped.add(name);
        }
        return write(tables);
      },
      giveBack() {
        const tables = [...swapped].map((name) => [name, theirs.get(name).map((row) => ({ ...row }))]);
        swapped.clear();
        return tables.length && write(tables);
      },
    };
  };

  const borrow = (chart) => {
    const view = vegaView(chart);
    if (view && !views.has(view)) views.set(view, lend(view));
    return view && views.get(view);
  };

  const writeTexts = (texts) => {
    const pairs = Object.entries(texts).flatMap(([box, pieces]) => {
      const found = document.querySelectorAll(".st-key-" + box + ' $markdown_container:not([data-stand-in])');
      const originals = [...found].filter((text) => !text.closest('$slider_thumb_value, $slider_tick_bar'));
      return originals.length === pieces.length ? originals.map((text, index) => [text, pieces[index]]) : [];
    });
    const wanted = new Map(pairs);
    for (const [original, copy] of copies) {
      if (wanted.has(original)) continue;
      copy.remove();
      copies.delete(original);
    }
    for (const [original, html] of wanted) {
      if (!copies.has(original)) {
        copies.set(original, original.cloneNode(false));
        copies.get(original).dataset.standIn = "";
        original.after(copies.get(original));
      }
      copies.get(original).innerHTML = html;
    }
  };

  // `state` tells the style sheet what to fade: all that does not follow the thumb.
  const giveBack = async (state) => {
    const loans = [...borrowed];
    borrowed.clear();
    writeTexts({});
    if (state) document.body.dataset.drag = state;
    else delete document.body.dataset.drag;
    await Promise.all(loans.map((loan) => loan.giveBack()));
  };

  // `specs` are those of the charts on the page. A frame that does not fit them leaves the scene faded.
  const show = async (frame, specs) => {
    const loans = [...document.querySelectorAll('.st-key-scene $vega_lite_chart')].slice(0, specs.length).map(borrow);
    const fits = frame && String(frame.specs) === String(specs) && loans.filter(Boolean).length === specs.length;
    if (!fits) return giveBack("behind");
    document.body.dataset.drag = "following";
    writeTexts(frame.texts);
    loans.forEach((loan) => borrowed.add(loan));
    await Promise.all(loans.map((loan, figure) => loan.swap(frame.tables(figure))));
  };

  return { show, giveBack };
};
