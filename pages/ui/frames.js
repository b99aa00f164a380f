// Reads what `packed` in frames.py wrote. Returns a list with a frame, or null, for each stop.
// A frame has `specs` and `texts`, and `tables(figure)`, which gives new rows for each table by its name.
const unpackFrames = async (packed) => {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { frames, columns } = await new Response(text).json();

  const rows = (table) => {
    const fields = Object.entries(table).map(([field, place]) => [field, columns[place]]);
    const row = (_, index) => Object.fromEntries(fields.map(([field, column]) => [field, column[index]]));
    return fields[0]?.[1].map(row) ?? [];
  };
  const tables = (frame) => (figure) =>
    Object.entries(frame.tables[figure]).map(([name, table]) => [name, rows(table)]);
  return frames.map((frame) => frame && { ...frame, tables: tables(frame) });
};
