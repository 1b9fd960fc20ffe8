/**
 * Scrolls the part of the page that holds its content, and says what is then on screen, in CSS pixels.
 * Chrome copies the function's source into the page, so it can use nothing from outside itself.
 *
 * @param {number | null} top Null to stay.
 */
export function scrollContent(top) {
  const root = document.scrollingElement ?? document.documentElement;
  /** @param {Element} element */
  const hidden = (element) => (element.scrollHeight - element.clientHeight) * element.clientWidth;
  const panes = [...document.querySelectorAll("body, body *")].filter(
    (element) =>
      element.clientWidth > innerWidth / 3 &&
      element.clientHeight > innerHeight / 2 &&
      /auto|scroll/.test(getComputedStyle(element).overflowY),
  );
  const pane = panes.reduce((most, element) => (hidden(element) > hidden(most) ? element : most), root);
  if (top !== null) pane.scrollTo({ top, behavior: "instant" });
  const box = pane === root ? { left: 0, top: 0 } : pane.getBoundingClientRect();
  const [x, y] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  return {
    top: pane.scrollTop,
    atEnd: pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 1,
    length: pane.scrollHeight,
    windowWidth: innerWidth,
    area: {
      x,
      y,
      width: Math.min(pane.clientWidth, innerWidth - x),
      height: Math.min(pane.clientHeight, innerHeight - y),
    },
  };
}
