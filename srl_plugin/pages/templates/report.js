// Each list of mistakes has its own filters, and a link in a table sets them.
const selects = [...document.querySelectorAll(".listing select")];

// A mistake has several errors, and one of them must fit every choice.
function fits(mistake, choices) {
  const isChosen = (error) => choices.every(({ id, value }) => [error[id]].flat().includes(value));
  return JSON.parse(mistake.dataset.errors).some(isChosen);
}

function filter() {
  for (const listing of document.querySelectorAll(".listing")) {
    const choices = selects.filter((select) => select.value && listing.contains(select));
    const mistakes = [...listing.querySelectorAll("[data-errors]")];
    for (const mistake of mistakes) mistake.hidden = !fits(mistake, choices);
    const numShown = mistakes.filter((mistake) => !mistake.hidden).length;
    listing.querySelector("output").value = numShown.toLocaleString("en");
  }
}

keepInAddress(selects, filter);

for (const link of document.querySelectorAll("a[data-filter]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    location.hash = link.hash;
    const select = document.getElementById(link.dataset.filter);
    select.closest(".listing").scrollIntoView();
    select.focus({ preventScroll: true });
  });
}
