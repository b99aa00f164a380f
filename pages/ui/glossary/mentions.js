// Returns a pure function. Given a page's pieces of text in reading order, that function returns for each
// piece the terms that are first met in it, as { name, start, end }.
const mentionFinder = (terms) => {
  const names = new Map();
  for (const { name, spellings } of terms) {
    for (const spelling of spellings) {
      const capitalised = spelling.replace(/^[a-z]/, (letter) => letter.toUpperCase());
      for (const form of [spelling, capitalised]) names.set(form, name).set(form + "s", name);
    }
  }
  const longestFirst = [...names.keys()].sort((one, other) => other.length - one.length);
  const choices = longestFirst.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  const wholeWord = new RegExp(`(^|[^\\p{L}\\p{N}_])(${choices})(?![\\p{L}\\p{N}_])`, "gu");

  return (texts) => {
    const met = new Set();
    return texts.map((text) => {
      const mentions = [];
      for (const { 1: before, 2: form, index } of text.matchAll(wholeWord)) {
        const [name, start] = [names.get(form), index + before.length];
        if (!met.has(name)) mentions.push({ name, start, end: start + form.length });
        met.add(name);
      }
      return mentions;
    });
  };
};
