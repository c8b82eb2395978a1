// Shows one figure's HTML and reports clicks on its [data-pick] parts.
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const inert = document.implementation.createHTMLDocument(); // In which no image loads.

function centre(part) {
  const box = part.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

function nearest(parts, { x, y }) {
  const distances = parts.map(centre).map((at) => Math.hypot(at.x - x, at.y - y));
  return parts[distances.indexOf(Math.min(...distances))];
}

// Makes `old` like `next`. What is the same is left alone, and so is not laid out again. An image
// that is given a new source keeps its old picture until the new one is ready, so no frame is blank.
function update(old, next) {
  if (old.isEqualNode(next)) return;
  if (old.nodeName !== next.nodeName) return old.replaceWith(next);
  if (!old.attributes) return void (old.data = next.data);
  for (const { name } of [...old.attributes]) if (!next.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const olds = [...old.childNodes], nexts = [...next.childNodes];
  olds.forEach((child, i) => (nexts[i] ? update(child, nexts[i]) : child.remove()));
  old.append(...nexts.slice(olds.length));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".cl-figure");
  const parts = (within) => [...within.querySelectorAll("[data-pick]")];

  root.show = async (html) => {
    if (root.shown === html) return;
    root.shown = html;
    await root.pressed;
    if (root.shown !== html) return;
    const next = inert.createElement("div");
    next.innerHTML = html;
    const focused = parts(root).indexOf(document.activeElement);
    parts(next).forEach((part, i) => (part.tabIndex = i === Math.max(focused, 0) ? 0 : -1));
    root.firstChild ? update(root.firstChild, next) : root.append(next);
    parts(root)[focused]?.focus({ preventScroll: true });
  };
  root.show((root.sent = new TextDecoder().decode(data)));
  // A script that has something newer, such as ahead.js, can now show that in its place.
  root.dispatchEvent(new Event("cl-sent", { bubbles: true }));

  // A click is lost if its part is replaced between press and release.
  root.onpointerdown = () => {
    root.pressed = new Promise((released) => {
      root.onpointerup = root.onpointerleave = root.onpointercancel = () => setTimeout(released);
    });
  };
  root.onclick = (event) => {
    // Among crowded points, which a finger cannot hit, the nearest one is meant.
    const crowd = event.target.closest("[data-nearest]");
    const part = crowd ? nearest(parts(crowd), event) : event.target.closest("[data-pick]");
    if (part) setTriggerValue("pick", part.dataset.pick);
  };
  // A grid is one stop for Tab, and the arrow keys move within it.
  root.onkeydown = (event) => {
    const all = parts(root), at = all.indexOf(event.target), step = STEPS[event.key];
    if (at >= 0 && ["Enter", " "].includes(event.key) && !event.target.matches("button")) {
      event.preventDefault();
      setTriggerValue("pick", event.target.dataset.pick);
    }
    if (at < 0 || !step) return;
    event.preventDefault();
    const left = (part) => part.getBoundingClientRect().left;
    const onward = step > 0 ? all.slice(at + 1) : all.slice(0, at).reverse();
    const vertical = event.key === "ArrowUp" || event.key === "ArrowDown";
    if (vertical && event.target.closest("[data-nearest]")) {
      const from = centre(event.target);
      return nearest(all.filter((part) => (centre(part).y - from.y) * step > 1), from)?.focus();
    }
    (onward.find((part) => vertical && left(part) === left(event.target)) ?? onward[0])?.focus();
  };
}
