import { type ErrorCode, TollgateError } from '../base/errors.ts';

/** A refusal that the client shows only if it comes in the client's own protocol, under the status 200. */
export class RefusalInProtocol extends TollgateError {
  readonly answer: { type: string; body: string };

  constructor(code: ErrorCode, message: string, answer: RefusalInProtocol['answer']) {
    super(code, message);
    this.answer = answer;
  }
}
