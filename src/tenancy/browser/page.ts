import { hash } from 'node:crypto';
import { html, raw } from 'hono/html';
import { wholeBody } from '../../base/limits.ts';
import { explain } from '../../base/log.ts';
import type { Parts } from '../../base/parts.ts';
import type { PathParams, Route } from '../route.ts';
import { Browser } from './browser.ts';
import { STYLE } from './style.ts';

/** What `html` gives. It escapes every value put into it. */
export type Markup = ReturnType<typeof html>;

export interface View {
  title: string;
  content: Markup;
  status?: number;
}

interface PageDeclaration<Method, Path extends string> extends Pick<Route, 'name' | 'summary'> {
  method: Method;
  path: Path;
  /** `form` is empty for a GET, and has passed the CSRF check for a POST. */
  handle(visit: {
    params: PathParams<Path>;
    query: URLSearchParams;
    form: URLSearchParams;
    browser: Browser;
  }): Promise<View | Response>;
}

/** The dashboard's pages are addresses after the "#", which no server is told. This carries one through a sign-in. */
export const KEEP_PAGE_SCRIPT =
  'for (const field of document.getElementsByName("next")) field.value += location.hash';

const hashOf = (source: string): string => `'sha256-${hash('sha256', source, 'base64')}'`;

const HEADERS = {
  'content-security-policy': `default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(KEEP_PAGE_SCRIPT)}; base-uri 'none'; frame-ancestors 'none'`,
  // A page's address may itself be a credential, as a sign-in link's is.
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
};

/** A route for people in a browser. It needs no API key, and its errors are pages too. */
export function pageRoute<Method extends 'GET' | 'POST', Path extends string>(
  parts: Parts<'limits' | 'log' | 'publicUrl'>,
  { handle, ...facts }: PageDeclaration<Method, Path>,
): Route<`${Method} ${Path}`, undefined, undefined, never> {
  const isForm = facts.method === 'POST';

  async function visit(request: Request, params: unknown, browser: Browser): Promise<View | Response> {
    try {
      const body = isForm ? await wholeBody(request, 'The form', parts.limits, 'toml_bytes') : '';
      const form = new URLSearchParams(body.toString());
      if (isForm) browser.requireOwnForm(form);
      return await handle({
        params: params as PathParams<Path>,
        query: new URL(request.url).searchParams,
        form,
        browser,
      });
    } catch (error) {
      const { message, status } = explain(error, parts.log);
      return {
        title: 'That did not work',
        content: html`<h1>That did not work</h1>${alert(message)}`,
        status,
      };
    }
  }

  return {
    ...facts,
    keys: 'none needed',
    body: isForm
      ? { mediaType: 'application/x-www-form-urlencoded', description: "The page's form" }
      : undefined,
    reply: { mediaType: 'text/html', description: 'A page, or a redirect to one' },
    async handle({ request, params }) {
      const browser = new Browser(request.headers, parts.publicUrl);
      const result = await visit(request, params, browser);
      const response = result instanceof Response ? result : await render(result);
      for (const [name, value] of Object.entries(HEADERS)) {
        if (!response.headers.has(name)) response.headers.set(name, value);
      }
      for (const cookie of browser.newCookies) response.headers.append('set-cookie', cookie);
      return response;
    },
  };
}

export function redirect(location: string): Response {
  return new Response(null, { status: 303, headers: { location } });
}

/** Goes on to a path of this server, or to the dashboard if `path` is anything else. */
export function goTo({ publicUrl }: Parts<'publicUrl'>, path: string): Response {
  const home = new URL(`${publicUrl}/`).href;
  const target = /^\/(?![/\\])/.test(path) ? URL.parse(publicUrl + path)?.href : undefined;
  return redirect(target?.startsWith(home) ? target : home);
}

export function alert(message: string | undefined): Markup {
  return html`${message && html`<p class="alert" role="alert">${message}</p>`}`;
}

async function render({ title, content, status }: View): Promise<Response> {
  const page = await html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Tollgate</title>
<style>${raw(STYLE)}</style>
<main><p class="brand">Tollgate</p>${content}</main>
</html>`;
  return new Response(String(page), { status, headers: { 'content-type': 'text/html; charset=utf-8' } });
}
