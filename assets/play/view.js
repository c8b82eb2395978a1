// Drawing: the server's slots and images, the browser's own points, and the state of the controls.
const MARK_SIDE = 440, LEAST_MARK = 0.62; // Marks have their own size on a plane this wide.
const MARK_REACH = 7; // From a mark's middle to beyond its outline.
const CROWD = 800, SHRINK = 0.6; // More points than this get smaller marks.
const all = (root, selector) => [...root.querySelectorAll(selector)];

async function decoded(images) {
  const entries = Object.entries(images).map(async ([name, source]) => {
    const image = Object.assign(new Image(), { src: source });
    await image.decode();
    return [name, image];
  });
  return Object.fromEntries(await Promise.all(entries));
}

// Everything is swapped in one go, with its images ready, so that no frame is blank.
function showReply(root, slots, images) {
  const identity = ({ dataset, name, tagName, value }) =>
    [dataset.do, dataset.plane, dataset.side, name, tagName === "BUTTON" && value].join();
  const focused = root.contains(document.activeElement) ? document.activeElement : null;
  for (const [name, html] of Object.entries(slots)) {
    const slot = root.querySelector(`[data-slot="${name}"]`);
    if (slot && slot.html !== html) slot.innerHTML = slot.html = html;
  }
  if (focused && !focused.isConnected) {
    const twin = all(root, "[data-do], [data-plane]").find((other) => identity(other) === identity(focused));
    (twin?.disabled ? twin.parentElement.querySelector(":enabled") : twin)?.focus({ preventScroll: true });
  }
  for (const canvas of all(root, "[data-image]")) {
    const image = images[canvas.dataset.image], side = image?.width ?? 1, pen = canvas.getContext("2d");
    if (canvas.width !== side) canvas.width = canvas.height = side;
    pen.clearRect(0, 0, side, side);
    if (image) pen.drawImage(image, 0, -side * (canvas.dataset.tile ?? 0));
  }
}

// Each class's filled and hollow mark. Stamping these is far quicker than tracing every point.
function stamps(looks, scale, ground) {
  const side = 2 * Math.ceil(MARK_REACH * scale);
  return looks.map(([mark, hue]) => [false, true].map((held) => {
    const stamp = Object.assign(document.createElement("canvas"), { width: side, height: side });
    const pen = stamp.getContext("2d"), path = new Path2D(`M0 0${mark}`);
    pen.setTransform(scale, 0, 0, scale, side / 2, side / 2);
    Object.assign(pen, { fillStyle: held ? ground : hue, strokeStyle: held ? hue : "#0009", lineWidth: held ? 1.6 : 0.6 });
    pen.fill(path);
    pen.stroke(path);
    return stamp;
  }));
}

function drawPoints(play) {
  const planes = all(play.root, "[data-plane]"), { rows, axes } = play.scene.points;
  const width = planes[0]?.clientWidth, side = Math.round(width * devicePixelRatio);
  if (!side) return;
  const ground = getComputedStyle(play.root).getPropertyValue("--st-background-color");
  const shrink = rows.length > CROWD ? SHRINK : 1, look = JSON.stringify([side, ground, shrink, axes]);
  if (play.look !== look) {
    const scale = Math.max((shrink * width) / MARK_SIDE, LEAST_MARK) * devicePixelRatio;
    Object.assign(play, { look, stamps: stamps(play.looks, scale, ground) });
  }
  const canvases = all(play.root, ".cl-play-points"), size = play.stamps[0][0].width;
  const corner = (row) => spotOf(row, axes).map((share, j) => Math.round((j ? 1 - share : share) * side) - size / 2);
  for (const canvas of canvases.filter((canvas) => canvas.rows !== rows || canvas.look !== look)) {
    // A dragged point makes a frame at every move of the hand, so only its surroundings are redrawn.
    const old = canvas.look === look && canvas.rows.length === rows.length ? canvas.rows : [];
    const moved = rows.flatMap((row, i) => (old[i] === row ? [] : [row, old[i]]));
    const patches = moved.length === 2 && old.length ? moved.map((row) => [...corner(row), size, size]) : [[0, 0, side, side]];
    if (canvas.look !== look) canvas.width = canvas.height = side;
    const pen = Object.assign(canvas, { rows, look }).getContext("2d");
    for (const [left, top, width, height] of patches) {
      pen.save();
      pen.beginPath();
      pen.rect(left, top, width, height);
      pen.clip();
      pen.clearRect(left, top, width, height);
      if (canvas !== canvases[0]) pen.drawImage(canvases[0], 0, 0);
      else for (const row of rows) {
        const [x, y] = corner(row), touches = x > left - size && x < left + width && y > top - size && y < top + height;
        if (touches) pen.drawImage(play.stamps[row[2]][Number(row[3])], x, y);
      }
      pen.restore();
    }
  }
  for (const plane of planes) {
    const ring = plane.querySelector(".cl-play-ring"), cursor = plane === play.plane ? play.tool : "";
    if (ring.dataset.cursor !== cursor) ring.dataset.cursor = cursor;
    if (cursor) ring.style.cssText = `left: ${100 * play.pointer[0]}%; bottom: ${100 * play.pointer[1]}%; width: ${200 * BRUSH}%`;
    const earlier = plane.querySelector(".cl-earlier"), path = (play.earlier[plane.dataset.plane] ?? []).join("");
    if (earlier.path !== path) earlier.setAttribute("d", (earlier.path = path));
  }
}

function showControls(play) {
  const { root, scene } = play, set = (element, key, value) => element[key] !== value && (element[key] = value);
  const chosen = { model: [scene.model], tool: [play.tool], brush: [String(play.brush)], input: scene.inputs };
  for (const [name, values] of Object.entries(chosen))
    for (const button of all(root, `[data-do="${name}"]`))
      set(button, "ariaPressed", String(values.includes(button.value)));
  for (const hint of all(root, "[data-tool]")) set(hint, "hidden", hint.dataset.tool !== play.tool);
  for (const button of all(root, '[data-do="play"]')) set(button, "textContent", play.playing ? "Pause" : "Play");
  for (const button of all(root, '[data-do="undo"]')) set(button, "ariaDisabled", String(!play.past.length));
  if (!play.isWaiting()) {
    const { source, edited, columns } = scene.points;
    for (const list of all(root, '[data-do="start"]'))
      set(list, "value", !edited && [...list.options].some(({ value }) => value === source) ? source : "?");
    for (const list of all(root, '[data-do="column"]')) set(list, "value", String(columns[list.dataset.side]));
  }
  const texts = {};
  for (const knob of all(root, "[data-knob]")) {
    const stops = JSON.parse(knob.dataset.stops), given = scene.settings[play.modelShown]?.[knob.dataset.knob];
    const at = stops.indexOf((texts[knob.dataset.knob] = stops.includes(given) ? given : knob.dataset.default));
    const control = knob.querySelector("[data-do]"), [other, needed] = JSON.parse(knob.dataset.needs ?? "[]");
    set(control, "value", String(at));
    set(control, "disabled", other in texts && texts[other] !== needed);
    if (!control.dataset.words) continue;
    const word = JSON.parse(control.dataset.words)[at];
    set(knob.querySelector("output"), "textContent", word);
    set(control, "ariaValueText", word);
  }
}
