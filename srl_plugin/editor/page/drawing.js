// Draws the state, which is `view` and `selection`. The user's text is only ever set as text.

const byId = (id) => document.getElementById(id);
const clamped = (number, count) => Math.max(0, Math.min(number, count - 1));
const buttonFor = (command, parent = document) => parent.querySelector(`[data-command="${command}"]`);

// The server's answer about one sentence.
let view;
// A predicate; one of its spans, or null; and the words from `anchor` to `cursor`.
let selection = { row: 0, span: null, anchor: 0, cursor: 0 };

const predicate = () => view.predicates[selection.row];
const selectedSpan = () => predicate()?.spans[selection.span];

function selectedWords() {
  const { anchor, cursor } = selection;
  return { start: Math.min(anchor, cursor), end: Math.max(anchor, cursor) + 1 };
}

function textOf({ start, end }) {
  return [...view.text].slice(view.offsets[start][0], view.offsets[end - 1][1]).join("");
}

// The numbers of a predicate's spans that have a word.
function spansAt(row, word) {
  const spans = view.predicates[row]?.spans ?? [];
  return [...spans.keys()].filter((number) => spans[number].start <= word && word < spans[number].end);
}

const wordElements = () => [...byId("sentence").querySelectorAll(".word")];

// A predicate's own words come first among its spans, and then its arguments.
function spanOfBar(bar, word) {
  const [row, argument] = [Number(bar.dataset.row), bar.dataset.argument];
  const span = argument ? view.predicates[row].num_pieces + Number(argument) : spansAt(row, word)[0];
  return { row, span };
}

function describe(element, name, meaning) {
  const small = Object.assign(document.createElement("small"), { textContent: meaning ?? "" });
  element.replaceChildren(name, " ", small);
}

function say(id, text) {
  byId(id).textContent = text ?? "";
  byId(id).hidden = !text;
}

function drawView() {
  const count = (number) => number.toLocaleString("en");
  byId("number").value = view.number + 1;
  byId("total").textContent = `of ${count(view.total)}`;
  const score = view.confidence < 1 && `lowest score ${view.confidence.toFixed(2)}`;
  const progress = `${count(view.num_accepted)} of ${count(view.total)} accepted`;
  const advice = view.lacks_advice && "the model does not fit this sentence: give --model";
  say("place", [view.place, view.id, score, progress, advice].filter(Boolean).join(" · "));
  say("fault", view.error);
  byId("accepted").hidden = buttonFor("unaccept").hidden = !view.accepted;
  // The server has escaped the user's text.
  byId("sentence").innerHTML = view.html;
  byId("predicates").replaceChildren(...view.predicates.map(predicateItem));
}

function predicateItem(fields, row) {
  const item = byId("predicate").content.firstElementChild.cloneNode(true);
  const button = (command) => buttonFor(command, item);
  item.dataset.row = row;
  button("select").textContent = fields.title;
  describe(button("sense"), fields.sense ?? "", fields.sense ? fields.gloss : view.has_frames ? "frame?" : "sense?");
  for (const name of ["frame", "status"]) describe(button(name), fields[name] ?? "", fields[name] ? "" : `${name}?`);
  describe(button("source"), fields.source ?? "", fields.source ? "says so" : "no source");
  describe(button("negated"), fields.negated ? "negated" : "", fields.negated ? "" : "not negated");
  button("negated").ariaPressed = Boolean(fields.negated);
  button("sense").hidden = !view.has_senses && !fields.sense;
  for (const name of ["frame", "status", "negated", "source"]) button(name).hidden = view.has_frames;
  return item;
}

// extent: where the selected span would be, while one of its edges is being dragged.
function drawSelection(extent = selectedSpan()) {
  const words = selectedWords();
  const has = (range, index) => Boolean(range) && range.start <= index && index < range.end;
  for (const handle of document.querySelectorAll(".handle")) handle.remove();
  wordElements().forEach((word, index) => {
    const text = word.querySelector(".text").classList;
    text.toggle("within", has(extent, index));
    text.toggle("selected", has(words, index));
    text.toggle("cursor", index === selection.cursor);
    for (const bar of word.querySelectorAll(".span")) {
      const { row, span } = spanOfBar(bar, index);
      const isSelected = row === selection.row && span === selection.span;
      bar.classList.toggle("active", row === selection.row);
      bar.classList.toggle("selected", isSelected);
      if (isSelected && index === selectedSpan().start) drawHandles(bar, extent);
    }
  });
  for (const item of byId("predicates").children) item.classList.toggle("active", item.dataset.row == selection.row);
  const span = selectedSpan();
  const what = span ? `${span.role} of ${predicate().title}: ${textOf(extent)}` : view.words.length && textOf(words);
  byId("selection").textContent = what || "";
}

function drawHandles(bar, extent) {
  for (const [edge, index] of [["start", extent.start], ["end", extent.end - 1]]) {
    const handle = Object.assign(document.createElement("div"), { className: "handle" });
    handle.dataset.edge = edge;
    handle.style.setProperty("--lane", bar.style.getPropertyValue("--lane"));
    wordElements()[index].append(handle);
  }
}
