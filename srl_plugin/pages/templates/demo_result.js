// One labelled text. Only one of its pages is in the document, since a book would freeze the tab.
// The server has escaped the user's text in all the HTML.
class ResultView {
  constructor(section) {
    this.section = section;
    section.addEventListener("click", (event) => this.onClick(event));
    section.addEventListener("change", ({ target }) => this.turnTo(target.selectedIndex));
  }

  show({ pages, overview, files }) {
    Object.assign(this, { pages, files });
    const { section } = this;
    section.querySelector(".overview").innerHTML = overview;
    section.querySelector(".key")?.toggleAttribute("open", innerWidth > 600);
    for (const pager of section.querySelectorAll("nav")) {
      pager.hidden = pages.length < 2;
      const options = pages.map(({ first, last }) => new Option(`#${first} to #${last}`));
      pager.querySelector("select").replaceChildren(...options);
    }
    this.draw(0);
    section.hidden = false;
    const { top } = section.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) this.goTo(section);
  }

  draw(index) {
    this.index = index;
    this.section.querySelector(".page").innerHTML = this.pages[index]?.html ?? "";
    for (const select of this.section.querySelectorAll("select")) select.selectedIndex = index;
    for (const button of this.section.querySelectorAll("[data-step]")) {
      button.disabled = !this.pages[index + Number(button.dataset.step)];
    }
  }

  turnTo(index) {
    this.draw(index);
    this.section.querySelector("nav").scrollIntoView();
  }

  // Taking the focus also puts a phone's keyboard away.
  goTo(element) {
    element.focus({ preventScroll: true });
    element.scrollIntoView();
  }

  onClick(event) {
    const { step, sentence, download } = event.target.dataset;
    if (step) this.turnTo(this.index + Number(step));
    if (download) this.download(download);
    if (sentence) {
      event.preventDefault();
      this.draw(this.pages.findIndex((page) => page.last >= Number(sentence)));
      this.goTo(this.section.querySelector(`[data-number="${sentence}"]`));
    }
  }

  download(name) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([this.files[name]]));
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }
}
