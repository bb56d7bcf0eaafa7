import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { html } from 'hono/html';
import { codeOf, TollgateError } from '../base/errors.ts';
import type { Parts } from '../base/parts.ts';
import { pageRoute, redirect, type View } from '../tenancy/browser/page.ts';
import { signedInAs } from '../tenancy/browser/sign-in.ts';
import { publicRoute } from '../tenancy/route.ts';

type DashboardParts = Parts<'db' | 'clock' | 'limits' | 'log' | 'publicUrl'>;

const BUILT = join(import.meta.dirname, '../../web/dist');

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'connect'].map((kind) => `${kind}-src 'self'`),
  // A picture in a tool's result is drawn from its own bytes, which sends nothing anywhere.
  "img-src 'self' data:",
  ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
  // With no policy to make trusted values, no script can turn text into markup.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const NOT_BUILT: View = {
  title: 'The dashboard is not built',
  content: html`<h1>The dashboard is not built</h1>
    <p>You are signed in, and the API works. To build the dashboard, run <code>node scripts/setup.js</code> in Tollgate's checkout, and load this page again.</p>`,
  status: 503,
};

/**
 * The files that Vite built from web/. Its pages are addresses after the "#", and all its links are relative, so it
 * hides no route of the API and works under any path of a reverse proxy.
 */
export function dashboardRoutes(parts: DashboardParts, folder = BUILT) {
  const read = (path: string): Promise<Buffer<ArrayBuffer> | undefined> =>
    readFile(join(folder, path)).catch((error) => {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw error;
    });

  return [
    pageRoute(parts, {
      method: 'GET',
      path: '/',
      name: 'showDashboard',
      summary: 'The dashboard, or the way to the sign-in page',
      async handle({ browser }) {
        if (!(await signedInAs(parts, browser))) return redirect(`${parts.publicUrl}/sign-in`);
        const page = await read('index.html');
        const headers = { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': POLICY };
        return page ? new Response(page, { headers }) : NOT_BUILT;
      },
    }),
    publicRoute({
      method: 'GET',
      path: '/assets/{file}',
      name: 'getDashboardFile',
      summary: "One of the dashboard's scripts, styles and icons",
      reply: { mediaType: '*/*', description: 'The file. Its name changes whenever it does' },
      async handle({ params: { file } }) {
        const mediaType = /^[\w-]{1,100}\.\w+$/.test(file) && MEDIA_TYPES[extname(file)];
        const bytes = mediaType && (await read(`assets/${file}`));
        if (!bytes) throw new TollgateError('not_found', 'The dashboard has no such file. Load it again.');
        const headers = {
          'content-type': mediaType,
          'cache-control': 'public, max-age=31536000, immutable',
          'x-content-type-options': 'nosniff',
        };
        return new Response(bytes, { headers });
      },
    }),
  ];
}
