/** Callers share one attempt, and its result. A failure is not remembered, so a fix needs no restart. */
export class CachedAttempt<Result> {
  readonly #attempt: () => Promise<Result>;
  #outcome: Promise<Result> | undefined;

  constructor(attempt: () => Promise<Result>) {
    this.#attempt = attempt;
  }

  get(): Promise<Result> {
    this.#outcome ??= this.#attempt().catch((error) => {
      this.forget();
      throw error;
    });
    return this.#outcome;
  }

  forget(): void {
    this.#outcome = undefined;
  }
}
