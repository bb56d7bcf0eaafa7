import type { ReactNode } from 'react';
import { CSV_HEADINGS, CSV_OPTIONS, csvCells, visibleJson } from '../../../../src/client/call-text.ts';
import { api } from '../../api.ts';
import { ActionButton } from '../../components/action-button.tsx';
import { bytes } from '../../format.ts';
import type { Filters } from './filters.tsx';

/** A browser holds the whole file before it saves it. */
const MAX_CHARACTERS = 100 * 2 ** 20;

export function Export({ filters }: { filters: Filters }): ReactNode {
  return (
    <div className="row end">
      <ActionButton action={() => save(filters, 'csv')}>Export CSV</ActionButton>
      <ActionButton action={() => save(filters, 'json')}>Export JSON Lines</ActionButton>
    </div>
  );
}

async function save(filters: Filters, format: 'csv' | 'json'): Promise<void> {
  const { stringify } = await import('csv-stringify/browser/esm/sync');
  const lines = format === 'csv' ? [stringify([CSV_HEADINGS], { bom: true })] : [];
  let size = 0;
  for await (const call of api.items('GET /v1/tool_calls', filters)) {
    const line = format === 'csv' ? stringify([csvCells(call)], CSV_OPTIONS) : `${visibleJson(call)}\n`;
    lines.push(line);
    size += line.length;
    if (size > MAX_CHARACTERS) {
      throw new Error(
        `These calls take more than ${bytes(MAX_CHARACTERS)}. Narrow the filters, or export them with: tollgate calls --${format}`,
      );
    }
  }
  const href = URL.createObjectURL(new Blob(lines));
  const download = format === 'csv' ? 'tool-calls.csv' : 'tool-calls.jsonl';
  Object.assign(document.createElement('a'), { href, download }).click();
  URL.revokeObjectURL(href);
}
