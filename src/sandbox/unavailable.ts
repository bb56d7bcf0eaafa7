import { TollgateError } from '../base/errors.ts';

/** Keeps the cause and the fix apart, for `tollgate doctor`. */
export class Unavailable extends TollgateError {
  readonly detail: string;
  readonly fix: string;

  constructor(detail: string, fix: string) {
    super('sandbox_unavailable', `Sandboxes cannot start. ${detail} ${fix}`);
    this.detail = detail;
    this.fix = fix;
  }
}
