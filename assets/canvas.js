// A drawing canvas for a mouse, a pen or a finger.
//
// The server holds the drawing. Each stroke, and each press of a button, is numbered and sent, and is
// sent again with later ones until the server has followed it. So none is lost or overtaken.
export default function ({ data, parentElement, setStateValue }) {
  const canvas = parentElement.querySelector("canvas");
  const { strokes, received, side, line, examples } = JSON.parse(new TextDecoder().decode(data));
  const pad = (canvas.pad ??= { unconfirmed: [], number: 0, pointer: null, points: [] });
  pad.number = Math.max(pad.number, received);
  pad.unconfirmed = pad.unconfirmed.filter((gesture) => gesture.number > received);
  const send = (kind, points = []) => {
    pad.unconfirmed = [...pad.unconfirmed, { number: ++pad.number, kind, points }];
    setStateValue("gestures", pad.unconfirmed);
  };
  for (const button of parentElement.querySelectorAll("button")) {
    button.hidden = button.value === "example" && !examples;
    button.onclick = () => send(button.value);
  }

  pad.paint = () => {
    const pixels = Math.round(canvas.clientWidth * devicePixelRatio) || side;
    if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
    const pen = canvas.getContext("2d");
    pen.setTransform(pixels / side, 0, 0, pixels / side, 0, 0);
    pen.clearRect(0, 0, side, side);
    Object.assign(pen, { lineWidth: line, lineCap: "round", lineJoin: "round", strokeStyle: "#fff" });
    pen.beginPath();
    for (const points of [...strokes, ...pad.unconfirmed.map((gesture) => gesture.points), pad.points]) {
      // A line of no length is not painted, so a tap starts a hair's breadth away.
      if (points.length) pen.moveTo(points[0][0] - 0.01, points[0][1]);
      for (const [x, y] of points) pen.lineTo(x, y);
    }
    pen.stroke();
  };
  pad.paint();
  if (!pad.observer) (pad.observer = new ResizeObserver(() => pad.paint())).observe(canvas);

  const follow = (event) => {
    const box = canvas.getBoundingClientRect(), moves = event.getCoalescedEvents?.() ?? [];
    for (const { clientX, clientY } of moves.length ? moves : [event]) {
      const point = [clientX - box.left, clientY - box.top];
      pad.points.push(point.map((offset) => Math.round((10 * offset * side) / box.width) / 10));
    }
    pad.paint();
  };
  canvas.onpointerdown = (event) => {
    if (pad.pointer !== null || event.button !== 0) return; // A second finger, or another button.
    event.preventDefault();
    canvas.setPointerCapture((pad.pointer = event.pointerId));
    follow(event);
  };
  canvas.onpointermove = (event) => event.pointerId === pad.pointer && follow(event);
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (event.pointerId !== pad.pointer) return;
    send("stroke", pad.points);
    Object.assign(pad, { pointer: null, points: [] });
  };
}
