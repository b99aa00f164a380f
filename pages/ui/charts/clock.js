// Sends "beat" to each chart that is playing and in sight. While there is none, no timer runs.
// A chart says that it is playing by drawing a mark: see clock.py.
if (!window.bellmanLabClock) {
  window.bellmanLabClock = true;
  const MILLISECONDS = 50;
  const playing = new Set();
  const inSight = new Set();
  let timer = null;

  const beat = () => inSight.forEach((chart) => chart.dispatchEvent(new Event("beat")));

  const startOrStop = () => {
    if (inSight.size && !document.hidden) {
      timer ??= setInterval(beat, MILLISECONDS);
    } else {
      clearInterval(timer);
      timer = null;
    }
  };

  const sight = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting && playing.has(target)) inSight.add(target);
      else inSight.delete(target);
    }
    startOrStop();
  });

  const findPlaying = () => {
    const marks = document.querySelectorAll(".wants_beats_marks > path");
    const charts = new Set(Array.from(marks, (mark) => mark.ownerSVGElement));
    for (const chart of playing) {
      if (charts.has(chart)) continue;
      playing.delete(chart);
      inSight.delete(chart);
      sight.unobserve(chart);
    }
    for (const chart of charts) {
      if (!playing.has(chart)) sight.observe(chart);
      playing.add(chart);
    }
    startOrStop();
  };

  new MutationObserver(findPlaying).observe(document.documentElement, { childList: true, subtree: true });
  document.addEventListener("visibilitychange", startOrStop);
  findPlaying();
}
