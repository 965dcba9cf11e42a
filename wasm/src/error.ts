export type ErrorCode = 'invalid-input' | 'too-large' | 'unsupported';

/** Every failure that a caller can cause. The message names the argument, its value and the rule. */
export class HistocutError extends Error {
  override readonly name = 'HistocutError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}
