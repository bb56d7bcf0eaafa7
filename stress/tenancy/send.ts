import { filledIn } from './requests.ts';

const GENERATED = /\b[a-z]+_[0-9a-z]{20,}|[0-9a-f-]{32,}|\d{4}-\d\d-\d\dT[\d:.]+Z|"position":"\d+"/g;

/**
 * Sends `request` with `values` in its slots. In the result, `echoless` is the reply without what was sent, and
 * `gist` is also without ids and times, so that two replies can be compared.
 */
export async function send(workspace, key, request, given) {
  const values = { $app: workspace.app.url, $name: workspace.newName(), ...given };
  const { path, body } = filledIn(request, values);
  const headers = {
    ...(request.kinds.length === 0 && (await workspace.browser())),
    ...request.headers?.(workspace),
  };
  const reply = await workspace.api.as(key).open(request.method, path, body, { headers });
  let text = '';
  for await (const chunk of reply.body) {
    text += chunk;
    if (/\/(stream|connections)$/.test(request.path)) break;
  }
  if (request.next) return send(workspace, key, { ...request, next: undefined, ...request.next }, values);

  const echoless = Object.values(values).reduce(
    (rest, value) => rest.replace(new RegExp(RegExp.escape(value), 'gi'), ''),
    text,
  );
  const status = reply.statusCode;
  const sent = `${request.method} ${path} ${JSON.stringify(body) ?? ''}`.slice(0, 200);
  return {
    ...{ status, text, echoless },
    gist: `${status} ${echoless.replace(GENERATED, '')}`,
    summary: `${sent}: ${status} ${text.slice(0, 300).replace(/\s+/g, ' ')}`,
  };
}
