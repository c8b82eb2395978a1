// What Play and Make share. One request is in flight at a time, and whatever is wanted meanwhile
// goes into the next. The page's own script follows this one, and defines `start(root)`.
const PATIENCE = 3000; // Milliseconds until asking again.

export default function ({ parentElement }) {
  const root = parentElement.querySelector("[data-surface]");
  if (!root.started) (root.started = true), start(root);
}

// `compose()` gives the next request, and may name its own `patience`. `receive(reply, request)`
// is called once for each, and asks again if more is `wanted` by then.
function connect(root, compose, receive) {
  const tab = Math.random().toString(36).slice(2), path = location.pathname;
  let number = 0, shown = "", attempts = 0, leftAt = -Infinity, retry, patience;

  const line = {
    asked: null, wanted: false, sentAt: 0,
    isHere: () => root.isConnected && location.pathname === path,
    leadsAway(target) {
      const link = target.closest("a[href]");
      return Boolean(link) && link.pathname !== path;
    },
    ask() {
      line.wanted = true;
      root.dataset.settled = false;
      if (line.asked || !line.isHere()) return;
      const { patience: own = PATIENCE, ...request } = compose();
      Object.assign(line, { asked: { ...request, id: `${tab}-${++number}`, shown }, wanted: false, sentAt: performance.now() });
      [patience, attempts] = [own, 0];
      send();
    },
    watch(target, type, respond) { // For as long as the component is on the page.
      const listener = (event) => (root.isConnected ? respond(event) : target.removeEventListener(type, listener));
      target.addEventListener(type, listener);
    },
  };
  function send() {
    clearTimeout(retry);
    if (!line.isHere()) return;
    const hush = leftAt + PATIENCE - performance.now(), carrier = document.querySelector(".cl-line");
    if (hush <= 0 && carrier?.send) carrier.send({ ...line.asked, attempt: attempts++ });
    root.dataset.overdue = attempts > 1;
    retry = setTimeout(send, hush > 0 ? hush : patience);
  }

  line.watch(document, "classlab-reply", ({ detail: reply }) => {
    const request = line.asked;
    if (reply.id !== request?.id) return request && !attempts && send(); // The carrier has just loaded.
    clearTimeout(retry);
    [line.asked, shown, root.dataset.overdue] = [null, reply.id, false];
    receive(reply, request);
  });
  // A request that follows a click on the navigation would overtake it, and undo the page switch.
  line.watch(document, "click", ({ target }) => line.leadsAway(target) && (leftAt = performance.now()));
  return line;
}
