const MAX_NOTES = 100;

/** What the compiler guessed or left out. A note that holds for many operations is given once. */
export class Notes {
  readonly #operationsByNote = new Map<string, string[]>();

  add(note: string, operation?: string): void {
    const operations = this.#operationsByNote.get(note) ?? [];
    if (operation) operations.push(operation.slice(0, 200));
    this.#operationsByNote.set(note, operations);
  }

  list(): string[] {
    const all = Array.from(this.#operationsByNote, ([note, operations]) =>
      operations.length > 0 ? `${someOf(operations)}: ${note}` : note,
    );
    if (all.length <= MAX_NOTES) return all;
    return [...all.slice(0, MAX_NOTES), `${all.length - MAX_NOTES} more notes are not shown.`];
  }
}

/** Such as "a, b, c and 7 more". */
export function someOf(names: string[], most = 3): string {
  const named = names.slice(0, most).map((name) => name.slice(0, 200));
  return named.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** A name from the description, for a note. */
export function quoted(name: string): string {
  return JSON.stringify(name.slice(0, 200));
}
