import { html } from 'hono/html';
import { parse, serialize } from 'hono/utils/cookie';
import type { HtmlEscapedString } from 'hono/utils/html';
import { DAY, SECOND } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { digest, randomHex } from '../../base/ids.ts';

const ID_COOKIE = 'tollgate_browser';
const ID_LIFETIME_MS = 365 * DAY;
const CSRF_FIELD = 'csrf';
const DASHBOARD_HEADER = 'x-tollgate-dashboard';
const SHOWN_KEY_HEADER = 'x-tollgate-key-id';

/** The browser behind one request: its cookies, and the proof that a form came from our own page. */
export class Browser {
  /** Random, and secret to this browser. */
  readonly id: string;
  /** The Set-Cookie headers for the reply. */
  readonly newCookies: string[] = [];
  readonly #headers: Headers;
  readonly #publicUrl: string;
  readonly #isSecure: boolean;

  constructor(headers: Headers, publicUrl: string) {
    this.#headers = headers;
    this.#publicUrl = publicUrl;
    this.#isSecure = publicUrl.startsWith('https:');
    const known = this.cookie(ID_COOKIE);
    this.id = known ?? randomHex(48);
    if (!known) this.setCookie(ID_COOKIE, this.id, ID_LIFETIME_MS);
  }

  cookie(name: string): string | undefined {
    return parse(this.#headers.get('cookie') ?? '')[this.#named(name)] || undefined;
  }

  /** Lax, since a provider sends the browser back from its own site. */
  setCookie(name: string, value: string, lifetimeMs: number): void {
    const options = { httpOnly: true, secure: this.#isSecure, path: '/', maxAge: lifetimeMs / SECOND };
    this.newCookies.push(serialize(this.#named(name), value, { ...options, sameSite: 'Lax' }));
  }

  /** Goes in every form. */
  get csrfField(): HtmlEscapedString | Promise<HtmlEscapedString> {
    return html`<input type="hidden" name="${CSRF_FIELD}" value="${this.#csrfToken}">`;
  }

  /**
   * Whether a script of our own page sent the request. No other page can add the header, since this server grants no
   * preflight with cookies. A browser sends Sec-Fetch-Site only over HTTPS and on loopback, so elsewhere Origin is checked.
   */
  get isDashboard(): boolean {
    if (!this.#headers.has(DASHBOARD_HEADER)) return false;
    const [site, origin] = [this.#headers.get('sec-fetch-site'), this.#headers.get('origin')];
    return site ? site === 'same-origin' : origin === null || origin === new URL(this.#publicUrl).origin;
  }

  /** The key that the dashboard's tab shows. Null while the tab is still finding that out. */
  get shownKeyId(): string | null {
    return this.#headers.get(SHOWN_KEY_HEADER);
  }

  /** Cookies do not tell ports apart, so Sec-Fetch-Site is checked as well as the CSRF token. */
  requireOwnForm(form: URLSearchParams): void {
    if (this.isDashboard) return;
    const site = this.#headers.get('sec-fetch-site') ?? 'same-origin';
    if (site === 'same-origin' && digest(form.get(CSRF_FIELD) ?? '') === digest(this.#csrfToken)) return;
    throw new TollgateError(
      'permission_denied',
      'This form did not come from this page, or the browser refused its cookie. Load the page again, with cookies on.',
    );
  }

  get #csrfToken(): string {
    return digest(`csrf ${this.id}`);
  }

  /** The prefix keeps a sibling subdomain from planting the cookie. */
  #named(name: string): string {
    return this.#isSecure ? `__Host-${name}` : name;
  }
}
