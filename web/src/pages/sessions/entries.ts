import type { SessionEvent } from '../../../../src/platform/sessions/events.ts';

type EventOf<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>;

export type ToolResult = EventOf<'tool_result'>['data'];

/** An event, with what later events added to it. */
export type Entry = SessionEvent & { result?: ToolResult; output?: string };

/** Folds events into what a person reads: a call with its result, an approval with its decision and outcome. */
export class Entries {
  readonly list: Entry[] = [];
  /** Whether the session has ended, so that nothing more can come. */
  isComplete = false;
  /** Where in the list each call and approval stands, by its id, and the last step of the setup. */
  readonly #places = new Map<string, number>();

  add(event: SessionEvent): void {
    switch (event.type) {
      case 'tool_use':
      case 'approval.requested':
        this.#places.set(event.data.id, this.list.length);
        break;
      case 'tool_result':
        if (this.#addTo(event.data.tool_use_id, { result: event.data })) return;
        break;
      case 'approval.decided':
      case 'approval.outcome':
        if (this.#addTo(event.data.id, { data: event.data })) return;
        break;
      case 'setup.step':
        this.#places.set(event.type, this.list.length);
        break;
      case 'setup.output': {
        const before = this.list[this.#places.get('setup.step') ?? -1]?.output ?? '';
        if (this.#addTo('setup.step', { output: before + event.data.text })) return;
        break;
      }
      case 'session.status':
        this.isComplete = ['ended', 'failed'].includes(event.data.status);
        if (!this.isComplete && event.data.status !== 'paused') return;
        break;
      case 'usage':
        if (event.data.scope === 'model') return;
        break;
      case 'egress.refused':
        if (event.data.expected) return;
        break;
    }
    this.list.push(event);
  }

  #addTo(id: string, addition: object): boolean {
    const at = this.#places.get(id);
    if (at === undefined) return false;
    this.list[at] = { ...(this.list[at] as Entry), ...addition };
    return true;
  }
}
