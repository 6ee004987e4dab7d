/**
 * Follows the pointer from a press to its release. It is a click unless it moves a few pixels; Escape calls it off.
 * @param {PointerEvent} press
 * @param {object} handlers
 * @param {(event: PointerEvent) => void} handlers.move
 * @param {() => void} [handlers.click]
 * @param {(dropped: boolean) => void} [handlers.end]
 */
export function track(press, { move, click, end }) {
  const tracking = new AbortController();
  const options = { signal: tracking.signal, capture: true };
  let dragging = false;
  /** @param {boolean} released */
  const finish = (released) => {
    tracking.abort();
    if (dragging) end?.(released);
    else if (released) click?.();
  };
  addEventListener(
    'pointermove',
    (event) => {
      dragging ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 4;
      if (dragging) move(event);
    },
    options,
  );
  addEventListener('pointerup', () => finish(true), options);
  addEventListener('pointercancel', () => finish(false), options);
  // A menu, such as that of a Ctrl-click on macOS, swallows the release.
  addEventListener('contextmenu', () => finish(false), options);
  addEventListener('keydown', (event) => event.key === 'Escape' && finish(false), options);
}
