import { TollgateError } from '../../base/errors.ts';
import { digest } from '../../base/ids.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import type { Browser } from './browser.ts';

type TicketParts = Parts<'clock' | 'transitCipher'>;

/**
 * Values that one browser carries from page to page, sealed. Any replica opens them, each tab has its own, and a stranger
 * who starts a sign-in makes the server store nothing.
 */
export function tickets<Value>(purpose: string, lifetimeMs: number) {
  const placeFor = (browser: Browser) => `sign_ins/${purpose}/${digest(browser.id)}` as const;
  return {
    seal({ clock, transitCipher }: TicketParts, browser: Browser, value: Value): string {
      return transitCipher.seal(JSON.stringify([clock.now() + lifetimeMs, value]), placeFor(browser));
    },
    open({ clock, transitCipher }: TicketParts, browser: Browser, ticket: string | null): Value {
      try {
        const [expiresAt, value] = readJson(transitCipher.open(ticket ?? '', placeFor(browser)));
        if (expiresAt > clock.now()) return value;
      } catch {
        // A ticket of another browser is refused like one that has expired.
      }
      throw new TollgateError(
        'permission_denied',
        'This sign-in has expired, or was started in another browser or at another address. Sign in again, with cookies on.',
      );
    },
  };
}
