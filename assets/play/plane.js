// Gestures on a plane, by pointer or keyboard. A spot is [across, up], as shares from 0 to 1.
// A row is [x, y, class, held out]. Rows are replaced and never changed, so undo can share them.
const GRAB = 12, SLOP = 3; // Pixels: how near a point is picked up, and how far a click may slip.
const BRUSH = 0.05, STRIDE = 0.02; // Shares: the radius of spray and eraser, and an arrow's step.
const SPRAY_EVERY = 40, HELD_EVERY = 5; // Milliseconds between drops; drops to a held-out one.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const clamp = (value, low = 0, high = 1) => Math.min(high, Math.max(low, value));
const spotOf = (row, axes) => axes.map(({ low, high }, j) => (row[j] - low) / (high - low));
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

// A spot in the data's units, with no more digits than a screen can tell apart.
function valuesAt(spot, axes) {
  return axes.map(({ low, high }, j) => {
    const decimals = clamp(3 - Math.floor(Math.log10(high - low)), 0, 100);
    return clamp(Number((low + spot[j] * (high - low)).toFixed(decimals)), low, high);
  });
}

function listenToPlanes(play) {
  const { root } = play, rows = () => play.scene.points.rows, axes = () => play.scene.points.axes;
  const distance = (row, spot) => apart(spotOf(row, axes()), spot);
  let gesture = null, drops = 0;

  function nearest(spot, within) {
    const distances = rows().map((row) => distance(row, spot)), least = Math.min(...distances);
    return least <= within ? distances.indexOf(least) : -1;
  }
  function add(spot, held = false) {
    if (rows().length >= play.most) {
      play.say(`The plane holds up to ${play.most.toLocaleString("en")} points. Erase some to add more.`);
      return -1;
    }
    play.edit([...rows(), [...valuesAt(spot, axes()), play.brush, held]]);
    return rows().length - 1;
  }
  function move(moved, spot) {
    play.edit(rows().map((row, i) => (i === moved ? [...valuesAt(spot, axes()), row[2], row[3]] : row)));
  }
  function spray(spot) {
    const radius = BRUSH * Math.sqrt(Math.random()), angle = 2 * Math.PI * Math.random();
    const drop = [spot[0] + radius * Math.cos(angle), spot[1] + radius * Math.sin(angle)];
    add(drop, ++drops % HELD_EVERY === 0);
  }
  function erase(spot) {
    const left = rows().filter((row) => distance(row, spot) > BRUSH);
    if (left.length < rows().length) play.edit(left);
  }
  const tools = { point: add, spray, erase };

  function spotAt({ clientX, clientY }, plane) {
    const box = plane.getBoundingClientRect();
    return [clamp((clientX - box.left) / box.width), clamp((box.bottom - clientY) / box.height)];
  }
  root.onpointerdown = (event) => {
    const plane = event.target.closest("[data-plane]");
    if (!plane || event.button !== 0 || !event.isPrimary) return;
    clearInterval(gesture?.timer);
    root.setPointerCapture(event.pointerId);
    const spot = spotAt(event, plane);
    gesture = { id: event.pointerId, plane, start: spot, before: play.scene.points, moved: false };
    play.beginEdit();
    play.point(spot, plane);
    gesture.grabbed = play.tool === "point" ? nearest(spot, GRAB / plane.clientWidth) : -1;
    if (gesture.grabbed >= 0) return;
    gesture.added = tools[play.tool](spot);
    if (play.tool !== "spray") return;
    const timer = setInterval(() => (root.isConnected ? spray(play.pointer) : clearInterval(timer)), SPRAY_EVERY);
    gesture.timer = timer;
  };
  root.onpointermove = (event) => {
    if (gesture && (event.pointerId !== gesture.id || !gesture.plane.isConnected)) return;
    const plane = gesture?.plane ?? event.target.closest("[data-plane]");
    if (!plane) return;
    const spot = spotAt(event, plane), from = play.pointer;
    play.point(spot, plane);
    if (!gesture) return;
    gesture.moved ||= apart(spot, gesture.start) * plane.clientWidth > SLOP;
    if (play.tool === "point") {
      if (gesture.moved) move(gesture.grabbed >= 0 ? gesture.grabbed : gesture.added, spot);
      return;
    }
    const steps = Math.round(apart(from, spot) / STRIDE); // A quick stroke leaves no gaps.
    for (let i = 1; i <= steps; i++) tools[play.tool](from.map((a, j) => a + ((spot[j] - a) * i) / steps));
    if (play.tool === "erase") erase(spot);
  };
  root.onpointerup = root.onpointercancel = (event) => {
    if (event.pointerId !== gesture?.id) return;
    clearInterval(gesture.timer);
    const scrolled = event.type === "pointercancel";
    if (scrolled && play.scene.points !== gesture.before) play.undo();
    if (!scrolled && gesture.grabbed >= 0 && !gesture.moved) add(gesture.start); // A click in a crowd.
    gesture = null;
  };
  root.onpointerleave = () => play.point(play.pointer, null);

  root.onkeydown = (event) => {
    const plane = event.target.closest("[data-plane]"), arrow = ARROWS[event.key];
    const command = event.ctrlKey || event.metaKey;
    if (command && event.key === "z") play.undo();
    else if (!plane || command || event.altKey) return;
    else if (arrow) {
      const carried = event.shiftKey ? nearest(play.pointer, Infinity) : -1;
      const from = carried < 0 ? play.pointer : spotOf(rows()[carried], axes());
      play.point(from.map((share, j) => clamp(share + STRIDE * arrow[j])), plane);
      if (!event.repeat) play.beginEdit();
      if (carried >= 0) move(carried, play.pointer);
    } else if (["Enter", " ", "Delete", "Backspace"].includes(event.key)) {
      if (!event.repeat) play.beginEdit();
      (["Enter", " "].includes(event.key) ? tools[play.tool] : erase)(play.pointer);
    } else if (play.looks[event.key - 1]) play.choose(event.key - 1);
    else return;
    event.preventDefault();
  };
}
