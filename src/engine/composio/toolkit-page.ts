import { MINUTE, SECOND } from '../../base/clock.ts';
import type { Pace } from '../toolkit/pace.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

/** What an app's page says beyond its listing. The dashboard and the CLI show this. */
export interface ToolkitPage {
  notes: string[];
  left_out: { slug: string; reason: string }[];
  triggers: { slug: string; description: string }[];
  compiled_from?: Toolkit['source'] | undefined;
  /** Set if an MCP server runs its tools. A packaged one runs in a sandbox. */
  server?: 'remote' | 'packaged' | undefined;
}

export function pageOfToolkit({
  notes = [],
  leftOut = {},
  triggers = [],
  pace,
  compiledFrom,
  server,
}: Toolkit): ToolkitPage {
  return {
    notes: pace ? [...notes, paceInWords(pace)] : notes,
    left_out: Object.entries(leftOut).map(([slug, reason]) => ({ slug, reason })),
    triggers: triggers.map(({ slug, description }) => ({ slug, description })),
    compiled_from: compiledFrom,
    server: server && (server.transport === 'stdio' ? 'packaged' : 'remote'),
  };
}

function paceInWords({ units, perMs, countsReads, costOf }: Pace): string {
  const period = { [SECOND]: 'a second', [MINUTE]: 'a minute' }[perMs] ?? `in ${perMs / SECOND} seconds`;
  const isCounted = costOf?.({ method: 'POST', path: '/' }) === 1 || !costOf;
  const what = isCounted ? (countsReads ? 'requests' : 'writes') : "units of the app's quota";
  return `Each account is paced to ${units.toLocaleString('en')} ${what} ${period}.`;
}
