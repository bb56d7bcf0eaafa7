import { readdirSync } from 'node:fs';

/** Installs each program of `programs/` before the tests, which then talk only to servers that they start. */
export default async function install() {
  for (const file of readdirSync(new URL('programs', import.meta.url))) {
    await (await import(`./programs/${file.replace('.ts', '')}.ts`)).default();
  }
}
