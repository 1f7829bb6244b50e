const buttons = [...document.querySelectorAll("button[aria-controls]")];
const detailOf = (button) => document.getElementById(button.getAttribute("aria-controls"));
const packedCharts = document.currentScript.dataset.charts;
let pictures;

async function unpack(base64) {
  const file = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  const svgs = await new Response(file.stream().pipeThrough(new DecompressionStream("gzip"))).json();
  return svgs.map((svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`);
}

async function showLayer(image) {
  const [frame, ...layers] = await (pictures ??= unpack(packedCharts));
  image.style.background = `url("${frame}") center / contain no-repeat`;
  image.src = layers[image.dataset.layer];
}

function choose(chosen) {
  for (const button of buttons) {
    button.setAttribute("aria-pressed", button === chosen);
    // The table is one stop for Tab, and the arrow keys move within it.
    button.tabIndex = button === chosen ? 0 : -1;
    detailOf(button).hidden = button !== chosen;
    if (button === chosen) detailOf(button).querySelectorAll("img[data-layer]").forEach(showLayer);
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
