// Streamlit draws a chart of over 2,000 marks on a canvas. There Chromium reads INK, which is "currentColor",
// only from the canvas's own style, and otherwise draws black. So each new canvas gets its chart's text colour.
if (!window.bellmanLabCanvasInk) {
  window.bellmanLabCanvasInk = true;
  const inkCanvases = () => {
    for (const canvas of document.querySelectorAll('$vega_lite_chart canvas')) {
      canvas.style.color ||= getComputedStyle(canvas).color;
    }
  };
  new MutationObserver(inkCanvases).observe(document.documentElement, { childList: true, subtree: true });
  inkCanvases();
}
