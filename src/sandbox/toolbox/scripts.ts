import type { SandboxSpec } from '../driver.ts';

/** Where a sandbox with an image has the toolbox. `relocate` has no room for a longer path. */
export const TOOLBOX_DIR = '/.tollgate';

const SYSTEM_PROGRAM = /(?<![\w/.])(?:\/usr)?\/bin\/([\w-]+)/g;

/** Starts a command in an image, with the toolbox's shells in place of those that the image lacks. */
export const START_IN_IMAGE = [
  `${TOOLBOX_DIR}/bin/sh`,
  '-c',
  `export PATH="$PATH:${TOOLBOX_DIR}/bin"
[ -x "$SHELL" ] || export SHELL=${TOOLBOX_DIR}/bin/bash
case $1 in /bin/sh | /bin/bash) [ -x "$1" ] || { _tg_shell=${TOOLBOX_DIR}$1; shift; exec "$_tg_shell" "$@"; } ;; esac
exec "$@"`,
  'sandbox',
];

/** The programs that a script of ours names by their paths, such as `cat` for /bin/cat. */
export function toolsIn(script: string): string[] {
  return Array.from(script.matchAll(SYSTEM_PROGRAM), ([, name]) => name as string);
}

/** A script or a path of ours as this sandbox runs it: with an image, it names the toolbox's programs. */
export function withTools({ image }: Pick<SandboxSpec, 'image'>, script: string): string {
  return image ? script.replace(SYSTEM_PROGRAM, `${TOOLBOX_DIR}/bin/$1`) : script;
}
