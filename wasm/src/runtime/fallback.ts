// Threads never cost a result: whatever breaks in the build with shared memory, the plain build takes over.
import type { Outcome } from './protocol.js';

let hasGivenUp = false;

/** Some isolated pages, such as WebKitGTK's, have no `SharedArrayBuffer`. Node has no notion of isolation. */
export const canShareMemory = () =>
  typeof SharedArrayBuffer === 'function' && (globalThis.crossOriginIsolated ?? true);

export const wantsThreads = () => !hasGivenUp && canShareMemory();

/** @param attempt Runs the job on one of the builds. It throws if that cannot be loaded. */
export async function withFallback(
  hasThreads: boolean,
  attempt: (isShared: boolean) => Promise<Outcome>,
): Promise<Outcome> {
  if (!hasThreads || !wantsThreads()) return attempt(false);
  const first = await attempt(true).catch(() => undefined);
  if (first && !first.isBroken) return first;
  const second = await attempt(false);
  // If both fail, the threads were not to blame.
  hasGivenUp ||= !second.isBroken;
  return second;
}
