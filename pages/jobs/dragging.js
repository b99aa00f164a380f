// Follows the thumb of each slider that dragging.py describes. A slider's `track` has, for each place of
// its thumb, the number of the frame there, or null at the place that the server drew.
const followDrags = () => {
  const NEAR = 100; // Pixels from a slider, within which a pointer asks for its frames.
  const LINGER = 80; // Milliseconds for which it must be near without a press.
  const KEPT = 6; // Packs of frames.
  const PATIENCE = 3000; // Milliseconds before a request that got no frames may be repeated.
  const scene = standIns();
  const packs = new Map();
  const askedAt = new Map();
  let page = { sliders: [] };
  let send, held, arrivedAt, lingering;

  const elements = () => document.querySelectorAll('$slider');
  const described = (element) => {
    const label = element.querySelector("[role=group]")?.getAttribute("aria-label");
    return element.isConnected ? page.sliders.find((slider) => slider.label === label) : undefined;
  };

  const ask = (slider) => {
    if (!slider || packs.has(slider.pack) || Date.now() - askedAt.get(slider.pack) < PATIENCE) return;
    askedAt.set(slider.pack, Date.now());
    send(slider.pack);
  };

  // The number of the frame under the thumb, null where the server drew, and undefined if we cannot tell.
  const place = (element) => {
    const { value, min, max, step } = element.querySelector("input");
    const track = described(element)?.track ?? [];
    const count = (to) => Math.round((to - min) / step);
    return count(max) + 1 === track.length ? track[count(value)] : undefined;
  };

  const letGo = () => {
    held?.observer.disconnect();
    held = undefined;
  };

  const drawOnce = () => {
    const slider = held && described(held.element);
    const number = slider ? place(held.element) : null;
    // After the release, the frame stays until the server has drawn that stop, or something else.
    if (held && !held.down && (number === null || slider.pack !== held.pack)) letGo();
    if (!held || number === null) return scene.giveBack();
    if (held.down) held.pack = slider.pack;
    ask(slider);
    return scene.show(packs.get(slider.pack)?.[number], page);
  };

  const draw = latestOnly(drawOnce, () => new Promise(requestAnimationFrame));

  const listen = (kind, listener) => window.addEventListener(kind, listener, { capture: true, passive: true });
  listen("pointerdown", ({ target }) => {
    lingering = clearTimeout(lingering);
    const element = target.closest?.('$slider');
    const slider = element && described(element);
    if (!slider) return;
    letGo();
    held = { element, pack: slider.pack, down: true, observer: new MutationObserver(draw) };
    held.observer.observe(element, { subtree: true, attributeFilter: ["aria-valuetext"] });
    ask(slider);
  });
  for (const kind of ["pointerup", "pointercancel"]) {
    listen(kind, () => {
      if (!held?.down) return;
      held.down = false;
      draw();
    });
  }
  listen("pointermove", ({ clientX: x, clientY: y, buttons }) => {
    if (buttons || !page.sliders.length) return;
    const distance = (element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      return Math.max(left - x, x - right, top - y, y - bottom);
    };
    const [nearest] = [...elements()].sort((one, other) => distance(one) - distance(other));
    if (!nearest || distance(nearest) >= NEAR) return;
    // Streamlit sends changes made at the same moment as one rerun of one fragment, which would lose a click.
    lingering ??= setTimeout(() => {
      lingering = undefined;
      ask(described(nearest));
    }, LINGER);
  });

  const receive = async ({ pack, frames, wait }) => {
    if (frames && !packs.has(pack)) {
      packs.set(pack, await unpackFrames(frames));
      for (const old of [...packs.keys()].slice(0, -KEPT)) packs.delete(old);
      draw();
    }
    if (frames) askedAt.delete(pack);
    if (!wait) return;
    askedAt.set(pack, Date.now() + 1000 * wait);
    setTimeout(() => page.sliders.some((slider) => slider.pack === pack) && send(pack), 1000 * wait);
  };

  return {
    update(data, request) {
      const isNew = data.serial !== page.serial;
      [page, send] = [data, request];
      if (data.answer && isNew) receive(data.answer);
      draw();
      // A finger gives no warning, so a touch screen asks once on each page or step, after its first picture.
      const here = location.pathname + new URLSearchParams(location.search).get("lecture_step");
      if (arrivedAt !== here && data.sliders.length && matchMedia("(hover: none)").matches) {
        arrivedAt = here;
        setTimeout(() => ask(page.sliders[0]), 1000);
      }
    },
    leave(serial) {
      if (serial !== page.serial) return;
      page = { sliders: [] };
      draw();
    },
  };
};

export default function ({ data, setTriggerValue }) {
  const drags = (window.bellmanLabDrags ??= followDrags());
  drags.update(data, (pack) => sendAtOnce(() => setTriggerValue("ask", pack)));
  return () => drags.leave(data.serial);
}
