// What the buttons, the keys and the pointer do.

const POLL_MS = 2000;
// Each is { number, from, to }: a sentence, and its versions before and after a change.
const [undoable, redoable] = [[], []];
// Labels that the model lacks, and that were typed in this tab.
const typedLabels = { role: new Set(), sense: new Set(), frame: new Set() };
// Commands run in turn, each on what the one before it left.
let queue = Promise.resolve();
let pendingSaves = 0;
// The selected span's new extent, or else the selected words, while the pointer is down.
let drag = null;

async function ask(name, fields = {}) {
  const request = { number: view?.number, version: view?.version, least_sure_first: byId("order").checked, ...fields };
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
  const response = await fetch(name, options).catch(() => {
    throw new Error("srl edit cannot be reached; start it again with this port");
  });
  const answer = await response.json().catch(() => ({ error: "srl edit failed; its terminal says why" }));
  if (answer.error && !("version" in answer)) throw new Error(answer.error);
  return answer;
}

function enqueue(action) {
  queue = queue.then(action).catch(async (error) => {
    say("notice", `Not done: ${error.message}.`);
    await lookForChanges();
  }).then(refresh);
}

function refresh() {
  if (!view) return;
  drawSelection(drag?.extent);
  for (const button of document.querySelectorAll("header [data-command], footer [data-command]"))
    button.disabled = !isPossible(button.dataset.command);
}

function show(next) {
  const isSame = next.number === view?.number;
  const wasInList = byId("predicates").contains(document.activeElement);
  view = next;
  history.replaceState(null, "", `#${view.number + 1}${byId("order").checked ? "-least-sure" : ""}`);
  drawView();
  if (isSame) selectWord(selection.cursor, clamped(selection.row, view.predicates.length));
  else selectPredicate(0), document.querySelector("main").scrollTo(0, 0);
  if (wasInList) byId("sentence").focus({ preventScroll: true });
}

// Saving

function raiseAlarm(text, command) {
  byId("alarm").hidden = !text;
  byId("alarm").firstChild.textContent = text;
  for (const name of ["save", "reload"]) buttonFor(name).hidden = name !== command;
}

async function save() {
  pendingSaves += 1;
  byId("saved").textContent = "Saving…";
  const failure = await ask("save").then(() => null, (error) => error);
  if ((pendingSaves -= 1)) return;
  byId("saved").textContent = failure ? "Not saved" : "Saved";
  raiseAlarm(failure && `Not saved: ${failure.message}.`, "save");
  if (failure) enqueue(lookForChanges);
}

async function lookForChanges() {
  const state = view && (await ask("state").catch(() => null));
  if (!state) return;
  if (state.conflict) {
    const loss = state.unsaved ? ` Reloading drops the changes that were not saved: ${state.unsaved}.` : "";
    raiseAlarm(`Editing has stopped, since ${state.conflict}.${loss}`, "reload");
  } else if (!buttonFor("reload").hidden || (!state.unsaved && !pendingSaves && !byId("alarm").hidden)) {
    // Another tab has reloaded the file, or saved it.
    raiseAlarm(null);
    byId("saved").textContent = "";
  }
  if (state.version !== view.version && !drag) {
    show(await ask("go"));
    if (byId("notice").hidden) say("notice", "This sentence has just been changed in another tab.");
  }
}

async function edit(kind, fields = {}) {
  const { number, version } = view;
  show(await ask("edit", { kind, row: selection.row, ...fields }));
  if (view.version !== version) {
    undoable.push({ number, from: version, to: view.version });
    redoable.length = 0;
  }
  save();
}

async function reverse(done, undone) {
  const { number, from, to } = done.pop();
  show(await ask("edit", { kind: "restore", number, version: to, to: from }));
  undone.push({ number, from: to, to: from });
  save();
}

// Selecting

function selectWord(word, row = selection.row) {
  const cursor = clamped(word, view.words.length);
  selection = { row, span: spansAt(row, cursor)[0] ?? null, anchor: cursor, cursor };
}

function selectSpan(row, span) {
  selectWord(view.predicates[row]?.spans[span]?.start ?? 0, row);
  if (predicate()?.spans[span]) selection.span = span;
}

function selectPredicate(row) {
  selectSpan(clamped(row, view.predicates.length), 0);
}

function extendTo(word) {
  selection = { ...selection, span: null, cursor: clamped(word, view.words.length) };
}

function scrollToCursor() {
  wordElements()[selection.cursor]?.scrollIntoView({ block: "nearest" });
}

// Editing

// span: the number of the one that it replaces, or null.
async function setSpan(span, { role, start, end }) {
  await edit("span", { span, role, start, end });
  const alike = predicate().spans.map((other) => other.start === start && other.end === end);
  const named = predicate().spans.findIndex((other, number) => alike[number] && other.role === role);
  selectSpan(selection.row, named >= 0 ? named : alike.indexOf(true));
}

function withEdge({ start, end, ...rest }, edge, place) {
  if (edge === "start") return { ...rest, start: clamped(place, end), end };
  return { ...rest, start, end: Math.max(start + 1, Math.min(place, view.words.length)) };
}

async function moveSpan(extent) {
  const { start, end } = selectedSpan();
  if (extent.start !== start || extent.end !== end) await setSpan(selection.span, extent);
}

async function moveEdge(edge, step) {
  const extent = selectedSpan() ?? selectedWords();
  const moved = withEdge(extent, edge, extent[edge] + step);
  if (selectedSpan()) await moveSpan(moved);
  else [selection.anchor, selection.cursor] = [moved.start, moved.end - 1];
}

// Gives a role, a sense, a frame or a status, or undefined.
async function chosen(picker, kind, question, current) {
  const { choices } = await ask("choices", { kind, row: selection.row });
  const isListed = (name) => choices.some((choice) => choice.name === name);
  for (const name of new Set([...(typedLabels[kind] ?? []), current]))
    if (name && !isListed(name)) choices.push({ name, meaning: "new to the model", is_likely: true });
  const choice = await picker.choose(question, choices, { current, newLabel: typedLabels[kind] && "a new label" });
  if (choice && !isListed(choice.name)) typedLabels[kind].add(choice.name);
  return choice?.name;
}

async function chooseRole(picker, span, extent) {
  const role = await chosen(picker, "role", `The role of “${textOf(extent)}” for ${predicate().title}`, extent.role);
  if (role) await setSpan(span, { ...extent, role });
}

async function chooseField(picker, kind) {
  const name = kind === "sense" && view.has_frames ? "frame" : kind;
  const value = await chosen(picker, kind, `The ${name} of ${predicate().title}`, predicate()[kind]);
  if (value !== undefined) await edit(kind, { value });
}

async function chooseSource(picker) {
  const others = view.predicates.filter((other) => other !== predicate());
  const speakers = others.flatMap(({ spans }) => spans.filter(({ role }) => /^A(RG)?0$/.test(role)));
  const words = selection.span === 0 ? [] : [selectedWords()];
  const names = new Set([predicate().source, ...[...words, ...speakers].map(textOf)].filter(Boolean));
  const choices = ["", ...names].map((name) => ({ name, meaning: name ? "" : "the writer", is_likely: true }));
  const options = { current: predicate().source, newLabel: "as typed" };
  const choice = await picker.choose(`Who says so of ${predicate().title}?`, choices, options);
  if (choice) await edit("source", { value: choice.name });
}

async function splitWord(picker) {
  const characters = [...view.words[selection.cursor]];
  const choices = characters.slice(1).map((_, before) => {
    const name = characters.toSpliced(before + 1, 0, " | ").join("");
    return { name, meaning: "", is_likely: true, length: before + 1 };
  });
  const choice = await picker.choose(`Split ${characters.join("")}`, choices);
  if (choice) await edit("split", { word: selection.cursor, length: choice.length });
}

async function addPredicate() {
  const words = selectedWords();
  await edit("add_predicate", words);
  const isNew = ({ spans }) => spans[0].start === words.start;
  selectPredicate(view.predicates.findIndex(isNew));
}

async function go(step) {
  const { number } = view;
  show(await ask("go", { step }));
  if (view.number === number) say("notice", `This is the ${step > 0 ? "last" : "first"} sentence.`);
}

const hasWords = () => view.words.length > 0;
const hasEvents = () => predicate() && !view.has_frames;
const isArgument = () => selection.span >= predicate()?.num_pieces;

// A command runs only `when` it can. One that `picks` is given a Picker.
const COMMANDS = {
  previous: { keys: ["k", "PageUp"], when: () => view.position > 0, run: () => go(-1) },
  next: { keys: ["j", "PageDown"], when: () => view.position < view.total - 1, run: () => go(1) },
  accept: { keys: ["Enter"], when: () => !view.error, run: () => edit("accept", { value: true }).then(() => go(1)) },
  unaccept: { keys: ["u"], when: () => view.accepted, run: () => edit("accept", { value: false }) },
  undo: { keys: ["Ctrl+z"], when: () => undoable.length, run: () => reverse(undoable, redoable) },
  redo: { keys: ["Ctrl+y", "Ctrl+Shift+z"], when: () => redoable.length, run: () => reverse(redoable, undoable) },
  save: { run: () => void save() },
  reload: {
    async run() {
      show(await ask("reload"));
      raiseAlarm(null);
      byId("saved").textContent = "";
    },
  },
  keys: { keys: ["?"], run: () => byId("keys").showModal() },

  select: { run: () => selectPredicate(selection.row) },
  up: { keys: ["ArrowUp"], run: () => selectPredicate(selection.row - 1) },
  down: { keys: ["ArrowDown"], run: () => selectPredicate(selection.row + 1) },
  left: { keys: ["ArrowLeft"], run: () => selectWord(selection.cursor - 1) },
  right: { keys: ["ArrowRight"], run: () => selectWord(selection.cursor + 1) },
  extendLeft: { keys: ["Shift+ArrowLeft"], run: () => extendTo(selection.cursor - 1) },
  extendRight: { keys: ["Shift+ArrowRight"], run: () => extendTo(selection.cursor + 1) },
  cycle: {
    keys: [" "],
    run() {
      const spans = spansAt(selection.row, selection.cursor);
      selection.span = spans[spans.indexOf(selection.span) + 1] ?? null;
    },
  },

  role: { keys: ["r"], picks: true, when: isArgument, run: (picker) => chooseRole(picker, selection.span, selectedSpan()) },
  addArgument: { keys: ["a"], picks: true, when: predicate, run: (picker) => chooseRole(picker, null, selectedWords()) },
  addPredicate: { keys: ["p"], when: hasWords, run: addPredicate },
  startLeft: { keys: ["["], when: hasWords, run: () => moveEdge("start", -1) },
  startRight: { keys: ["]"], when: hasWords, run: () => moveEdge("start", 1) },
  endLeft: { keys: [","], when: hasWords, run: () => moveEdge("end", -1) },
  endRight: { keys: ["."], when: hasWords, run: () => moveEdge("end", 1) },
  deleteSpan: {
    keys: ["Delete", "Backspace"],
    when: selectedSpan,
    run: () => (selection.span === 0 ? edit("delete_predicate") : edit("span", { span: selection.span })),
  },
  deletePredicate: { when: predicate, run: () => edit("delete_predicate") },
  split: { keys: ["x"], picks: true, when: () => [...(view.words[selection.cursor] ?? "")].length > 1, run: splitWord },
  sense: { keys: ["s"], picks: true, when: () => predicate() && (view.has_senses || predicate().sense), run: (picker) => chooseField(picker, "sense") },
  frame: { keys: ["f"], picks: true, when: predicate, run: (picker) => chooseField(picker, view.has_frames ? "sense" : "frame") },
  status: { keys: ["t"], picks: true, when: hasEvents, run: (picker) => chooseField(picker, "status") },
  negated: { keys: ["n"], when: hasEvents, run: () => edit("negated", { value: !predicate().negated }) },
  source: { keys: ["o"], picks: true, when: hasEvents, run: chooseSource },
};

const isPossible = (name) => Boolean(COMMANDS[name].when?.() ?? !COMMANDS[name].when);

// row: the predicate that it is for, if that is not the selected one.
function perform(name, row) {
  const picker = COMMANDS[name].picks ? new Picker() : null;
  enqueue(async () => {
    say("notice", null);
    if (row !== undefined && row !== selection.row) selectPredicate(row);
    refresh();
    try {
      if (isPossible(name)) await COMMANDS[name].run(picker);
    } finally {
      picker?.close();
    }
  });
}

// Input

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTyping = target.matches("#number") || document.querySelector("dialog[open]");
  const isPressing = target.matches("button, input") && [" ", "Enter"].includes(key);
  if (isTyping || isPressing) return;
  // Some keyboards need AltGr or Option for a bracket, and Shift for a mark.
  const isMark = /^[^a-z]$/i.test(key);
  if (event.altKey && !isMark) return;
  const control = (event.ctrlKey && !event.altKey) || event.metaKey ? "Ctrl+" : "";
  const pressed = control + (event.shiftKey && !isMark ? "Shift+" : "") + (key.length === 1 ? key.toLowerCase() : key);
  const name = Object.keys(COMMANDS).find((name) => COMMANDS[name].keys?.includes(pressed));
  if (!name) return;
  event.preventDefault();
  // Holding Enter down must not accept what nobody has read.
  if (event.repeat && name === "accept") return;
  byId("sentence").focus({ preventScroll: true });
  perform(name);
  if (key.startsWith("Arrow")) enqueue(scrollToCursor);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-command]");
  if (!button) return;
  // After a click, Enter accepts the sentence, and does not press the button again.
  if (event.detail) byId("sentence").focus({ preventScroll: true });
  const item = button.closest("#predicates li");
  perform(button.dataset.command, item ? Number(item.dataset.row) : undefined);
});

function nearestWord({ clientX, clientY }) {
  const distances = wordElements().map((word) => {
    const { left, right, top, bottom } = word.getBoundingClientRect();
    // The nearest line counts before the nearest word of it.
    return 1e4 * Math.max(top - clientY, clientY - bottom, 0) + Math.max(left - clientX, clientX - right, 0);
  });
  return distances.indexOf(Math.min(...distances));
}

// An edge goes to the nearer side of the word, and so stays put until the pointer has really moved.
function nearestEdge(event) {
  const word = nearestWord(event);
  const { left, right } = wordElements()[word].getBoundingClientRect();
  return event.clientX < (left + right) / 2 ? word : word + 1;
}

byId("sentence").addEventListener("pointerdown", (event) => {
  const [handle, bar, text] = [".handle", ".span", ".text"].map((kind) => event.target.closest(kind));
  if (event.button !== 0 || !(handle || bar || text)) return;
  if (handle) {
    drag = { edge: handle.dataset.edge, extent: selectedSpan() };
  } else if (bar) {
    const { row, span } = spanOfBar(bar, wordElements().indexOf(bar.closest(".word")));
    selectSpan(row, span);
  } else {
    drag = {};
    if (event.shiftKey) extendTo(nearestWord(event));
    else selectWord(nearestWord(event));
  }
  if (drag) byId("sentence").setPointerCapture(event.pointerId);
  refresh();
});

byId("sentence").addEventListener("pointermove", (event) => {
  if (!drag) return;
  if (drag.edge) drag.extent = withEdge(selectedSpan(), drag.edge, nearestEdge(event));
  else if (nearestWord(event) !== selection.cursor) extendTo(nearestWord(event));
  refresh();
});

for (const type of ["pointerup", "pointercancel"]) {
  byId("sentence").addEventListener(type, () => {
    const extent = type === "pointerup" && drag?.extent;
    drag = null;
    enqueue(() => extent && (say("notice", null), moveSpan(extent)));
  });
}

byId("sentence").addEventListener("dblclick", (event) => event.target.closest(".span") && perform("role"));

byId("number").addEventListener("change", () => {
  const number = Math.trunc(byId("number").valueAsNumber) - 1;
  enqueue(async () => show(await ask("go", { number: Number.isNaN(number) ? view.number : number })));
});

byId("number").addEventListener("keyup", ({ key }) => key === "Enter" && byId("sentence").focus());

byId("order").addEventListener("change", () => {
  enqueue(async () => show(await ask("go", { number: null })));
  byId("sentence").focus({ preventScroll: true });
});

setInterval(() => document.hidden || document.querySelector("dialog[open]") || enqueue(lookForChanges), POLL_MS);

enqueue(async () => {
  const number = parseInt(location.hash.slice(1)) - 1;
  byId("order").checked = location.hash.endsWith("-least-sure");
  raiseAlarm(null);
  byId("sentence").focus();
  show(await ask("go", { number: Number.isNaN(number) ? null : number }));
  // A tab that was closed may have left a change that could not be saved.
  if ((await ask("state")).unsaved) save();
});
