// Draws each figure when the reader comes near it, and makes it follow its slider. articles.py writes its data.
const dark = matchMedia("(prefers-color-scheme: dark)");
// The bundle is written as a module, so it needs strict mode and a scope of its own.
const vegaLoaded = decompressed(window.compressedVega).then((code) => new Function(`"use strict"; ${code}`)());

// What Streamlit's theme gives a chart in the app. A spec's own config goes over it.
const look = () => ({
  font: '"Source Sans", system-ui, sans-serif',
  background: getComputedStyle(document.documentElement).backgroundColor,
  autosize: { type: "fit", contains: "padding" },
  view: { stroke: null },
  mark: { color: "#1f84c4", tooltip: { content: "encoding" } },
  title: { anchor: "start", fontWeight: 600 },
  legend: { titleFontWeight: 400, columnPadding: 8, rowPadding: 4 },
  axis: { domain: false, ticks: false, gridColor: "#8883", titleFontWeight: 400, labelFlush: true, labelOverlap: true },
  axisDiscrete: { grid: false },
  axisX: { grid: false },
});

const loadScenes = (path) =>
  new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: path, onerror: reject });
    script.onload = () => resolve(script.scenes);
    document.head.append(script);
  });

// Returns a function that draws a spec with its tables in `box`. While the spec stays, only rows change.
const chartIn = (box) => {
  let drawn;
  return async (spec, tables, description) => {
    const width = box.clientWidth;
    if (drawn?.spec === spec && drawn.width === width && drawn.dark === dark.matches) {
      for (const [name, rows] of tables.filter(([name, rows]) => drawn.makers.get(name) !== rows)) {
        drawn.rows.set(name, changeRows(drawn.view, name, drawn.rows.get(name), rows()));
      }
      await drawn.view.resize().runAsync();
    } else {
      drawn?.finalize();
      const datasets = { ...spec.datasets, ...Object.fromEntries(tables.map(([name, rows]) => [name, rows()])) };
      const height = parseFloat(getComputedStyle(box).getPropertyValue("--height"));
      const options = { actions: false, renderer: "svg", config: look(), tooltip: { theme: dark.matches ? "dark" : "light" } };
      const { view, finalize } = await vegaEmbed(box, structuredClone({ ...spec, width, height, datasets }), options);
      drawn = { spec, width, dark: dark.matches, view, finalize, rows: new Map() };
    }
    drawn.makers = new Map(tables);
    box.setAttribute("aria-label", description);
  };
};

const startFigure = async (figure) => {
  const font = document.fonts.load('14px "Source Sans"').catch(() => {}); // A chart measures its text once.
  const [scenes] = await Promise.all([loadScenes(figure.dataset.scenes), vegaLoaded, font]);
  const frames = await unpackFrames(scenes.frames);
  const [slider, row] = [figure.querySelector(".slider input"), figure.querySelector(".charts")];
  const charts = new Map();
  let written = frames[slider?.defaultValue ?? 0].texts;

  const writeTexts = (texts) => {
    for (const [name, [html]] of Object.entries(texts)) {
      const selector = `[data-slot="${name}"]`;
      const element = figure.querySelector(selector) ?? figure.closest("section").querySelector(selector);
      if (element && html !== written[name][0]) element.innerHTML = html;
    }
    written = texts;
    slider?.setAttribute("aria-valuetext", figure.querySelector('[data-slot="stop"]').textContent);
  };

  const drawOnce = async () => {
    const { specs, tables, texts } = frames[slider?.value ?? 0];
    writeTexts(texts);
    if (!row.clientWidth) return; // It is inside an answer that has been closed again.
    while (row.children.length < specs.length) row.append(Object.assign(document.createElement("div"), { className: "chart" }));
    [...row.children].forEach((box, index) => (box.hidden = index >= specs.length));
    for (const [index, digest] of specs.entries()) {
      const box = row.children[index];
      if (!charts.has(box)) charts.set(box, chartIn(box));
      await charts.get(box)(scenes.specs[digest], tables[index], texts.descriptions[index]);
    }
    figure.dataset.drawn = slider?.value ?? 0;
  };

  const draw = latestOnly(drawOnce);
  await draw();
  slider?.addEventListener("input", draw);
  dark.addEventListener("change", draw);
  let width = row.clientWidth;
  new ResizeObserver(() => width !== (width = row.clientWidth) && draw()).observe(row);
  if (slider && slider.value !== figure.dataset.drawn) await draw(); // It was moved while the figure loaded.
};

const nearing = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearing.unobserve(target);
      startFigure(target).catch((error) => {
        target.querySelector(".charts").textContent = "This figure could not be drawn. Try reloading the page.";
        console.error(error);
      });
    }
  },
  { rootMargin: "600px" },
);
document.querySelectorAll("figure[data-scenes]").forEach((figure) => nearing.observe(figure));
