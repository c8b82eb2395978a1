// Keeps the keyboard's place when a rerun replaces the control that has the focus.
if (!window.classlabKeepsFocus) {
  window.classlabKeepsFocus = true;
  const CONTROLS = "button, input, textarea, select, a[href], [tabindex]";
  const nameOf = (control) => `${control.tagName} ${control.getAttribute("aria-label") ?? control.textContent}`;
  const namesakes = (name) => [...document.querySelectorAll(CONTROLS)].filter((other) => nameOf(other) === name);
  let typing = false, place = null;

  const remember = () => {
    const control = document.activeElement, name = nameOf(control);
    if (typing && control.matches(CONTROLS)) place = { control, name, nth: namesakes(name).indexOf(control), path: location.pathname };
  };
  // After a tap, focus that came back would bring up a phone's keyboard.
  addEventListener("pointerdown", () => ((typing = false), (place = null)), true);
  addEventListener("keydown", () => ((typing = true), remember()), true);
  addEventListener("focusin", remember, true);
  new MutationObserver(() => {
    const lost = place && !place.control.isConnected && document.activeElement === document.body;
    if (lost && place.path === location.pathname) namesakes(place.name)[place.nth]?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
