import { expect, test } from 'vitest';
import { overlap } from '../package/scenes.js';
import { aroundBoth, discs, onYellow, useDemo } from './demo.js';

const openDemo = useDemo();
const photo = discs();

test.each(['drop', 'paste'])('a photo opens by %s, and its name stays text', async (type) => {
  const demo = await openDemo();
  const name = '<b>été</b>.PNG';
  await demo.page.evaluate(
    ([type, name, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
      const init = { bubbles: true, dataTransfer: transfer, clipboardData: transfer };
      document.body.dispatchEvent(new (type === 'drop' ? DragEvent : ClipboardEvent)(type, init));
    },
    [type, name, photo.file.buffer.toString('base64')],
  );
  await demo.view.getByText(`${name} · 400 × 300`).waitFor();
  expect(await demo.button(name).getAttribute('aria-pressed')).toBe('true');
});

test('marks land on the right pixels after zooming and panning', async () => {
  const demo = await openDemo(photo, { deviceScaleFactor: 2 });
  const fitted = await demo.frame();
  const [anchor] = await demo.onScreen([100, 100]);
  await demo.page.mouse.move(anchor.x, anchor.y);
  await demo.page.mouse.wheel(0, 100);
  await demo.page.mouse.wheel(0, 100);
  await expect.poll(async () => (await demo.frame()).scale).toBeLessThan(0.7 * fitted.scale);
  const [stillAnchor] = await demo.onScreen([100, 100]);
  expect(Math.hypot(stillAnchor.x - anchor.x, stillAnchor.y - anchor.y)).toBeLessThan(2);

  const zoomed = await demo.frame();
  await demo.draw('Pan', [100, 100, 150, 130]);
  expect(Math.abs((await demo.frame()).x - zoomed.x - 50 * zoomed.scale)).toBeLessThan(2);
  expect(await demo.button('Undo').isDisabled()).toBe(true);

  await demo.draw('Box', [205, 235, -20, 65]);
  expect(overlap(await demo.mask(), photo.red)).toBeGreaterThan(0.98);
  await demo.page.keyboard.press('0');
  await demo.settle();
  expect(await demo.frame()).toEqual(fitted);
});

test('the keyboard alone draws a box and a stroke', async () => {
  const demo = await openDemo(photo);
  const { scale } = await demo.frame();
  const { keyboard } = demo.page;
  const move = async (direction, pixels) => {
    for (let i = 0; i < Math.round((pixels * scale) / 40); i++)
      await keyboard.press(`Shift+Arrow${direction}`);
  };
  await demo.stage.focus();
  await move('Up', 95);
  await move('Left', 175);
  await keyboard.press('Enter');
  await move('Down', 190);
  await move('Right', 190);
  await keyboard.press('Enter');
  await demo.settle();
  expect((await demo.overlayAt(300, 120))[3]).toBeGreaterThan(100);

  await keyboard.press('o');
  await move('Up', 95);
  await move('Right', 80);
  await keyboard.press('Enter');
  await keyboard.press('ArrowRight');
  await keyboard.press('Enter');
  await demo.settle();
  expect(overlap(await demo.mask(), photo.both)).toBeGreaterThan(0.98);
});

test('on a phone one finger draws, two zoom without drawing, and a stylus draws', async () => {
  const phone = {
    viewport: { width: 360, height: 740 },
    hasTouch: true,
    isMobile: true,
    colorScheme: 'dark',
  };
  const demo = await openDemo(photo, phone);
  await demo.page.evaluate(() => scrollTo(0, 0));
  expect(await demo.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const device = await demo.page.context().newCDPSession(demo.page);
  const touch = (type, ...points) =>
    device.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: points.map((point, id) => ({ ...point, id })),
    });

  const [from, to] = await demo.onScreen(aroundBoth);
  await touch('touchStart', from);
  await touch('touchMove', to);
  await touch('touchEnd');
  await demo.choose('Background');

  const { scale } = await demo.frame();
  const [a, b, nearA, nearB] = await demo.onScreen([20, 20, 380, 20, 80, 20, 320, 20]);
  await touch('touchStart', a, b);
  await touch('touchMove', nearA, nearB);
  await touch('touchEnd');
  await demo.settle();
  expect((await demo.frame()).scale / scale).toBeCloseTo(2 / 3, 1);

  const [start, end] = await demo.onScreen(onYellow);
  for (const [type, at] of Object.entries({ mousePressed: start, mouseMoved: end, mouseReleased: end })) {
    await device.send('Input.dispatchMouseEvent', {
      type,
      ...at,
      button: 'left',
      clickCount: 1,
      pointerType: 'pen',
    });
  }
  await demo.settle();
  expect(overlap(await demo.mask(), photo.red)).toBeGreaterThan(0.98);
});

test('every control of every view has a name', async () => {
  const demo = await openDemo();
  for (const title of await demo.page.getByRole('link').allTextContents()) {
    await demo.go(title);
    const controls = (await demo.view.ariaSnapshot()).match(
      /- (button|radio|radiogroup|slider|switch|textbox|application)\b.*/g,
    );
    expect(controls.length).toBeGreaterThan(10);
    expect(controls.filter((line) => !line.includes('"'))).toEqual([]);
  }
});
