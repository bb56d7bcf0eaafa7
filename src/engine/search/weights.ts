/** Every number that shapes a ranking. */
export const WEIGHTS = {
  /** BM25's k1: how soon more mentions of a term stop counting. */
  saturation: 1.2,
  /** BM25's b: how much a long text is marked down. */
  lengthPenalty: 0.75,

  // What a mention counts for in each part of a tool.
  name: 2,
  description: 1,
  keywords: 1,
  examples: 1,
  /** The app's own name and description, which all of its tools share. */
  app: 0.4,

  // What each term of a word in a request counts for, beside its stem.
  form: 0.2,
  root: 0.25,
  pair: 0.3,
  /** The part of a known word's weight that goes to its synonyms. */
  synonyms: 0.5,

  // What a word of a request counts for, by its role.
  freeText: 0.15,
  properName: 0.5,
  time: 0.3,
  appName: 0.4,
  /** For each word further from the one that showed which app is meant. */
  fading: 0.93,

  // What a tool's score is multiplied by.
  handWritten: 1.4,
  named: 2.5,
  mentioned: 1.6,
  implied: 1.4,
  connected: 1.25,
  /** An implied app that is connected is as good as named. */
  impliedAndConnected: 1.5,
  /** A reading tool for a request to write, or the reverse. */
  wrongAction: 0.6,
  /** A tool that writes, but in another way than was asked. */
  otherWrite: 0.8,
  /** A tool that writes, for a request with no verb. */
  unaskedWrite: 0.9,
  /** A tool whose name has no word of the request. It rises to 1 as more of the name is matched. */
  nameUnmatched: 0.6,
};
