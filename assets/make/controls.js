// What each button, box and key does. An element names its handler in data-do, data-change or data-submit.
const LARGEST_TRIED = 50_000_000; // Bytes.
const EXAMPLES = "application/x-classlab-examples"; // What a drag of examples carries.

function listenToControls(make) {
  const { root, act, look, say, film, tryOut, offer } = make;
  const labelAt = (element) => (element.closest("[data-class]") ? Number(element.closest("[data-class]").dataset.class) : null);
  const padBeside = (element) => element.closest("[data-tool]").querySelector("[data-pad]");
  const doodleOf = ({ strokes }) => (strokes?.length ? textAsBase64(JSON.stringify(strokes)) : "");
  const drawn = (pad) => pad.dataset.pad === "try" && tryOut(doodleOf(pad));
  const redraw = (pad, strokes) => (paintPad(pad, strokes), drawn(pad));
  const idsOf = ({ value }) => value.split(" ").map(Number);
  const takeSelected = () => make.view.selected.splice(0);
  const thenFocus = (selector) => make.afterReply.push(() => all(root, selector).at(-1)?.focus());
  const inClass = (label, selector) => `[data-class="${label}"] ${selector}`;
  const open = (project) => (make.view.camera && film(false), act("Open", { project }));

  async function tryFile(file) {
    if (file.size > LARGEST_TRIED) return say(`A picture to try can be up to ${LARGEST_TRIED / 1e6} MB.`, true);
    if (make.view.camera) film(false);
    const content = await shrunk(file).then(base64).catch(() => "");
    content ? act("Try", { content }) : say(`“${file.name}” is empty, or cannot be read.`, true);
  }
  function remove(ids, near) {
    thenFocus(labelAt(near) === null ? '[data-do="undo"]' : inClass(labelAt(near), '[data-do="select"][tabindex="0"]'));
    act("Remove", { ids });
  }

  const handlers = {
    open: ({ value }) => open(value),
    renameProject: ({ value }) => act("RenameProject", { name: value }),
    askToDelete: () => root.querySelector("dialog").showModal(),
    keepProject: () => root.querySelector("dialog").close(),
    deleteProject: () => (root.querySelector("dialog").close(), make.view.camera && film(false), act("DeleteProject")),
    addClass() {
      make.afterReply.push(({ refused }) => refused || all(root, '[data-change="renameClass"]').at(-1).select());
      thenFocus('[data-change="renameClass"]');
      act("AddClass");
    },
    renameClass: (box) => act("RenameClass", { label: labelAt(box), name: box.value }),
    deleteClass: (button) => (thenFocus('[data-do="undo"]'), act("DeleteClass", { label: labelAt(button) })),
    film(button) {
      thenFocus(labelAt(button) === null ? '[data-slot="stage"] [data-do="stopFilming"]' : "[data-hold]");
      film(true, labelAt(button));
    },
    stopFilming: (button) => (thenFocus(labelAt(button) === null ? '[data-slot="stage"] [data-do="film"]' : inClass(labelAt(button), '[data-do="film"]')), film(false)),
    nextCamera: () => make.camera.next(),
    draw: (button) => (thenFocus('[data-pad="class"]'), look({ open: labelAt(button) })),
    addDoodle(button) {
      const pad = padBeside(button);
      if (!pad.strokes?.length) return say("Draw something on the canvas first.");
      act("Add", { label: labelAt(button), contents: [doodleOf(pad)] });
      redraw(pad, []);
    },
    unstroke: (button) => redraw(padBeside(button), padBeside(button).strokes?.slice(0, -1)),
    wipe: (button) => redraw(padBeside(button), []),
    addText(form) {
      const box = form.elements.text, typed = box.value, lines = typed.split("\n").filter((line) => line.trim());
      if (!lines.length) return;
      make.afterReply.push(({ refused }) => refused && (box.value ||= typed));
      act("Add", { label: labelAt(form), contents: lines.map(textAsBase64) });
      box.value = "";
    },
    choose: (button) => button.nextElementSibling.click(),
    chosen(input) {
      const files = [...input.files];
      input.value = "";
      if (!files.length) return;
      if (input.closest('[data-drop="try"]')) tryFile(files[0]);
      else offer(files.map((file) => [file.webkitRelativePath || file.name, file]), labelAt(input));
    },
    columns: ({ elements }) => act("Columns", { text: elements.text.value, label: elements.label?.value ?? "" }),
    select(button) {
      const ids = idsOf(button), { selected } = make.view, others = selected.filter((id) => !ids.includes(id));
      look({ selected: ids.every((id) => selected.includes(id)) ? others : [...others, ...ids] });
    },
    deselect: () => look({ selected: [] }),
    removeSelected: (button) => remove(takeSelected(), button),
    removeThese: (button) => remove(idsOf(button), button),
    move: ({ elements }) => (thenFocus('[data-do="undo"]'), act("Move", { ids: takeSelected(), label: Number(elements.label.value) })),
    trySelected: () => (make.view.camera && film(false), act("Try", { id: takeSelected()[0] })),
    page: (button) => look({ pages: { ...make.view.pages, [labelAt(button)]: Number(button.value) } }),
    see: ({ value }) => act("See", { pixels: value === "pixels" }),
    take({ value }) {
      if (make.view.camera && !["model", "onnx"].includes(value)) film(false);
      say("Getting it ready…");
      make.afterReply.push(({ refused }) => refused || say(""));
      act("Take", { to: value });
    },
    undo: () => act("Undo"),
    sample: () => act("Sample"),
    stop: () => act("Stop"),
    fetch: () => act("Fetch"),
    why: ({ checked }) => look({ why: (root.dataset.why = checked) }),
    dismiss: () => {},
  };
  // After a first click, something else may have slid under the pointer, so a second does nothing.
  const repeatable = ["unstroke", "undo", "page"];
  root.addEventListener("click", ({ target, detail }) => {
    const button = target.closest("[data-do]"), name = button?.dataset.do;
    if (!name || button.getAttribute("aria-disabled") === "true" || (detail > 1 && !repeatable.includes(name))) return;
    say("");
    handlers[name](button);
  });
  root.addEventListener("change", ({ target }) => handlers[target.dataset.change]?.(target));
  root.addEventListener("submit", (event) => (event.preventDefault(), say(""), handlers[event.target.dataset.submit](event.target)));
  root.addEventListener("input", ({ target }) => "probe" in target.dataset && tryOut(textAsBase64(target.value)));
  root.addEventListener("focusin", ({ target }) => target.matches('input[data-change^="rename"]') && target.select());
  root.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (key === "Enter" && target.matches("form textarea") && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      target.form.requestSubmit();
    }
    if (!target.matches('[data-do="select"]')) return;
    if (key === "Delete" || key === "Backspace") remove(make.view.selected.length ? takeSelected() : idsOf(target), target);
    if (!ARROWS[key]) return;
    event.preventDefault();
    const row = all(target.closest("[data-class]"), '[data-do="select"]');
    row[row.indexOf(target) + ARROWS[key][0] + ARROWS[key][1]]?.focus();
  });
  make.shortcut = (event) => {
    if (event.target.matches("input, textarea")) return;
    if (event.key === "z" && (event.ctrlKey || event.metaKey)) act("Undo");
    if (event.key === "Escape") make.view.selected.length ? handlers.deselect() : make.view.camera && film(false);
  };

  const zoneAt = ({ target }) => target.closest?.("[data-drop]") ?? root;
  const highlight = (zone) => [root, ...all(root, "[data-drop]")].forEach((each) => each.toggleAttribute("data-over", each === zone));
  root.addEventListener("dragstart", ({ target, dataTransfer }) => {
    const button = target.closest?.('[data-do="select"]');
    if (button) dataTransfer.setData(EXAMPLES, [...new Set([...idsOf(button), ...make.view.selected])].join(" "));
  });
  const isOurs = ({ dataTransfer }) => dataTransfer.types.some((type) => type === "Files" || type === EXAMPLES);
  root.addEventListener("dragover", (event) => isOurs(event) && (event.preventDefault(), highlight(zoneAt(event))));
  root.addEventListener("dragleave", () => highlight(null));
  root.addEventListener("drop", async (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    highlight(null);
    say("");
    const zone = zoneAt(event), value = event.dataTransfer.getData(EXAMPLES), isTry = zone.dataset.drop === "try";
    if (value && isTry) return make.view.camera && film(false), act("Try", { id: idsOf({ value })[0] });
    if (value) return labelAt(zone) !== null && (takeSelected(), act("Move", { ids: idsOf({ value }), label: labelAt(zone) }));
    if (isTry && root.dataset.kind === "pictures") return tryFile(event.dataTransfer.files[0]);
    offer(await droppedFiles(event.dataTransfer), labelAt(zone));
  });
  listenToPads(root, drawn);
}
