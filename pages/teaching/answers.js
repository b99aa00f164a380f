// A text area reports only on Ctrl+Enter or when it is left, so a reload would lose what is being typed.
if (!window.bellmanLabAnswers) {
  window.bellmanLabAnswers = true;
  let pause;
  window.addEventListener("input", ({ target }) => {
    if (!target.matches(".st-key-task textarea")) return;
    const keys = { key: "Enter", ctrlKey: true, bubbles: true, cancelable: true };
    clearTimeout(pause);
    pause = setTimeout(() => target.dispatchEvent(new KeyboardEvent("keydown", keys)), 1000);
  });
}
