/** An npm package's name. npm would read one that starts with a dot or a dash as a folder or an option. */
export const NAME_PATTERN = String.raw`(?:@\w[\w.~-]*/)?\w[\w.~-]*`;

const NAME_AND_RANGE = new RegExp(String.raw`^(${NAME_PATTERN})(?:@([\w^~<>=*][\w.^~<>=*|+ -]*))?$`);
const TARBALL = /\.(tgz|tar|tar\.gz)$/i;

/** `range` is a version, a range or a tag. `bin` names one of its programs. */
export interface WantedPackage {
  name: string;
  range: string;
  bin?: string | undefined;
}

/** Reads `name` or `name@range`. Undefined for all that npm would not get from its registry. */
export function parsePackage(text: string): WantedPackage | undefined {
  const [, name, range = 'latest'] = NAME_AND_RANGE.exec(text) ?? [];
  return name && !TARBALL.test(name) && !TARBALL.test(range) ? { name, range } : undefined;
}
