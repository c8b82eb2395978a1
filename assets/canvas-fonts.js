// Charts measure their labels on a canvas outside the page, where Safari takes a rem for 16 pixels.
// On a large screen the labels would then overlap, so every canvas is given its font in pixels.
if (!window.classlabSizesFonts) {
  window.classlabSizesFonts = true;
  const pen = CanvasRenderingContext2D.prototype, font = Object.getOwnPropertyDescriptor(pen, "font");
  const pixels = (_, rems) => `${rems * parseFloat(getComputedStyle(document.documentElement).fontSize)}px`;
  Object.defineProperty(pen, "font", {
    ...font,
    set(value) { font.set.call(this, String(value).replace(/([\d.]+)rem\b/, pixels)); },
  });
}
