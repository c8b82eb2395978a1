// Play. The browser holds the scene, so no gesture waits for the server or is lost. One request is
// in flight at a time, and the next carries whatever the scene has become by then.
const EPOCHS_A_FRAME = 10, SHORTEST_FRAME = 30; // While a network plays; in milliseconds.
const LINK_DELAY = 250; // Milliseconds until the address is written.
const MOST_UNDONE = 100, MOST_EARLIER = 8, NEW_LAYER = 4;
const LINK = "#points=", PAINTING = "classlab-painting";

function start(root) {
  const play = {
    root, looks: JSON.parse(root.dataset.looks), most: Number(root.dataset.most), scene: null,
    tool: "point", brush: 0, pointer: [0.5, 0.5], plane: null, playing: true, past: [], earlier: {},
  };
  const actions = [], line = connect(root, compose, receive), { ask, isHere, watch } = line;
  let last = {}, epochs = 0, undoable = false, beat, writing, frame = 0, showing = Promise.resolve();

  function compose() {
    const request = { scene: play.scene, pointer: play.pointer, epochs, action: actions.shift() };
    epochs = 0;
    return request;
  }
  function receive(reply, { action, scene }) {
    const before = last;
    last = reply;
    if (reply.scene) adopt(reply.scene, action?.name);
    if (action) play.say(reply.notice);
    const model = (reply.scene ?? scene).model;
    showing = showing.then(() => decoded(reply.images)).then((images) => {
      showReply(root, reply.slots, images);
      root.dataset.model = play.modelShown = model;
      draw();
      root.dataset.repaints = Number(root.dataset.repaints ?? 0) + 1;
      root.dataset.settled = !line.asked;
    });
    if (reply.link !== before.link || action) {
      clearTimeout(writing);
      writing = setTimeout(writeLink, LINK_DELAY);
    }
    keepTraining();
    if (line.wanted || actions.length) ask();
  }
  function adopt(scene, reason) {
    const lines = all(root, ".cl-boundary").map((path) => [path.closest("[data-plane]").dataset.plane, path.getAttribute("d")]);
    const earlier = lines.map(([plane, path]) => [plane, [...(play.earlier[plane] ?? []), path].slice(-MOST_EARLIER)]);
    play.earlier = reason === "sample" ? Object.fromEntries(earlier) : {};
    if (play.scene) remember();
    play.scene = reason === "open" ? scene : { ...play.scene, points: scene.points };
  }
  // Only a request makes the network train, and a hidden tab makes none.
  function keepTraining() {
    clearTimeout(beat);
    if (!play.playing || !last.learns || document.hidden) return;
    const wait = line.sentAt + SHORTEST_FRAME - performance.now();
    if (wait > 0 && !line.wanted) beat = setTimeout(keepTraining, wait);
    else (epochs = EPOCHS_A_FRAME), ask();
  }
  function draw() {
    if (play.scene) showControls(play), drawPoints(play);
  }
  function redraw() {
    frame ||= requestAnimationFrame(() => ((frame = 0), draw()));
  }
  function change(changes) {
    play.scene = { ...play.scene, ...changes };
    if (!changes.points) play.earlier = {};
    redraw();
    askSoon();
  }
  function askSoon() { // One event may make many changes.
    line.wanted = true;
    queueMicrotask(() => line.wanted && ask());
  }
  function act(name, more) {
    actions.push({ name, ...more });
    ask();
  }
  function remember() {
    play.past = [...play.past, play.scene.points].slice(-MOST_UNDONE);
  }
  function writeLink() {
    if (isHere()) history.replaceState(history.state, "", LINK + last.link);
    if (play.scene.points.edited) sessionStorage.setItem(PAINTING, last.link);
    else sessionStorage.removeItem(PAINTING);
  }
  // After a reload on another page, the server has forgotten the painting and the address lacks it.
  function open() {
    const isAskedFor = window.hasOpenedPlay || /[?&](start|show)=/.test(location.search);
    const kept = isAskedFor ? "" : (sessionStorage.getItem(PAINTING) ?? "");
    window.hasOpenedPlay = true;
    act("open", { text: location.hash.startsWith(LINK) ? location.hash.slice(LINK.length) : kept });
  }
  const resize = (layer, by) => change({ hidden: play.scene.hidden.map((size, i) => (i === layer ? size + by : size)) });

  Object.assign(play, {
    isWaiting: () => Boolean(line.asked?.action || actions.length),
    say: (sentence) => (root.querySelector(".cl-play-notice").textContent = sentence),
    beginEdit: () => (undoable = true), // The first change of a gesture makes its one undo step.
    edit(rows) {
      if (undoable) remember(), play.say("");
      undoable = false;
      change({ points: { ...play.scene.points, rows, edited: true } });
    },
    undo() {
      if (!play.past.length) return;
      play.earlier = {};
      play.say("");
      change({ points: play.past.pop() });
    },
    point(spot, plane) {
      const moved = spot !== play.pointer;
      Object.assign(play, { pointer: spot, plane });
      redraw();
      if (moved && last.follows_pointer) askSoon();
    },
    choose(k) {
      Object.assign(play, { brush: k, tool: play.tool === "erase" ? "point" : play.tool });
      redraw();
    },
  });

  const controls = {
    model: ({ value }) => (play.say(""), change({ model: value })),
    tool: ({ value }) => (play.tool = value),
    brush: ({ value }) => play.choose(Number(value)),
    undo: play.undo,
    clear: () => play.scene.points.rows.length && (play.beginEdit(), (play.earlier = {}), play.edit([])),
    sample: () => act("sample"),
    keep: () => (writeLink(), act("keep")),
    start: ({ value }) => act("start", { text: value }),
    column({ value, dataset }) {
      const { source, columns } = play.scene.points, side = Number(dataset.side), chosen = Number(value);
      const swapped = columns[1 - side] === chosen ? columns[side] : columns[1 - side];
      act("start", { text: source, columns: side ? [swapped, chosen] : [chosen, swapped] });
    },
    async copy() {
      writeLink();
      const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
      play.say(copied ? "The link is copied. It holds the points and the model." : "Copy the link from the address bar.");
    },
    knob(control) {
      const { settings } = play.scene, text = JSON.parse(control.closest("[data-knob]").dataset.stops)[control.value];
      change({ settings: { ...settings, [play.modelShown]: { ...settings[play.modelShown], [control.name]: text } } });
    },
    play: () => ((play.playing = !play.playing), (epochs = 0), keepTraining()),
    step: () => ((epochs = play.playing ? 1 : epochs + 1), (play.playing = false), ask()),
    restart: () => act("restart"),
    input({ value }) {
      const { inputs } = play.scene, others = inputs.filter((name) => name !== value);
      if (others.length) change({ inputs: inputs.includes(value) ? others : [...inputs, value] });
      else play.say("The network needs at least one input.");
    },
    // A quick second click can come before the server has switched a button off.
    more: ({ value, dataset }) => play.scene.hidden[value] < dataset.most && resize(Number(value), 1),
    fewer: ({ value }) => play.scene.hidden[value] > 1 && resize(Number(value), -1),
    deeper: ({ dataset }) => change({ hidden: [...play.scene.hidden, NEW_LAYER].slice(0, dataset.most) }),
    shallower: () => change({ hidden: play.scene.hidden.slice(0, -1) }),
  };
  const use = (control) => control && play.scene && (controls[control.dataset.do](control), redraw());
  root.onclick = (event) => use(event.target.closest("button[data-do]"));
  root.oninput = (event) => use(event.target);

  watch(document, "visibilitychange", keepTraining);
  watch(window, "hashchange", open);
  new ResizeObserver(redraw).observe(root);
  root.ontransitionend = redraw; // A new theme fades the text, and hollow points take its ground.
  listenToPlanes(play);
  open();
}
