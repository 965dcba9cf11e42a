/** opencv.js's grabCut, with its models kept so that it can go on after more marks. */
export class OpenCvGrabCut {
  #cv;
  #mats;

  /** Five iterations from a box, or from marks with every unmarked pixel probably background. */
  constructor(cv, image, { box, marks }) {
    this.#cv = cv;
    const [rgba, rgb] = [cv.matFromImageData(image), new cv.Mat()];
    cv.cvtColor(rgba, rgb, cv.COLOR_RGBA2RGB);
    rgba.delete();
    const states = new cv.Mat(image.height, image.width, cv.CV_8UC1, new cv.Scalar(cv.GC_PR_BGD));
    this.#mats = [rgb, states, new cv.Mat(), new cv.Mat()];
    cv.setRNGSeed?.(1);
    if (marks) this.mark(marks);
    this.#run(5, box ? cv.GC_INIT_WITH_RECT : cv.GC_INIT_WITH_MASK, box);
  }

  mark(marks) {
    const [{ GC_BGD, GC_FGD }, states] = [this.#cv, this.#mats[1].data];
    for (let i = 0; i < marks.length; i++) if (marks[i]) states[i] = marks[i] === 1 ? GC_BGD : GC_FGD;
  }

  iterate() {
    this.#run(1, this.#cv.GC_EVAL);
  }

  get mask() {
    return this.#mats[1].data.map((state) => (state & 1) * 255);
  }

  delete() {
    for (const mat of this.#mats) mat.delete();
  }

  #run(iterations, mode, box = { x: 0, y: 0, width: 1, height: 1 }) {
    const [rgb, states, background, object] = this.#mats;
    this.#cv.grabCut(rgb, states, box, background, object, iterations, mode);
  }
}
