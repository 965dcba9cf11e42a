import type { Easel } from './easel.js';
import type { Point } from './geometry.js';
import type { Pen } from './pen.js';

/** A second finger that lands within this many milliseconds of the first means a pinch, not a stroke. */
const pinchDelay = 300;

let spaceHeld = false;

function followSpace(event: Event): void {
  if (event.type === 'blur' || (event as KeyboardEvent).key === ' ') spaceHeld = event.type === 'keydown';
}

/** One pointer draws. Two fingers, the middle or right button, Space and the pan tool move the photo. */
export function listenToPointers(
  stage: HTMLElement,
  { tool, viewport }: Pick<Easel, 'tool' | 'viewport'>,
  pen: Omit<Pen, 'draft'>,
): void {
  const pressed = new Map<number, Point>();
  let drawing: PointerEvent | null = null;

  function locate({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = stage.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  function drag(id: number, from: Point, to: Point): void {
    const other = [...pressed].find(([otherId]) => otherId !== id)?.[1];
    viewport.pan((to[0] - from[0]) / pressed.size, (to[1] - from[1]) / pressed.size);
    if (!other) return;
    const reach = ([x, y]: Point): number => Math.max(1, Math.hypot(x - other[0], y - other[1]));
    viewport.zoom(reach(to) / reach(from), [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]);
  }

  function release(event: PointerEvent): void {
    pressed.delete(event.pointerId);
    if (drawing?.pointerId !== event.pointerId) return;
    drawing = null;
    pen.up();
  }

  stage.addEventListener('pointerdown', (event) => {
    // A hand that rests on the screen must not disturb a stylus.
    if (drawing && drawing.pointerType !== 'touch') return;
    if (drawing) {
      if (event.timeStamp - drawing.timeStamp < pinchDelay || event.pointerType !== 'touch') pen.abandon();
      pen.up();
      drawing = null;
    }
    if (event.pointerType !== 'touch') pressed.clear();
    stage.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, locate(event));
    if (pressed.size > 1 || event.button !== 0 || spaceHeld || tool.value === 'pan') return;
    drawing = event;
    pen.down(locate(event));
  });

  stage.addEventListener('pointermove', (event) => {
    const from = pressed.get(event.pointerId);
    const to = locate(event);
    if (from) pressed.set(event.pointerId, to);
    if (drawing && drawing.pointerId !== event.pointerId) return;
    if (from && !drawing) drag(event.pointerId, from, to);
    pen.move(to);
  });

  stage.addEventListener('pointerup', release);
  stage.addEventListener('pointercancel', release);
  stage.addEventListener('pointerleave', () => (pen.position.value = null));
  stage.addEventListener('contextmenu', (event) => {
    event.preventDefault();
  });

  stage.addEventListener(
    'wheel',
    (event) => {
      // Where the page itself scrolls, the plain wheel is left to it. A trackpad's pinch arrives with Ctrl.
      const pageScrolls = document.documentElement.scrollHeight > innerHeight;
      if (pageScrolls && !event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const step = Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 30);
      viewport.zoom(Math.exp(-step / 120), locate(event));
    },
    { passive: false },
  );

  stage.addEventListener('keydown', (event) => event.key === ' ' && event.preventDefault());
  // The same listeners are added only once, and hold on to no stage.
  for (const type of ['keydown', 'keyup', 'blur']) addEventListener(type, followSpace);
}
