// Sends a text and follows its progress. Only a whole answer replaces the one that is shown.
const ids = ["form", "text", "cancel", "progress", "status", "failure"];
const [form, text, cancel, progress, status, failure] = ids.map((id) => document.getElementById(id));
const exampleView = new ResultView(document.getElementById("example"));
const resultView = new ResultView(document.getElementById("result"));
const examples = [...document.querySelectorAll("button.example")];
const STALLED_MILLISECONDS = 15000;
// Labelling takes about this share of the time, and drawing the rest.
const LABELLING_SHARE = 0.7;
let running = null;
let stallTimer;

// Its message is written for the user, unlike that of a network error.
class Refusal extends Error {
  constructor(code, cause) {
    const limit = {{ body_bytes | thousands | tojson }};
    const messages = {
      413: `The text is too long${cause ? ` for this server's limit of ${limit} bytes` : ""}. Label a part at a time.`,
      503: "The server is busy or stopping. Try again in a moment.",
    };
    const fromProxy = `The server did not answer (error ${code}). It may be down. Try again in a moment.`;
    super(messages[code] ?? (cause ? `Not labelled: ${cause}.` : fromProxy));
  }
}

async function* messagesIn(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

async function answerTo(text, signal) {
  const response = await post("demo", JSON.stringify({ text }), signal);
  if (!response.ok) {
    // A proxy's error is a page, and not JSON.
    const body = await response.json().catch(() => null);
    throw new Refusal(response.status, body?.error);
  }
  const pages = [];
  for await (const message of messagesIn(response)) {
    signal.throwIfAborted();
    if (message.refusal) throw new Refusal(message.refusal, message.error);
    if (message.files) return { pages, ...message };
    if (message.page) pages.push(message.page);
    const share = LABELLING_SHARE * (message.labelled ?? 1) + (1 - LABELLING_SHARE) * (message.drawn ?? 0);
    if (share > progress.value) showProgress(share);
  }
  throw new Error("The answer was cut short.");
}

function showProgress(share) {
  progress.value = share;
  status.textContent = `Labelling… ${Math.floor(100 * share)}%`;
  clearTimeout(stallTimer);
  stallTimer = setTimeout(() => {
    status.textContent = "The server is making no progress. Keep waiting, or cancel and try again.";
  }, STALLED_MILLISECONDS);
}

function fail(message) {
  const kept = resultView.section.hidden ? "" : " Your earlier result is still below.";
  failure.textContent = message + kept;
  failure.hidden = false;
  failure.scrollIntoView({ block: "nearest" });
}

function stop(note) {
  running?.abort();
  running = null;
  clearTimeout(stallTimer);
  cancel.hidden = progress.hidden = true;
  for (const example of examples) example.disabled = false;
  status.textContent = note;
}

async function label(text, view) {
  stop("");
  const { signal } = (running = new AbortController());
  failure.hidden = true;
  cancel.hidden = progress.hidden = false;
  for (const example of examples) example.disabled = view === resultView;
  showProgress(0);
  let answer;
  try {
    answer = await answerTo(text, signal);
  } catch (error) {
    if (signal.aborted) return;
    stop("");
    fail(error instanceof Refusal ? error.message : "The server cannot be reached, or its answer broke off. Try again.");
    return;
  }
  stop("Done.");
  exampleView.section.hidden = true;
  view.show(answer);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (text.value.trim()) label(text.value, resultView);
  else fail("Type some text, or choose an example.");
});

text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

cancel.addEventListener("click", () => {
  stop("Cancelled.");
  form.querySelector("[type=submit]").focus();
});

for (const example of examples) {
  example.addEventListener("click", () => {
    const isReplaceable = !text.value.trim() || examples.some((other) => other.textContent === text.value);
    if (isReplaceable) text.value = example.textContent;
    label(example.textContent, exampleView);
  });
}
