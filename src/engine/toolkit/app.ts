import { TollgateError } from '../../base/errors.ts';
import type { AppReply, AppRequest } from '../../credentials/app-messages.ts';

// A toolkit may not import credentials/, so it gets these types from here.
export type { AppReply, AppRequest };

/** Sends one request as the connected account, whose credential a tool never sees. Throws an AppRefusal. */
export interface App {
  (request: AppRequest): Promise<AppReply>;
  /** A key for what a tool may remember between calls. Undefined without an account. */
  readonly accountId: string | undefined;
  /** Reads JSON that a reply holds as text, within the limits for a reply. Undefined if it is not JSON. */
  jsonIn(text: string): Promise<unknown>;
}

export function isGet({ method }: Pick<AppRequest, 'method'>): boolean {
  return method === 'GET' || method === 'HEAD';
}

/** The path that a request names, without its query. */
export function pathOf(request: AppRequest): string {
  const address = 'path' in request ? request.path : 'ownUrl' in request ? request.ownUrl : request.publicUrl;
  return address.replace(/^https?:\/\/[^/]*|[?#].*/gi, '');
}

/** The app answered, with an error. */
export class AppRefusal extends TollgateError {
  readonly reply: AppReply;
  /** How long to wait, if it is a rate limit. */
  readonly waitMs: number | undefined;

  constructor(message: string, reply: AppReply, waitMs?: number) {
    super('app_error', message);
    this.reply = reply;
    this.waitMs = waitMs;
  }
}

/** A request was held back, because it would have gone over the app's quota. */
export class QuotaSpent extends TollgateError {
  readonly waitMs: number;

  constructor(message: string, waitMs: number) {
    super('app_error', message);
    this.waitMs = waitMs;
  }
}

/** An MCP server was sent a call, and did not say how it ended. */
export class OutcomeUnknown extends TollgateError {}

/** How long to wait, if the error is an app's rate limit. */
export function waitAfter(error: unknown): number | undefined {
  return error instanceof AppRefusal || error instanceof QuotaSpent ? error.waitMs : undefined;
}

/** Whether the app wants a credential, or another one. */
export function wantsCredential({ status }: AppReply): boolean {
  return status === 401 || status === 403;
}

/** The failure of any POST warns that something may have changed. This is for one that changes nothing. */
export function withoutWarningOfChange({ code, message }: TollgateError): TollgateError {
  return new TollgateError(code, message.replace(/ The change may .*/, ''));
}
