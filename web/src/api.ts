import { jsonIn } from '../../src/base/json.ts';
import { ApiError, errorIn } from '../../src/client/api-error.ts';
import { type Outgoing, Transport } from '../../src/client/transport.ts';
import { endTab, keyOfTab } from './tab.ts';

/** Where the server is, with the path that a reverse proxy may have given it. */
export const SERVER_URL = new URL('.', location.href).href.slice(0, -1);

/** Signs in with the browser's cookie, as the key that this tab belongs to. */
export const api = new Transport(deliver);

async function deliver({ path, headers, ...request }: Outgoing<Blob | FormData>): Promise<Response> {
  const keyId = keyOfTab();
  const response = await fetch(SERVER_URL + path, {
    ...request,
    // Nothing of one person's may be left in the browser for the next.
    cache: 'no-store',
    headers: {
      ...headers,
      // The server takes the sign-in cookie only beside this header.
      'x-tollgate-dashboard': '1',
      ...(keyId && { 'x-tollgate-key-id': keyId }),
    },
  }).catch((error) => {
    if (request.signal?.aborted) throw error;
    throw new ApiError(
      'server_unreachable',
      `The server at ${SERVER_URL} does not answer. Check that "tollgate serve" is running.`,
    );
  });
  if (response.ok) return response;
  if (response.status === 401) endTab('signed out');
  const text = await response.text().catch(() => '');
  const unexplained = `The answer was ${response.status}, and not from Tollgate. Check the server and any proxy in front of it.`;
  const error = errorIn(text, response.status, unexplained);
  // Composio's routes give the code as `slug`.
  if ((Object(jsonIn(text)).error?.slug ?? error.code) === 'sign_in_replaced')
    endTab({ replaced: error.message });
  throw error;
}

/** A template for a link, in which each value stays one part. */
export function url(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}
