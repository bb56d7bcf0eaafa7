import { z } from 'zod';

const NAME_AND_VERSION = /^[a-z][a-z0-9-]{0,39}(@[\w.^~<>=|*+ -]{1,100})?$/;
const EXAMPLE = 'such as "node@20", "python@>=3.10" or "rust"';

/** The file may come from anyone's repository, so it names what it needs and never where that is. */
const toolchainName = z
  .string()
  .regex(NAME_AND_VERSION, `must be a name with an optional version, ${EXAMPLE}. It cannot be a path.`);

export const toolchainsSchema = z
  .array(toolchainName, { error: `must be a list of names, ${EXAMPLE}.` })
  .max(20)
  .refine(
    (names) => new Set(names.map((name) => splitName(name).name)).size === names.length,
    'names one toolchain twice. Keep one version of it.',
  )
  .describe(`What is installed on the server's machine, read-only, ${EXAMPLE}`);

/** `[toolchains]` in tollgate.toml. */
export const toolchainSettingsSchema = z
  .strictObject({
    offer: z
      .record(
        z
          .string()
          .regex(/^[a-z][a-z0-9-]*@[\w.+-]+$/, 'must be a name and a version, such as "node@20.19.0".'),
        z.string().regex(/^\/[^:\0]+$/, 'must be the absolute path of a folder, such as "/opt/node-20".'),
      )
      .default({})
      .describe('From a name and its version to its folder, which every workspace may then read'),
    from_home: z
      .boolean()
      .optional()
      .describe(
        "Offers those that the server's user installed. By default, only while the server is not shared",
      ),
  })
  .describe('The toolchains that environments can name, besides those in /usr.');

export type ToolchainSettings = z.output<typeof toolchainSettingsSchema>;

export function splitName(text: string): { name: string; version: string | undefined } {
  const [name = '', version] = text.split('@');
  return { name, version };
}
