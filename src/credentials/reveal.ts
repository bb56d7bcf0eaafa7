// The only way to read a secret. .dependency-cruiser.js lists who may import this file.

let read: (secret: Hidden) => string;

/** The part of a `Secret` that holds its value. */
export class Hidden {
  readonly #value: string;

  constructor(value: string) {
    this.#value = value;
  }

  static {
    read = (secret) => secret.#value;
  }
}

export function reveal(secret: Hidden): string {
  return read(secret);
}

/** Like `JSON.stringify`, but with the value of each secret in place of its mask. */
export function revealInJson(value: unknown): string {
  return JSON.stringify(value, function (key, masked) {
    return this[key] instanceof Hidden ? reveal(this[key]) : masked;
  });
}
