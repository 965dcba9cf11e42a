import type { PointCloud } from 'histocut/worker';
import {
  BufferAttribute,
  BufferGeometry,
  LinearSRGBColorSpace,
  PerspectiveCamera,
  Points,
  PointsMaterial,
  Scene,
  Spherical,
  Vector3,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

import { directions } from '@element/keyboard-input';

const fieldOfView = 35;
const halfHeight = Math.tan((fieldOfView * Math.PI) / 360);

/** Where the bulk of a cloud lies, in three.js's axes: y up and z backwards. Stray points do not count. */
function bulk(positions: Float32Array): { centre: Vector3; size: Vector3 } {
  const count = positions.length / 3;
  const length = Math.min(count, 5003);
  const axes = [0, 1, 2].map((axis) =>
    Float32Array.from(
      { length },
      (_, i) => positions[3 * Math.floor((i * count) / length) + axis] ?? 0,
    ).sort(),
  );
  const at = (share: number): Vector3 =>
    new Vector3().fromArray(axes.map((values) => values[Math.floor(share * length)] ?? 1));
  const [low, high] = [at(0.03), at(0.97)];
  const middle = low.clone().lerp(high, 0.5);
  return { centre: new Vector3(middle.x, -middle.y, -at(0.5).z), size: high.sub(low) };
}

/** A point cloud to orbit. It is drawn only when something changes. */
export class CloudView {
  readonly #renderer: WebGLRenderer;
  readonly #camera = new PerspectiveCamera(fieldOfView);
  readonly #controls: OrbitControls;
  readonly #points = new Points(new BufferGeometry(), new PointsMaterial({ vertexColors: true }));
  readonly #scene = new Scene().add(this.#points.rotateX(Math.PI));
  #bulk = { centre: new Vector3(), size: new Vector3() };
  #frame = 0;

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.#renderer = new WebGLRenderer({ canvas, context, alpha: true });
    // The colours are sRGB bytes already, and must pass through unchanged.
    this.#renderer.outputColorSpace = LinearSRGBColorSpace;
    this.#points.frustumCulled = false;
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.addEventListener('change', () => this.#invalidate());
    canvas.addEventListener('webglcontextrestored', () => this.#invalidate());
    canvas.onkeydown = (event) => {
      const direction = directions[event.key];
      if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const angle = event.shiftKey ? 0.3 : 0.06;
      this.#orbit(-direction[0] * angle, -direction[1] * angle, 1);
    };
    this.#resize();
    new ResizeObserver(() => this.#resize()).observe(canvas);
  }

  /** The camera stays where the user put it, unless the cloud is somewhere else than the last one. */
  show({ positions, colors }: PointCloud): void {
    this.#points.geometry.dispose();
    this.#points.geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
    if (colors) this.#points.geometry.setAttribute('color', new BufferAttribute(colors, 3, true));
    const last = this.#bulk;
    const { centre, size } = (this.#bulk = bulk(positions));
    const spacing = Math.sqrt((size.x * size.y) / Math.max(1, positions.length / 3));
    this.#points.material.size = (1.7 * spacing) / halfHeight;
    if (centre.distanceTo(last.centre) > 0.1 * size.length()) this.fit();
    this.#invalidate();
  }

  /** Looks from a little to the side and above, since from the camera's own place a cloud looks flat. */
  fit(): void {
    const { centre, size } = this.#bulk;
    const distance = (0.68 * Math.max(size.y, size.x / this.#camera.aspect)) / halfHeight || 1;
    Object.assign(this.#camera, { near: distance / 200, far: distance * 200 }).updateProjectionMatrix();
    this.#controls.target.copy(centre);
    this.#camera.position.set(0, 0, distance).add(centre);
    this.#orbit(-0.35, -0.12, 1);
  }

  zoom(factor: number): void {
    this.#orbit(0, 0, factor);
  }

  #orbit(around: number, down: number, zoom: number): void {
    const { position } = this.#camera;
    const { radius, phi, theta } = new Spherical().setFromVector3(position.sub(this.#controls.target));
    position.setFromSpherical(new Spherical(radius / zoom, phi + down, theta + around).makeSafe());
    position.add(this.#controls.target);
    this.#controls.update();
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.#renderer.domElement;
    if (width === 0 || height === 0) return;
    this.#renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    this.#camera.aspect = width / height;
    this.#camera.updateProjectionMatrix();
    this.#invalidate();
  }

  #invalidate(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#renderer.render(this.#scene, this.#camera));
  }
}
