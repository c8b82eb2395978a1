// Make. One request is in flight at a time, and the next carries all that has been done meanwhile,
// with the camera's newest frame. So the answer is never more than one request behind.
const POLL = 100, SHORTEST_FRAME = 33, NOTICE_TIME = 8000, NOTICED = 700; // Milliseconds.
const SLOW = ["Deliver", "Take"], LONG_PATIENCE = 30_000; // Asking again too soon would only hold these up.
const LINK = "#project=";
const randomName = () => Math.random().toString(36).slice(2);
const emptyView = () => ({ open: null, camera: false, why: true, selected: [], pages: {} });

function start(root) {
  const line = connect(root, compose, receive), { ask, isHere, watch } = line, thumbnails = new Map();
  const make = { root, view: emptyView(), afterReply: [] };
  let actions = [], last = { project: "" }, probe = null, offered = null, delivery = null;
  let live = false, afterReply = [], beat, fading; // The first two are about the request in flight.
  const hasUnsaved = () => delivery || [...actions, ...(line.asked?.actions ?? [])].some((action) => action.do !== "Open");
  const isRenaming = () => all(root, 'input[data-change^="rename"]:focus').some((box) => box.value.trim() !== box.defaultValue);
  const isLive = () => make.view.camera && last.ready && !document.hidden && !recorder.isHeld();

  function compose() {
    clearTimeout(beat);
    const frame = isLive() && !actions.length ? camera.frame() : null, pieces = (last.wants_files && delivery?.take()) || [];
    const request = {
      project: last.project, view: structuredClone(make.view),
      actions: [...pieces, ...actions], probe: frame ?? probe, recording: recorder.isHeld(),
    };
    [live, afterReply, actions, probe] = [Boolean(frame), make.afterReply.splice(0), [], null];
    return { ...request, patience: request.actions.some((action) => SLOW.includes(action.do)) ? LONG_PATIENCE : PATIENCE };
  }
  function receive(reply, request) {
    const [wasLive, steps] = [live, afterReply];
    last = reply;
    if (reply.project !== request.project) turnTo(reply, request);
    for (const pair of Object.entries(reply.thumbnails)) thumbnails.set(...pair);
    showSlots(root, reply.slots, thumbnails);
    root.dataset.kind = reply.kind;
    if (make.view.camera && !line.wanted && !root.querySelector("video")) film(false); // Its class has gone.
    runCamera();
    if (reply.notice) say(reply.notice, reply.refused);
    if (reply.refused) recorder.end(), all(root, "input[data-change]").forEach((input) => (input.value = input.defaultValue));
    if (reply.tried !== null) showTried(reply.tried);
    if (reply.download) saveFile(...reply.download);
    if (reply.wanted) delivery = makeDelivery(offered, reply.wanted, () => last.wants_files && ask());
    if (!reply.taking) delivery?.stop(), (delivery = null);
    if (request.actions.some((action) => action.do === "Offer")) offered = null;
    for (const step of steps) step(reply);
    if (wasLive) root.dispatchEvent(new CustomEvent("answered", { detail: performance.now() - line.sentAt }));
    if (line.wanted || (reply.wants_files && delivery?.hasPieces())) return ask();
    root.dataset.settled = !reply.busy && !reply.taking;
    if (!isLive() && !reply.busy) return;
    const wait = line.sentAt + (isLive() ? SHORTEST_FRAME : POLL) - performance.now();
    if (wait > 0) beat = setTimeout(ask, wait);
    else ask();
  }
  function turnTo(reply, request) {
    if (isHere()) history.replaceState(history.state, "", LINK + reply.project);
    if (request.project === reply.kind && !request.actions.some((action) => action.do === "Open")) return; // It was first saved.
    thumbnails.clear();
    all(root, "[data-slot]").forEach((slot) => slot.dataset.slot === "bar" || slot.replaceChildren());
    make.view = emptyView();
    root.dataset.why = true;
  }
  function act(name, more) {
    actions.push({ do: name, ...more });
    ask();
    const { asked } = line; // An example has left its box by now, so say soon if it has not arrived.
    if (name === "Add") setTimeout(() => asked && line.asked === asked && (root.dataset.overdue = true), NOTICED);
  }
  function look(changes) {
    Object.assign(make.view, changes);
    ask();
  }
  function say(sentence, isFault = false) {
    const notice = root.querySelector(".cl-make-notice");
    notice.textContent = sentence;
    notice.dataset.fault = isFault;
    clearTimeout(fading);
    if (!isFault) fading = setTimeout(say, NOTICE_TIME, "");
  }
  function runCamera() {
    camera.run(make.view.camera && isHere() && !document.hidden);
  }
  function film(on, open = null) {
    if (make.view.camera || on) tryOut("");
    if (!on) recorder.end();
    look({ camera: on, open });
    runCamera();
  }
  function showTried(tried) {
    const box = root.querySelector("[data-probe]"), image = root.querySelector(".cl-make-tried");
    if (box) box.value = tried;
    if (image) tried ? (image.src = tried) : image.removeAttribute("src");
    if (tried) all(root, '[data-pad="try"]').forEach((pad) => paintPad(pad, []));
  }
  function tryOut(content) {
    probe = content;
    if (last.kind !== "text") showTried("");
    ask();
  }
  function offer(files, label) {
    if (!files.length) return say("There were no files in that.", true);
    if (offered || last.taking) return say("Wait until the other files have been added, or stop that first.", true);
    offered = files.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
    act("Offer", { files: files.map(([name, file]) => [name, file?.size ?? 0]), label });
  }
  function addFrame(label, frame, recording) {
    if (actions.at(-1)?.recording === recording) actions.at(-1).contents.push(frame);
    else act("Add", { label, contents: [frame], recording });
  }
  const open = () => act("Open", { project: location.hash.startsWith(LINK) ? location.hash.slice(LINK.length) : "" });
  const camera = makeCamera(root, (sentence) => (film(false), say(sentence, true)));
  const recorder = makeRecorder(root, camera, { add: addFrame, onEnd: (sentence) => (sentence && say(sentence), ask()) });
  listenToControls(Object.assign(make, { act, look, say, film, tryOut, offer, camera }));

  watch(document, "visibilitychange", () => (recorder.end(), runCamera(), document.hidden || ask()));
  watch(window, "focus", ask); // Another window may have changed the project.
  watch(window, "hashchange", open);
  watch(window, "beforeunload", (event) => (hasUnsaved() || isRenaming()) && event.preventDefault());
  watch(document, "keydown", make.shortcut);
  watch(document, "click", ({ target }) => line.leadsAway(target) && make.view.camera && film(false));
  // This also fires when the component leaves the page, by whatever way.
  new ResizeObserver(() => isHere() || (recorder.end(), runCamera(), delivery?.stop())).observe(root);
  open();
}
