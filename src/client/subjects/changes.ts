import type { Readable } from 'node:stream';
import type { z } from 'zod';
import type {
  ChangeSummary,
  FileChange,
  Receipt,
  receiptSchema,
} from '../../platform/sessions/files/wire.ts';
import { type ListOptions, Subject } from '../subject.ts';
import { part, withQuery } from '../transport.ts';

/** What has changed in a session's working folder since its files were copied in. */
export class Changes extends Subject {
  /** In the order of their paths. */
  list(sessionId: string, options?: ListOptions): Promise<FileChange[]> {
    return Array.fromAsync(this.http.items<FileChange>(pathOf(sessionId), { ...options }, 'path'));
  }

  summary(sessionId: string, options?: { signal?: AbortSignal }): Promise<ChangeSummary> {
    return this.http.json('GET', pathOf(sessionId, '/summary'), undefined, options);
  }

  /** With `binary`, git can apply it. */
  diff(
    sessionId: string,
    options: { path?: string; old_path?: string; binary?: boolean } = {},
  ): Promise<Readable> {
    return this.http.download(withQuery(pathOf(sessionId, '/diff'), options));
  }

  /** One file, as it is now or as it was copied in. */
  file(sessionId: string, path: string, version: 'current' | 'original' = 'current'): Promise<Readable> {
    return this.http.send(
      'GET',
      withQuery(`/v1/sessions/${part(sessionId)}/files/content`, { path, version }),
    );
  }

  /** Like `summary`, but its trees are kept for `pack`. */
  snapshot(sessionId: string): Promise<ChangeSummary> {
    return this.http.json('POST', pathOf(sessionId, '/snapshots'));
  }

  /** A git pack of two trees, with only the files in which they differ. */
  pack(sessionId: string, from: string, to: string): Promise<Readable> {
    return this.http.download(withQuery(pathOf(sessionId, '/pack'), { from, to }));
  }

  /** A git pack of the commits that `want` leads to and `have` does not. */
  commits(
    sessionId: string,
    request: { repository: string; want: string[]; have: string[] },
  ): Promise<Readable> {
    const body = { type: 'application/json', content: JSON.stringify(request) };
    return this.http.send('POST', pathOf(sessionId, '/commits'), body);
  }

  /** Where the files came from, and where the work was taken. Newest first. */
  async receipts(sessionId: string): Promise<Receipt[]> {
    return (await this.http.json<{ data: Receipt[] }>('GET', pathOf(sessionId, '/receipts'))).data;
  }

  addReceipt(sessionId: string, receipt: z.input<typeof receiptSchema>): Promise<Receipt> {
    return this.http.json('POST', pathOf(sessionId, '/receipts'), receipt);
  }
}

function pathOf(sessionId: string, rest = ''): string {
  return `/v1/sessions/${part(sessionId)}/changes${rest}`;
}
