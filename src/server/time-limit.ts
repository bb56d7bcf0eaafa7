/** Gives up on `ask` after `ms`. Callers share a pending call, so none pile up on a hung database. */
export function withTimeLimit<Answer>(ms: number, ask: () => Promise<Answer>): () => Promise<Answer> {
  let open: Promise<Answer> | undefined;
  return () => {
    open ??= ask().finally(() => {
      open = undefined;
    });
    const late = Promise.withResolvers<never>();
    const timer = setTimeout(() => late.reject(new Error(`No answer in ${ms} ms`)), ms);
    return Promise.race([open, late.promise]).finally(() => clearTimeout(timer));
  };
}
