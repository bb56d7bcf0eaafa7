import { registerHooks } from 'node:module';
import { extname } from 'node:path';

const ROOT = new URL('..', import.meta.url).href;
/** `.ts` in a checkout, and `.js` in the built package. */
const EXTENSION = extname(import.meta.filename);
const FORMAT = EXTENSION === '.ts' ? 'module-typescript' : 'module';

/**
 * For each import, Node looks at the disk for links and for the nearest package.json, which takes a fifth of a
 * server's start. Tollgate's own files name one another exactly, so they need none of that.
 */
export function resolveOwnModulesDirectly(): void {
  registerHooks({
    resolve(specifier, context, next) {
      const { parentURL } = context;
      const isOwn = parentURL?.startsWith(ROOT) && specifier.startsWith('.') && specifier.endsWith(EXTENSION);
      if (!isOwn) return next(specifier, context);
      return { url: new URL(specifier, parentURL).href, format: FORMAT, shortCircuit: true };
    },
  });
}
