/** A pattern in a request, and the plainer words that take its place. They are applied in order. */
type Rewrite = [RegExp, string];

/** Values whose shape says what they are. */
const VALUES: Rewrite[] = [
  [/https?:\/\/(?:www\.)?github\.com\/[^\s/]+\/[^\s/]+\/pull\/\S+/gi, 'the pull request on github'],
  [/https?:\/\/(?:www\.)?github\.com\/[^\s/]+\/[^\s/]+\/issues\/\S+/gi, 'the issue on github'],
  [/https?:\/\/(?:[\w-]+\.)?(github|notion|linear|slack)\.(?:com|so|app)\S*/gi, 'on $1'],
  [/https?:\/\/\S+|\bwww\.\S+/gi, 'url'],
  [/(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g, 'recipient'],
  [/(?<!\w)@[\w.-]+/g, 'someone'],
  [/(?<!\w)#[a-z][\w-]*/gi, 'the channel'],
  [/(?<!\w):[a-z_+\d]+:(?!\w)|\p{Extended_Pictographic}/gu, ' emoji '],
  [/\b[A-Z]{2,6}-\d+\b/g, 'the ticket'],
  [/\b(issue|bug|pr|pull request) (?:number )?#?\d+\b/gi, 'the $1'],
  [/(?<!\w)#\d+/g, 'the issue'],
  [/\b1[:-]1\b|\b1[ -]on[ -]1\b/g, 'one on one'],
  [
    /(?<![\w./-])[\w./-]+\.(?:md|[jt]sx?|py|go|rs|rb|java|json|ya?ml|toml|txt|pdf|csv|png|jpe?g|xlsx|docx)\b/g,
    'file',
  ],
  [/(?<![\w/-])(?:feat|feature|fix|hotfix|bugfix|release|chore)\/[\w./-]+/g, 'branch'],
  [/(?<=\b(?:in|of|on|for|to|from|fork|star) )[a-z][\w-]+\/[a-z][\w.-]+(?![\w/])/gi, 'repo'],
  [/\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}\b/g, 'sha'],
  // Any time of day, or day of the month.
  [/\b\d[\d:.]*(?:\s?[ap]m|st|nd|rd|th|:\d\d)\b|(?<=\bat )\d\d?\b/gi, 'pm'],
];

/** Turns of speech whose verb alone would mislead. */
const IDIOMS: Rewrite[] = [
  [/\blet (?!me\b)(.{1,40}?) know\b( (?:on|in|via|by) \S+)?(?: that)?/gi, 'tell $1$2 saying'],
  [/\b(?:without|(?:do )?not|don['’]t) send(?:ing)?\b/gi, 'as a draft'],
  [/\bget (?!me\b)(.{1,40}?) into\b/gi, 'add $1 to'],
  [/\b(?:get|take) me out of (?=the channel\b)/gi, 'leave '],
  [/\b(?:get|take) \S+ out of (?=the channel\b)/gi, 'remove someone from '],
  [
    /\bput (?!an?\b|it\b|th\w+\b|labels?\b)(\S+) on (?=the (?:issue|bug|pr|pull request|ticket)\b)/gi,
    'assign $1 to ',
  ],
  [/\bdraft an? (?!e-?mail|reply|response)/gi, 'compose a new draft '],
  [/\b(?:came|comes|sent) with\b/gi, 'attached to'],
  [/\btl;?dr\b/gi, 'summarize'],
  [/\bgive (?!me\b|access\b)(\S+(?: \S+)?) to\b/gi, 'assign $1 to'],
  [
    /\b(?:drop|give|shoot) (?!me\b)(.{1,30}?) (an? (?:quick )?(?:e-?mail|message|note|line|dm))\b/gi,
    'send $2 to $1',
  ],
  [/\bto-do/gi, 'todo'],
];

/** Ways to begin that would pass for a question or an order. */
const PREAMBLES: Rewrite[] = [
  [/\bhow (?:(?:do|can|would|should) (?:i|we|you)|to)\b/gi, ''],
  [/\b(?:is there|what(?:['’]s| is)) (?:an?|any|the) (?:\w+ )?way to\b/gi, ''],
  [/\b(?:what|which|is there a|find a) tool (?:to|can|do i use to|that)\b/gi, ''],
  [/\b(?:is it possible to|do you mind|can(?:not|['’]t) (?:make|do)|make sure|have to)\b/gi, ''],
];

export const REWRITES = [...VALUES, ...IDIOMS, ...PREAMBLES];
