// A threshold to drag, by mouse, touch or keyboard. It computes nothing: the table holds every
// text and point for each of the line's stops. See classlab/evaluate/views/threshold.py.
const KEYS = {
  ArrowLeft: -0.005, ArrowDown: -0.005, ArrowRight: 0.005, ArrowUp: 0.005,
  PageDown: -0.1, PageUp: 0.1, Home: -1, End: 1,
};

function mount(root, { html, start, places, texts, points }, first = start, moved = () => {}) {
  root.innerHTML = html;
  const area = root.querySelector("[role=slider]"), back = root.querySelector("button");
  const [words, dots] = ["text", "point"].map((kind) => root.querySelectorAll(`[data-${kind}]`));
  const last = places.length - 1;
  let stop;

  const show = (next) => {
    if (next === stop) return;
    stop = next;
    area.style.setProperty("--at", `${100 * places[stop]}%`);
    for (const word of words) word.textContent = texts[word.dataset.text][stop];
    for (const dot of dots) {
      const point = points[dot.dataset.point][stop];
      dot.hidden = !point;
      if (point) Object.assign(dot.style, { left: `${100 * point[0]}%`, bottom: `${100 * point[1]}%` });
    }
    area.ariaValueNow = stop === last ? 100 : parseFloat(texts.at[stop]);
    area.ariaValueText = `${texts.at[stop]}: ${texts.missed0[stop]} missed, ${texts.false_alarms0[stop]} ${texts.alarms[stop]}`;
    back.style.visibility = stop === start ? "hidden" : "visible";
    moved(stop);
  };
  const nearest = (place) =>
    place >= 1 ? last : places.reduce((best, x, i) => (Math.abs(x - place) < Math.abs(places[best] - place) ? i : best), 0);
  const follow = ({ clientX }) => {
    const box = area.getBoundingClientRect();
    show(nearest((clientX - box.left) / box.width));
  };

  // A finger may be about to scroll, so the line waits until it moves sideways or lifts.
  area.onpointerdown = (event) => {
    if (event.button !== 0) return;
    area.setPointerCapture(event.pointerId);
    if (event.pointerType !== "touch") follow(event);
  };
  area.onpointermove = area.onpointerup = (event) => area.hasPointerCapture(event.pointerId) && follow(event);
  area.onkeydown = (event) => {
    const step = KEYS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const one = Math.min(last, Math.max(0, stop + Math.sign(step)));
    show(event.shiftKey ? one : (step > 0 ? Math.max : Math.min)(one, nearest(places[stop] + step)));
  };
  back.onclick = () => (show(start), area.focus());
  show(first);
}

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".cl-figure"), text = new TextDecoder().decode(data);
  if (root.shown === text) return;
  root.shown = text;
  // The line stays where it was left, through a change of tab or a reload.
  const { id, ...table } = JSON.parse(text), key = `classlab threshold ${id}`;
  const left = table.texts.at.indexOf(sessionStorage.getItem(key));
  mount(root, table, left < 0 ? table.start : left, (stop) => sessionStorage.setItem(key, table.texts.at[stop]));
}
