// The server draws the page in slots. Each is changed in place, so that the focus, a held button,
// a playing camera and a drawing all outlast a reply.
const all = (parent, selector) => [...parent.querySelectorAll(selector)];
const keyOf = (node) => `${node.nodeName} ${node.dataset?.key ?? ""}`;

function showSlots(root, slots, thumbnails) {
  for (const [name, html] of Object.entries(slots)) {
    const wanted = Object.assign(document.createElement("template"), { innerHTML: html }).content;
    for (const image of all(wanted, "img[data-example]")) image.src = thumbnails.get(image.dataset.example);
    matchChildren(root.querySelector(`[data-slot="${name}"]`), wanted);
  }
}

function matchChildren(parent, wanted) {
  const spare = new Map();
  for (const node of parent.childNodes) spare.set(keyOf(node), [...(spare.get(keyOf(node)) ?? []), node]);
  const pairs = [...wanted.childNodes].map((node) => [spare.get(keyOf(node))?.shift(), node]);
  for (const node of [...spare.values()].flat()) node.remove();
  pairs.forEach(([old, node], place) => {
    if (parent.childNodes[place] !== (old ?? node)) parent.insertBefore(old ?? node, parent.childNodes[place] ?? null);
    if (old) match(old, node);
  });
}

function match(old, node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return void (old.data === node.data || (old.data = node.data));
  if ("own" in node.dataset) return; // The browser looks after it.
  const chosen = node.value, renamed = old.defaultValue !== node.defaultValue;
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  matchChildren(old, node);
  if (renamed || (node.nodeName === "SELECT" && !("stays" in node.dataset))) old.value = chosen;
}
