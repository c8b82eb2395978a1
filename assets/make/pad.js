// The canvases for doodles. Each keeps its own strokes, in its own pixels.
const PEN_WIDTH = 9, KEY_STEP = 20;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function paintPad(pad, strokes = pad.strokes ?? []) {
  const pen = Object.assign(pad.getContext("2d"), { lineWidth: PEN_WIDTH, lineCap: "round", lineJoin: "round", strokeStyle: "#111" });
  pad.strokes = strokes;
  pen.clearRect(0, 0, pad.width, pad.height);
  for (const stroke of strokes) {
    pen.beginPath();
    for (const [x, y] of [stroke[0], ...stroke]) pen.lineTo(x, y);
    pen.stroke();
  }
  if (!pad.cursor) return;
  Object.assign(pen, { lineWidth: 3, strokeStyle: "#d63a1f" }).beginPath();
  pen.arc(...pad.cursor, PEN_WIDTH * 1.5, 0, 2 * Math.PI);
  pen.stroke();
}

function listenToPads(root, onDraw) {
  let stroke = null, pointer = null;
  const on = (type, respond) => root.addEventListener(type, (event) => event.target.matches("[data-pad]") && respond(event.target, event));
  const inside = (pad, spot) => spot.map((value) => Math.round(Math.max(0, Math.min(pad.width, value))));
  function spotOf(pad, { clientX, clientY }) {
    const box = pad.getBoundingClientRect();
    return inside(pad, [clientX - box.left, clientY - box.top].map((value) => (value * pad.width) / box.width));
  }
  function lower(pad, spot) {
    paintPad(pad, [...(pad.strokes ?? []), (stroke = [spot])]);
    onDraw(pad);
  }
  function extend(pad, spot) {
    stroke?.push(spot);
    paintPad(pad);
    if (stroke) onDraw(pad);
  }
  on("pointerdown", (pad, event) => {
    if (event.button !== 0 || pointer !== null) return; // A resting palm draws nothing.
    pad.setPointerCapture((pointer = event.pointerId));
    pad.cursor = null;
    lower(pad, spotOf(pad, event));
  });
  on("pointermove", (pad, event) => event.pointerId === pointer && extend(pad, spotOf(pad, event)));
  const lift = (event) => event.pointerId === pointer && (stroke = pointer = null);
  for (const type of ["pointerup", "pointercancel"]) root.addEventListener(type, lift);
  on("focusout", (pad) => pad.cursor && ((stroke = pad.cursor = null), paintPad(pad)));
  on("keydown", (pad, event) => {
    if (event.key === "Enter") return pad.closest("[data-tool]").querySelector('[data-do="addDoodle"]')?.click();
    if (event.key !== " " && !ARROWS[event.key]) return;
    event.preventDefault();
    pad.cursor ??= [pad.width / 2, pad.height / 2];
    if (event.key === " ") return stroke ? (stroke = null) : lower(pad, pad.cursor);
    pad.cursor = inside(pad, pad.cursor.map((value, i) => value + KEY_STEP * ARROWS[event.key][i]));
    extend(pad, pad.cursor);
  });
}
