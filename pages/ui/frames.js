// Reads what `compressed` in frames.py wrote.
const decompressed = (text) => {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
};

// Reads what `packed` in frames.py wrote. Returns a list with a frame, or null, for each stop.
// Each of a frame's tables is a function that returns new rows. Equal tables are the same function.
const unpackFrames = async (packed) => {
  const { frames, columns } = JSON.parse(await decompressed(packed));

  const rows = (table) => {
    const fields = Object.entries(table).map(([field, place]) => [field, columns[place]]);
    const row = (_, index) => Object.fromEntries(fields.map(([field, column]) => [field, column[index]]));
    return fields[0]?.[1].map(row) ?? [];
  };
  const makers = new Map();
  const maker = (table) => {
    const key = JSON.stringify(table);
    if (!makers.has(key)) makers.set(key, () => rows(table));
    return makers.get(key);
  };
  const figure = (tables) => Object.entries(tables).map(([name, table]) => [name, maker(table)]);
  return frames.map((frame) => frame && { ...frame, tables: frame.tables.map(figure) });
};

// Gives a Vega view's table new rows, and returns those that it then holds. `before` is what this function
// last returned, if anything. Those rows are changed in place, so the browser need not make their marks anew.
const changeRows = (view, name, before, rows) => {
  const kept = before?.slice(0, rows.length) ?? [];
  const added = rows.slice(kept.length);
  const change = view.changeset().remove(before?.slice(rows.length) ?? (() => true)).insert(added);
  kept.forEach((old, index) => {
    for (const [field, value] of Object.entries(rows[index])) if (old[field] !== value) change.modify(old, field, value);
  });
  view.change(name, change);
  return [...kept, ...added];
};

// Returns a function that asks for `drawOnce`. One picture is drawn at a time, and always the latest.
const latestOnly = (drawOnce, wait = () => {}) => {
  let drawing, outdated;
  return async () => {
    outdated = true;
    if (drawing) return;
    drawing = true;
    try {
      while (outdated) {
        await wait();
        outdated = false;
        await drawOnce();
      }
    } finally {
      drawing = false;
    }
  };
};
