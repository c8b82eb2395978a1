// Keeps a lesson's figures at its control's position, from the scenes of classlab.lessons.ahead.
export default function ({ data, parentElement }) {
  const { pieces, scenes, moves } = JSON.parse(new TextDecoder().decode(data));
  const controls = document.querySelector(".st-key-learn_controls");
  const parts = Object.keys(scenes[0]).map((name) => ({
    selector: `[class*="st-key-${name}_"] .cl-figure`,
    versions: scenes.map((scene) => scene[name].map((i) => pieces[i]).join("<")),
  }));

  // The server's figure may be for a position that the slider has left. If it is none of ours,
  // another control has changed it, and it stands until the scenes that go with it arrive.
  const showAt = (position) => {
    for (const { selector, versions } of parts) {
      const figure = document.querySelector(selector);
      figure?.show?.((versions.includes(figure.sent) && versions[position]) || figure.sent);
    }
    movePlot(moves[position]);
  };
  const slider = () => controls?.querySelector("input[type=range]");
  const follow = () => slider() && showAt(slider().value);
  // A click is shown at once, and the server's answer then takes over.
  const clicked = ({ target }) => {
    const choices = [...controls.querySelectorAll("[data-pick], button")];
    const at = choices.findIndex((choice) => choice.contains(target));
    if (at >= 0 && !slider()) showAt(at);
  };
  const watcher = new MutationObserver(follow);

  parentElement.stop?.();
  if (controls) watcher.observe(controls, { subtree: true, childList: true, attributes: true });
  document.addEventListener("cl-sent", follow);
  controls?.addEventListener("click", clicked, true);
  follow();
  return (parentElement.stop = () => {
    watcher.disconnect();
    document.removeEventListener("cl-sent", follow);
    controls?.removeEventListener("click", clicked, true);
    showAt();
  });
}
