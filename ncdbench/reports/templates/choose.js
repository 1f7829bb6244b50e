const buttons = [...document.querySelectorAll("button[aria-controls]")];
const detailOf = (button) => document.getElementById(button.getAttribute("aria-controls"));

function choose(chosen) {
  for (const button of buttons) {
    button.setAttribute("aria-pressed", button === chosen);
    // The table is one stop for Tab, and the arrow keys move within it.
    button.tabIndex = button === chosen ? 0 : -1;
    detailOf(button).hidden = button !== chosen;
  }
}

function neighbour(button, [down, right]) {
  const cell = button.parentElement;
  const rows = cell.closest("table").rows;
  let row = cell.parentElement.rowIndex;
  let column = cell.cellIndex;
  for (;;) {
    const next = rows[(row += down)]?.cells[(column += right)];
    if (!next || next.querySelector("button")) return next?.querySelector("button");
  }
}

const moves = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

for (const button of buttons) {
  button.addEventListener("click", () => {
    choose(button);
    detailOf(button).scrollIntoView({ block: "nearest" });
  });
  button.addEventListener("keydown", (event) => {
    const next = moves[event.key] && neighbour(button, moves[event.key]);
    if (!next) return;
    event.preventDefault();
    choose(next);
    next.focus();
  });
}

choose(buttons.find((button) => !detailOf(button).hidden) ?? buttons[0]);
