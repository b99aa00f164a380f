// A choice opens its question's answer. The page's history keeps what was answered, through a reload or Back.
for (const section of document.querySelectorAll("section:has(> details)")) {
  const answer = section.querySelector(":scope > details");
  const buttons = [...section.querySelectorAll(".choices button")];

  const reveal = (choice) => {
    const chosen = buttons[choice];
    for (const button of buttons) button.setAttribute("aria-disabled", true);
    answer.open = true;
    answer.classList.add("answered");
    if (!chosen) return;
    chosen.setAttribute("aria-pressed", true);
    answer.querySelector(".answer").classList.add(chosen.className);
    answer.querySelector(".verdict").replaceChildren(chosen.nextElementSibling.content.cloneNode(true));
  };

  const answerWith = (choice) => {
    if (answer.classList.contains("answered")) return;
    reveal(choice);
    history.replaceState({ ...history.state, [section.id]: choice }, "");
  };

  buttons.forEach((button, choice) => button.addEventListener("click", () => answerWith(choice)));
  answer.addEventListener("toggle", () => answerWith(-1));
  if (section.id in (history.state ?? {})) reveal(history.state[section.id]);
}
