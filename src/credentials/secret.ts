import { inspect } from 'node:util';
import { z } from 'zod';

const MASK = '[secret]';

/** A credential that prints, logs and serialises as a mask. Call `reveal` only where it is stored or sent. */
export class Secret {
  readonly #value: string;

  constructor(value: string) {
    this.#value = value;
  }

  reveal(): string {
    return this.#value;
  }

  toString(): string {
    return MASK;
  }

  toJSON(): string {
    return MASK;
  }

  [inspect.custom](): string {
    return MASK;
  }
}

/** A pasted credential. It must fit in an HTTP header; the white space around it is not part of it. */
export const pastedSecret = z
  .string()
  .trim()
  .min(1, 'is empty. Give the value.')
  .regex(/^[ -~]*$/, 'must be one line of plain ASCII, because it is sent in an HTTP header. Paste it again.')
  .transform((value) => new Secret(value));
