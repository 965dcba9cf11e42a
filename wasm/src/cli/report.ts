import type { Job } from './command.js';
import type { Outcome } from './jobs.js';

const { stdout, stderr } = process;

/** A file's name may hold control characters, which a terminal would obey. */
export const printable = (text: string) => text.replace(/\p{Cc}/gu, '\uFFFD');

/** Results on standard output; errors, and on a terminal a progress bar, on standard error. */
export class Report {
  failures = 0;
  #done = 0;
  #bar = '';
  readonly #doubtful: { input: string; confidence: number }[] = [];
  readonly #total: number;
  readonly #style: { json: boolean; quiet: boolean };

  constructor(total: number, style: { json: boolean; quiet: boolean }) {
    this.#total = total;
    this.#style = style;
    this.progress(0);
  }

  /** @param fraction Of the current job. */
  progress(fraction: number): void {
    if (!stderr.isTTY || this.#style.quiet || this.#done === this.#total) return;
    const done = (this.#done + fraction) / this.#total;
    const count = this.#total > 1 ? `  ${this.#done}/${this.#total}` : '';
    this.#draw(`${'█'.repeat(Math.round(24 * done)).padEnd(24, '░')} ${Math.floor(100 * done)}%${count}`);
  }

  finish({ files: { input, ...companions }, outputs }: Job, outcome: Outcome): void {
    this.#draw('');
    if ('error' in outcome) {
      this.fail(input, outcome.error.message);
      if (this.#style.json) stdout.write(`${JSON.stringify({ input, ...outcome })}\n`);
    } else if (this.#style.json) {
      stdout.write(`${JSON.stringify({ input, companions, outputs, ...outcome.summary })}\n`);
    } else if (outputs.length > 0) {
      this.note([input, ...Object.values(companions)].filter(Boolean).join(' + '), outputs);
    }
    for (const note of ('notes' in outcome && outcome.notes) || []) this.remark(input, note);
    for (const fault of ('faults' in outcome && outcome.faults) || []) this.fail(input, fault);
    if ('summary' in outcome && outcome.summary.doubtful) {
      this.#doubtful.push({ input, confidence: Number(outcome.summary.confidence ?? 0) });
    }
    this.#done++;
    this.progress(0);
  }

  /** Lists the results that deserve a look, the least certain first. */
  listDoubtful(): void {
    if (this.#style.quiet || this.#style.json || this.#doubtful.length === 0) return;
    this.#doubtful.sort((a, b) => a.confidence - b.confidence || a.input.localeCompare(b.input));
    stdout.write('\nDoubtful, by confidence. Check these, and give a box or marks where one is wrong:\n');
    for (const { input, confidence } of this.#doubtful)
      stdout.write(`  ${confidence.toFixed(2)}  ${printable(input)}\n`);
  }

  note(input: string, outputs: string[]): void {
    if (!this.#style.quiet && !this.#style.json)
      stdout.write(`${printable(`${input} → ${outputs.join(', ')}`)}\n`);
  }

  /** Something that the user should know, and that is no failure. */
  remark(input: string, message: string): void {
    this.#draw('');
    if (!this.#style.quiet) stderr.write(`histocut: note: ${printable(`${input}: ${message}`)}\n`);
  }

  fail(input: string, message: string): void {
    this.failures++;
    this.#draw('');
    stderr.write(`histocut: ${printable(message.startsWith(input) ? message : `${input}: ${message}`)}\n`);
  }

  #draw(bar: string): void {
    if (bar !== this.#bar) stderr.write(`\r\x1b[K${bar}`);
    this.#bar = bar;
  }
}
