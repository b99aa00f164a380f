// A new step starts at its top. On a phone a prediction's verdict moves above the picture, so follow it.
(step, answered) => {
  const main = document.querySelector('$main');
  if (step !== window.bellmanLabStep || !answered) main.scrollTo(0, 0);
  else {
    let tries = 100;
    const look = () => {
      const verdict = document.querySelector(".st-key-reading-verdict [class*='st-key-reading-answer']");
      if (verdict) verdict.closest(".st-key-reading-verdict").scrollIntoView({ block: innerWidth > 900 ? "nearest" : "start" });
      else if (tries-- && step === window.bellmanLabStep) setTimeout(look, 100);
    };
    setTimeout(look);
  }
  window.bellmanLabStep = step;
}
