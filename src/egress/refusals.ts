import { type ServerResponse, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { TollgateError } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import { inAwsForm } from './aws/refusal.ts';
import type { AttemptResult, Gate } from './gate.ts';
import { RefusalInProtocol } from './refusal-in-protocol.ts';

/** Tells the gate that the proxy itself is about to answer with an error. */
export async function report(
  gate: Gate,
  attempt: Omit<AttemptResult, 'status'>,
  error: TollgateError,
  log: Log,
): Promise<void> {
  // Secrets can have been sent only if the host failed to answer. Every other error comes before sending.
  const secrets = error.code === 'upstream_unreachable' ? attempt.secrets : [];
  gate.record({ ...attempt, secrets, status: error.status, error });
  if (error.status !== 403) return;
  await gate.refused?.(attempt, error).catch((err) => log.error({ err }, 'could not record a refusal'));
}

export function answerWith(response: ServerResponse, error: TollgateError): void {
  const forAws = inAwsForm(response.req, error);
  if (forAws) {
    return void response
      .writeHead(error.status, { ...headersOf(error), 'content-type': forAws.type })
      .end(forAws.body);
  }
  if (error instanceof RefusalInProtocol) {
    return void response.writeHead(200, { 'content-type': error.answer.type }).end(error.answer.body);
  }
  // git shows only plain text to its user.
  const client = response.req.headers['user-agent'] ?? '';
  const isGit = client.startsWith('git/');
  response
    .writeHead(error.status, {
      ...headersOf(error),
      ...(isGit && { 'content-type': 'text/plain; charset=utf-8' }),
    })
    .end(isGit ? `${error.message}\n` : JSON.stringify(bodyFor(client, error)));
}

/** Git LFS and gh show only a "message", and npm only an "error" that is text. */
function bodyFor(client: string, error: TollgateError): object {
  if (/^(git-lfs\/|GitHub CLI)/.test(client)) return { message: error.message };
  return client.startsWith('npm/') ? { error: error.message } : error.toBody();
}

/** Answers on a connection that the HTTP parser does not own. */
export function answerAndClose(socket: Socket, error: TollgateError): void {
  const head = [
    `HTTP/1.1 ${error.status} ${STATUS_CODES[error.status]}`,
    ...Object.entries({ ...headersOf(error), connection: 'close' }).map((header) => header.join(': ')),
  ];
  socket
    .resume()
    .end(`${head.join('\r\n')}\r\n\r\n${JSON.stringify(error.toBody())}`, () => socket.destroy());
}

function headersOf(error: TollgateError): Record<string, string> {
  const refusal = error.status === 403 && { 'x-tollgate-refusal': error.code };
  return { 'content-type': 'application/json', ...refusal, ...error.headers };
}
