// A new step starts at its top, and an answer is brought into view once it has been drawn.
(step, answered) => {
  const isNew = step !== window.bellmanLabStep;
  window.bellmanLabStep = step;
  if (isNew || !answered) return document.querySelector('$main').scrollTo(0, 0);
  const look = (tries) => {
    const answer = document.querySelector('[class*="st-key-reading-answer-"]');
    const box = answer?.closest(".st-key-reading-verdict, .st-key-reading-question");
    // On a narrow screen a prediction's result stands below its verdict.
    const leadsOn = innerWidth <= 900 && box?.matches(".st-key-reading-verdict");
    if (box) box.scrollIntoView({ block: leadsOn ? "start" : "nearest" });
    else if (tries && step === window.bellmanLabStep) setTimeout(look, 100, tries - 1);
  };
  look(300);
}
