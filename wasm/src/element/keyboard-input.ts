import type { Easel } from './easel.js';
import { clamp, type Point } from './geometry.js';
import type { Pen } from './pen.js';

export const directions: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export const keyboardHelp =
  'Arrow keys move, faster with Shift. Enter starts and ends a mark. Escape drops it.';

/** Drawing without a pointer. At the stage's edge, and with the pan tool, the arrows move the photo. */
export function listenToKeyboard(stage: HTMLElement, { tool, viewport }: Easel, pen: Pen): void {
  const position = (): Point => pen.position.value ?? viewport.centre;

  function takeOver(): void {
    stage.classList.add('keyboard');
    pen.position.value = position();
  }

  function step(dx: number, dy: number): void {
    const { width, height } = viewport.stageSize.value;
    const [x, y] = position();
    const to: Point = tool.value === 'pan' ? [x, y] : [clamp(x + dx, 0, width), clamp(y + dy, 0, height)];
    const [restX, restY] = [x + dx - to[0], y + dy - to[1]];
    if (restX || restY) viewport.pan(-restX, -restY);
    pen.move(to);
  }

  stage.addEventListener('keydown', (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = directions[event.key];
    const distance = event.shiftKey ? 40 : 5;
    if (direction) step(direction[0] * distance, direction[1] * distance);
    else if (event.key === 'Escape' && pen.draft.value) pen.abandon();
    else if (event.key !== 'Enter' || event.repeat) return;
    else if (pen.draft.value) pen.up();
    else pen.down(position());
    event.preventDefault();
    takeOver();
  });
  stage.addEventListener('focus', () => {
    if (stage.matches(':focus-visible')) takeOver();
  });
  stage.addEventListener('pointerdown', () => stage.classList.remove('keyboard'));
  stage.addEventListener('blur', () => {
    stage.classList.remove('keyboard');
    pen.up();
    pen.position.value = null;
  });
}
