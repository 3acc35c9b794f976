// A dialog for choosing a label by its name or its meaning, or for typing a new one.

const MOST_OPTIONS = 80;

// It opens before its choices have come, so that a quick typist's letters are not taken for commands.
class Picker {
  #choices = null;
  #newLabel = null;
  #highlighted = null;
  #text = "";
  #isOpen = true;
  #closed;

  constructor() {
    const [dialog, filter, options] = ["picker", "filter", "options"].map(byId);
    filter.value = byId("question").textContent = "";
    options.replaceChildren();
    this.#closed = new Promise((resolve) => {
      this.close = (isChosen = false) => {
        if (this.#isOpen) dialog.close();
        this.#isOpen = false;
        resolve(isChosen);
      };
    });
    // The event of an earlier picker's closing can come after this one has opened.
    dialog.onclose = () => dialog.open || this.close();
    filter.oninput = () => {
      [this.#text, this.#highlighted] = [filter.value.trim(), 0];
      this.#draw();
    };
    filter.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.isComposing || !(step || event.key === "Enter")) return;
      event.preventDefault();
      event.stopPropagation();
      if (!step) return this.close(true);
      this.#highlighted = clamped(this.#highlighted + step, this.#matches().length);
      this.#draw();
    };
    options.onclick = (event) => {
      this.#highlighted = [...options.children].indexOf(event.target.closest("li"));
      if (this.#highlighted >= 0) this.close(true);
    };
    dialog.showModal();
  }

  // Gives the choice, or undefined. With `newLabel` as its meaning, any typed text is a choice too.
  async choose(question, choices, { current, newLabel } = {}) {
    [this.#choices, this.#newLabel] = [choices, newLabel];
    for (const choice of choices) choice.is_likely ||= choice.name === current;
    this.#highlighted ??= Math.max(this.#matches().findIndex(({ name }) => name === current), 0);
    if (this.#isOpen) byId("question").textContent = question;
    this.#draw();
    return (await this.#closed) ? this.#matches()[this.#highlighted] : undefined;
  }

  #matches() {
    const wanted = this.#text.toLowerCase();
    if (!wanted) return this.#choices?.filter((choice) => choice.is_likely) ?? [];
    const rank = ({ name, meaning, is_likely }) => {
      const [lower, penalty] = [name.toLowerCase(), is_likely ? 0 : 2];
      if (lower === wanted) return 0;
      if (lower.includes(wanted)) return 1 + penalty;
      return meaning.toLowerCase().includes(wanted) ? 2 + penalty : null;
    };
    const found = (this.#choices ?? []).filter((choice) => rank(choice) !== null);
    const best = found.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_OPTIONS);
    const isNew = this.#newLabel && !best.some(({ name }) => name === this.#text);
    return isNew ? [...best, { name: this.#text, meaning: this.#newLabel }] : best;
  }

  #draw() {
    if (!this.#isOpen) return;
    const items = this.#matches().map(({ name, meaning }, number) => {
      const item = Object.assign(document.createElement("li"), { id: `option${number}`, role: "option" });
      item.ariaSelected = number === this.#highlighted;
      describe(item, name || "–", meaning);
      return item;
    });
    byId("options").replaceChildren(...items);
    byId("filter").setAttribute("aria-activedescendant", `option${this.#highlighted}`);
    items[this.#highlighted]?.scrollIntoView({ block: "nearest" });
  }
}
