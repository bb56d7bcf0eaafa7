import type { SandboxSpec } from './driver.ts';
import { START_IN_IMAGE, withTools } from './toolbox/scripts.ts';

/** Where a driver puts its entry script, which ends in RUN_COMMAND. */
export const ENTRY_UNDER_ETC = 'tollgate/entry';

/**
 * Bash that runs a command to its end. Its arguments are the working folder, the largest file in KB, and the command.
 * Its variables start with _tg_, so that they do not overwrite the command's environment.
 */
export const RUN_COMMAND = `
# The server's streams are sockets, on which /dev/stdin and /dev/stderr cannot be opened. Put pipes in between.
exec < <(exec -c /bin/cat)
exec > >(trap '' TERM; exec -c /bin/cat); _tg_out=$!
exec 5> >(trap '' TERM; exec -c /bin/cat >&2) 2>/dev/null; _tg_err=$!

# An agent can lock its own folder, and must be able to come back and unlock it.
[[ -x $1 ]] || /bin/chmod u+rwx "$1"
cd "$1" 2>&5 || exit

# A write past the limit then fails with "File too large", where the signal would dump core.
[[ $2 == unlimited ]] || { ulimit -f "$2"; trap '' XFSZ; }
shift 2

trap : TERM
/bin/sh -c 'exec "$@"' sandbox "$@" 2>&5 5>&-
_tg_code=$?

# End what the command left running, then let the pipes drain.
exec >&- 5>&-
for _tg_pid in /proc/[0-9]*; do
  case \${_tg_pid##*/} in 1 | $PPID | $$ | $_tg_out | $_tg_err) ;; *) kill -s KILL "\${_tg_pid##*/}" ;; esac
done
wait $_tg_out $_tg_err
exit $_tg_code
`;

/** With -p and --norc, no variable or file of the agent's runs before the script. */
export function entryCommand(spec: SandboxSpec, fileBytes?: number): [string, ...string[]] {
  const fileKb = fileBytes === undefined ? 'unlimited' : String(Math.ceil(fileBytes / 1024));
  return [
    withTools(spec, '/bin/bash'),
    '--norc',
    '-p',
    `/etc/${ENTRY_UNDER_ETC}`,
    spec.cwd,
    fileKb,
    ...commandOf(spec),
  ];
}

/** `script` makes the terminal from the sandbox's own /dev/pts, so no terminal of the host's is ever in reach. */
export function commandOf(spec: SandboxSpec): string[] {
  const { terminal, env } = spec;
  const command = spec.image ? [...START_IN_IMAGE, ...spec.command] : spec.command;
  const tool = (text: string): string => withTools(spec, text);
  if (!terminal) return command;
  const words = [tool('/usr/bin/env'), `SHELL=${env.SHELL ?? '/bin/sh'}`, ...command];
  const quoted = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
  const script = `${tool('/bin/stty')} rows ${terminal.rows} columns ${terminal.columns} iutf8; exec ${quoted}`;
  return [
    ...['/usr/bin/env', 'SHELL=/bin/sh', '/usr/bin/script'].map(tool),
    '--quiet',
    '--return',
    '--command',
    script,
    '/dev/null',
  ];
}
