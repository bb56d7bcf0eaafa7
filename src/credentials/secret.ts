import { createHmac } from 'node:crypto';
import { inspect } from 'node:util';
import { z } from 'zod';
import { digest } from '../base/ids.ts';
import { isJsonObject } from '../base/json.ts';
import { validate } from '../base/validation.ts';
import { Hidden, reveal } from './reveal.ts';

export const MASK = '[secret]';
const FITS_IN_HEADER = /^[ -~]*$/;

/** A token, a key or a password. Any code may hold one: it prints, logs and serialises as a mask. */
export class Secret extends Hidden {
  get length(): number {
    return reveal(this).length;
  }

  get fitsInHeader(): boolean {
    return FITS_IN_HEADER.test(reveal(this));
  }

  /**
   * Whether the value is like "true", "1234", "production" or "xxxxxxxx". Such a value turns up in ordinary text, so
   * scrubbing it would wreck that text, and the gaps would give the value away.
   */
  get isCommon(): boolean {
    const value = reveal(this);
    if (value.length < 8 || /^(.{1,2})\1+.?$/.test(value)) return true;
    return value.length < 16 && /^([A-Z]?[a-z]+|[A-Z]+|\d+)$/.test(value);
  }

  isIn(text: string): boolean {
    return text.includes(reveal(this));
  }

  /** For storing or comparing a long, random key. */
  digest(): string {
    return digest(reveal(this));
  }

  /** The HMAC-SHA256 of the parts, one after another. */
  sign(...parts: (string | Buffer)[]): Buffer {
    return parts.reduce((hmac, part) => hmac.update(part), createHmac('sha256', reveal(this))).digest();
  }

  override toString(): string {
    return MASK;
  }

  toJSON(): string {
    return MASK;
  }

  [inspect.custom](): string {
    return MASK;
  }
}

/** What an account holds, under Composio's names, such as `token` and `api_key`. */
export type SecretFields = Record<string, Secret>;

export function hide(value: string): Secret {
  return new Secret(value);
}

/** A copy of a JSON value, with each of its texts changed. The names of its fields stay. */
export function mapTexts(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, mapTexts(part, change)]));
}

/** Makes a secret of every text that a person sent to connect an account, since any may be a credential. */
export function hideTexts(fields: Record<string, unknown>): Record<string, unknown> {
  return mapTexts(fields, hide) as Record<string, unknown>;
}

/** A pasted credential. It must fit in an HTTP header; the white space around it is not part of it. */
export const pastedSecret = z
  .string()
  .trim()
  .min(1, 'is empty. Give the value.')
  .regex(
    FITS_IN_HEADER,
    'must be one line of plain ASCII, because it is sent in an HTTP header. Paste it again.',
  )
  .transform(hide);

/** Validates a request's `token` by the rules of `pastedSecret`. */
export function asPastedToken(token: Secret): Secret {
  return validate(z.object({ token: pastedSecret }), { token: reveal(token) }).token;
}
