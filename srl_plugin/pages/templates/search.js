// The viewer's search. A sentence is shown if it has every term, and what matched is highlighted.
const search = document.getElementById("search");
const HAN = /\p{Script=Han}/u;
const BESIDE_HAN = /(?<=\p{Script=Han})|(?=\p{Script=Han})/uy;
// What a corpus splits from its neighbour, and nobody types apart: "do n't", "e - mail", "end .".
const ATTACHED = /^(n't|'\w+|[-.,;:!?])$/;
let sentences;
let highlighted = [];

const folded = (text) => text.toLowerCase().replaceAll("’", "'");
const partsOf = (text) => folded(text).split(/[\s·]+/).filter(Boolean);

// The words as one string, and the place of each in it.
function wordsOf(sentence) {
  const typed = folded(sentence.dataset.text);
  const words = [];
  let [text, previous, position] = ["", "", 0];
  for (const element of sentence.querySelectorAll(".word > .text")) {
    for (const word of partsOf(element.textContent)) {
      const start = typed.indexOf(word, position);
      const isAttached = ATTACHED.test(word) || previous === "-" || HAN.test(previous + word);
      if (start !== position && !isAttached) text += " ";
      words.push({ element, start: text.length, end: text.length + word.length });
      text += word;
      previous = word;
      if (start >= 0) position = start + word.length;
    }
  }
  return { text, words };
}

// Each name that must be typed whole, with the elements that show it.
function namesOf(sentence) {
  const names = new Map();
  const add = (name, element) => names.set(name, [...(names.get(name) ?? []), element]);
  for (const element of sentence.querySelectorAll(".name, .label")) {
    for (const name of partsOf(element.textContent)) add(name, element);
  }
  const number = sentence.querySelector(".name");
  add(number.textContent.slice(1), number);
  // A status or a frame may be spelled like a word, so it is asked for as status:future.
  for (const element of sentence.querySelectorAll("[data-fact]")) {
    for (const value of partsOf(element.textContent)) {
      add(`${element.dataset.fact}:${value}`, element);
      if (value.includes("_")) add(value, element);
    }
  }
  return names;
}

function isBesideHan(text, position) {
  BESIDE_HAN.lastIndex = position;
  return BESIDE_HAN.test(text);
}

// A Chinese source has no spaces, so any part of it will do.
function namesMatching(term, names) {
  if (!term.startsWith("source:") || !HAN.test(term)) return [term];
  const part = term.slice("source:".length);
  return [...names.keys()].filter((name) => name.startsWith("source:") && name.includes(part));
}

// A term starts and ends where words do, except in Chinese, whose words a reader cannot see.
function matchesOf(term, { text, words, names }) {
  const matches = namesMatching(term, names).flatMap((name) => names.get(name) ?? []);
  for (let start = text.indexOf(term); start >= 0; start = text.indexOf(term, start + 1)) {
    const end = start + term.length;
    const touched = words.filter((word) => word.start < end && start < word.end);
    const startsWell = touched[0].start === start || isBesideHan(text, start);
    const endsWell = touched.at(-1).end === end || isBesideHan(text, end);
    if (startsWell && endsWell) matches.push(...touched.map((word) => word.element));
  }
  return matches;
}

function filter() {
  const terms = partsOf(search.value.replace(/\b(status|source|frame)[:：]\s*/gi, "$1:"));
  if (!terms.length && !sentences) return;
  sentences ??= [...document.querySelectorAll(".sentence")].map((element) => ({
    element,
    ...wordsOf(element),
    names: namesOf(element),
  }));
  for (const element of highlighted) element.classList.remove("match");
  highlighted = [];
  let numFound = 0;
  for (const sentence of sentences) {
    const matches = terms.map((term) => matchesOf(term, sentence));
    sentence.element.hidden = matches.some((elements) => !elements.length);
    if (sentence.element.hidden) continue;
    numFound += 1;
    highlighted.push(...matches.flat());
  }
  for (const element of highlighted) element.classList.add("match");
  const count = `${numFound.toLocaleString("en")} of ${sentences.length.toLocaleString("en")}`;
  const hint = numFound ? "" : ". English words, senses and roles must be typed whole.";
  document.getElementById("found").textContent = terms.length ? count + hint : "";
}

keepInAddress([search], filter);
