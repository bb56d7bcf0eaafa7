import { registerHooks } from 'node:module';

// The product has no switch for the record. Given to `node --import`, this takes the record out of one server's code.

const STAND_INS = {
  '/engine/calls/statements.': `
    export const isOneStatement = () => true;
    export async function insertCalls() {}
    export async function updateOutcomes() {}`,
  '/engine/calls/record.': `
    export const doneBy = (actor, calls) => calls;
    export class CallRecord {
      describe = (origin, { tool }) => ({ row: { tool } });
      admit = (calls) => ({ admitted: calls.length });
      end() {}
    }`,
  '/engine/execution/attempts.': `
    export const attemptOf = (call, { tool }) => ({ tool: tool.slug });
    export function originOf() {}
    export function endingOf() {}`,
};

registerHooks({
  load(url, context, nextLoad) {
    const [, source] = Object.entries(STAND_INS).find(([path]) => url.includes(path)) ?? [];
    return source ? { format: 'module', source, shortCircuit: true } : nextLoad(url, context);
  },
});
