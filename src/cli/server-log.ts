import { format as formatText } from 'node:util';
import type { DestinationStream } from 'pino';
import { readJson } from '../base/json.ts';
import { createLog, type Log } from '../base/log.ts';
import type { LogSettings } from '../server/log-settings.ts';
import { styled } from './terminal.ts';

const STYLES = { debug: 'dim', info: 'reset', warn: 'yellow', error: 'red' } as const;

interface Entry extends Record<string, unknown> {
  time: string;
  level: keyof typeof STYLES;
  msg: string;
  status?: number;
  err?: { stack?: string };
}

/** The log as readable text. Requests below status 500 are hidden by default, since a dashboard makes so many. */
function textLog(showsRequests: boolean): DestinationStream {
  return {
    write(line) {
      const { time, level, msg, err, ...facts }: Entry = readJson(line);
      if (msg === 'request' && !showsRequests && Number(facts.status) < 500) return;
      const details = Object.entries(facts).map(([name, value]) => ` ${name}=${textOf(value)}`);
      const cause = err ? `\n${err.stack ?? textOf(err)}` : '';
      const clock = new Date(time).toTimeString().slice(0, 8);
      const { stderr } = process;
      const headline = `${styled('dim', clock, stderr)} ${styled(STYLES[level], msg, stderr)}`;
      stderr.write(`${headline}${styled('dim', details.join('') + cause, stderr)}\n`);
    },
  };
}

function textOf(value: unknown): string {
  return typeof value === 'string' && /^\S+$/.test(value) ? value : JSON.stringify(value);
}

export function logFor({ level, format }: LogSettings): Log {
  const isText = format === 'auto' ? process.stderr.isTTY : format === 'text';
  return createLog(level, isText ? textLog(level === 'debug') : process.stderr);
}

/** Logs Node's warnings and the HTTP library's errors, which would otherwise be lines that no collector can parse. */
export function redirectConsole(log: Log): void {
  console.info = (...parts) => log.debug(formatText(...parts));
  console.error = (first, ...rest) => {
    if (first instanceof Error) log.warn({ err: first }, 'a library reported an error');
    else log.warn(formatText(first, ...rest));
  };
  console.warn = console.error;
}
