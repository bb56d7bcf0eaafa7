import { win32 } from 'node:path';
import { invalidField } from '../../../base/errors.ts';

export type Launch =
  | { url: string; headers: [string, string][] }
  | { mcp_package: string; bin?: string; args: string[] }
  | { mcp_command: string; args: string[] };

const NPM_RUNNERS = [
  ['npx'],
  ['bunx'],
  ['pnpx'],
  ['pnpm', 'dlx'],
  ['yarn', 'dlx'],
  ['npm', 'exec'],
  ['bun', 'x'],
];
const PYTHON_RUNNERS = [['uvx'], ['pipx', 'run'], ['uv', 'tool', 'run'], ['python', '-m'], ['python3', '-m']];
/** Options of the runners that change nothing here. */
const HARMLESS = /^(-y|--yes(=true)?|-q|--quiet|--silent|--bun|--prefer-online|--)$/;

/** What a snippet's command line would run. `allowed` are the names of the operator's commands. */
export function launchOf(words: string[], allowed: string[]): Launch {
  const [first = '', ...rest] = words;
  const program = win32.basename(first.trim()).replace(/\.(cmd|exe|bat)$/i, '');
  if (/^cmd$/i.test(program) && rest[0]?.toLowerCase() === '/c')
    return launchOf(rest.length === 2 ? String(rest[1]).trim().split(/\s+/) : rest.slice(1), allowed);

  const after = (runners: string[][]): string[] | undefined => {
    const runner = runners.find((each) =>
      each.every((word, at) => word === (at === 0 ? program.toLowerCase() : words[at])),
    );
    return runner && words.slice(runner.length);
  };
  const npm = after(NPM_RUNNERS);
  if (npm) return packageIn(npm);

  const python = after(PYTHON_RUNNERS);
  const [wanted = '', ...args] = python ? withoutPythonOptions(python) : [program, ...rest];
  const name = wanted.replace(/(@|==).*/, '');
  const mcp_command = allowed.find((each) => each.replaceAll('_', '-') === name.replaceAll('_', '-'));
  if (mcp_command) return { mcp_command, args };
  const what = /^\w[\w.-]{0,99}$/.test(name) ? `"${name}"` : 'a program';
  throw invalidField(
    'mcp_servers',
    `runs ${what}, which is not an npm package. The operator can install the server and allow it under [mcp_servers.commands] in tollgate.toml. This server has: ${allowed.join(', ') || 'none'}.`,
  );
}

/** The operator's installation decides where it comes from, and which Python runs it. */
function withoutPythonOptions(words: string[]): string[] {
  let at = 0;
  while (words[at]?.startsWith('-')) at += /^--(from|with|python|spec)$|^-p$/.test(String(words[at])) ? 2 : 1;
  return words.slice(at);
}

function packageIn(words: string[]): Launch {
  const rest = [...words];
  const packages: string[] = [];
  while (rest[0]?.startsWith('-')) {
    const option = String(rest.shift());
    if (option === '-p' || option === '--package') packages.push(rest.shift() ?? '');
    else if (option.startsWith('--package=')) packages.push(option.slice('--package='.length));
    else if (!HARMLESS.test(option))
      throw invalidField(
        'mcp_servers',
        `gives npx the option ${option.split('=')[0]?.slice(0, 40)}, which cannot be followed. Remove it.`,
      );
  }
  const [name, ...args] = rest;
  const [holder, another] = packages;
  if (!name || another) throw invalidField('mcp_servers', 'must give npx one package to run.');
  if (/^mcp-remote(@|$)/.test(name)) return remoteIn(args);
  return holder ? { mcp_package: holder, bin: name, args } : { mcp_package: name, args };
}

/** mcp-remote only relays to a URL, which Tollgate can reach itself. */
function remoteIn(args: string[]): Launch {
  const url = args.find((arg) => /^https?:\/\//i.test(arg));
  if (!url) throw invalidField('mcp_servers', 'gives mcp-remote no URL. Add that of the server.');
  const headers = args
    .filter((_arg, at) => args[at - 1] === '--header')
    .map((header): [string, string] => {
      const [name = '', ...value] = header.split(':');
      // For Windows, READMEs put the whole value in a variable. It is then a bearer token.
      const isWhole = /^authorization$/i.test(name) && value.join(':').trim().startsWith('$');
      return [name.trim(), isWhole ? 'Bearer ' : value.join(':').trim()];
    });
  return { url, headers };
}
